package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/plural"
	"rtdb/runtime"
)

// A real send would fill the cache, and might realize the class or run its resolver. This view has to leave all that
// alone, so it takes the stages of a send through the runtime's Reader, and says what each would do.

// A dryRun follows a send without making it.
type dryRun struct {
	*viewer
	steps *report.Table
	name  string
	sel   uint64 // 0 if no selector has the name
}

// Lookup shows what a send would do: the buckets probed, the lists searched, and who would answer.
func Lookup(d *inspect.Debugger, receiver, selector string, options Options) (*report.Report, error) {
	name, err := selectorNameOf(d, selector)
	if err != nil {
		return nil, err
	}
	return showWord(d, receiver, options, func(v *viewer, obj uint64) error {
		if obj == 0 {
			v.Title = "lookup of [nil " + name + "]"
			v.Add("outcome", report.Text("nil: the messenger returns zero, and touches no cache"))
			return nil
		}
		cls, err := v.classOf(obj)
		subject := v.rt.DescribeObject(obj)
		if v.Instance && v.rt.IsKnownClass(obj) {
			cls = obj
			subject = "an instance of " + v.rt.DescribeClass(obj)
			err = nil
		}
		if err != nil {
			return err
		}
		v.Title = "lookup of " + v.rt.DescribeMethod(cls, name)
		v.Add("receiver", report.Text(subject))
		run := &dryRun{v, v.table("steps", "stage", "class", "looks_at", "finds"), name, v.rt.FindSelector(name)}
		run.send(cls)
		v.lookupHow(cls, name)
		return nil
	})
}

// selectorNameOf takes a name, @selector(name), or a variable or number that holds a selector.
func selectorNameOf(d *inspect.Debugger, text string) (name string, err error) {
	if inner, ok := strings.CutPrefix(text, "@selector("); ok {
		return strings.TrimSuffix(inner, ")"), nil
	}
	if text != "_cmd" && !strings.HasPrefix(text, "$") && !strings.HasPrefix(text, "0x") {
		return strings.Trim(text, `"`), nil
	}
	sel, err := wordOf(d, text)
	if err != nil {
		return "", err
	}
	err = d.Read(func(rt *runtime.Reader) {
		if rt.IsSelector(sel) {
			name = rt.SelName(sel)
		}
	})
	if name == "" {
		return "", errors.Join(err, fmt.Errorf("%#x is not a selector", sel))
	}
	return name, nil
}

func (r *dryRun) step(stage string, cls uint64, looksAt, finds string) {
	if r.hasRoom(r.steps) {
		r.steps.Add(report.Text(stage), r.classCell(cls), report.Text(looksAt), report.Text(finds))
	}
}

func (r *dryRun) conclude(format string, args ...any) {
	r.Add("outcome", report.Textf(format, args...))
}

func (r *dryRun) send(cls uint64) {
	if r.sel == 0 {
		r.Notef("No selector has this name yet, so it has no address to hash and is in no cache.")
	} else {
		r.Add("sel", report.Hex(r.sel))
	}
	if imp, hit := r.probe(cls); hit {
		r.answerFromCache(cls, cls, imp)
		return
	}
	if !r.rt.IsRealized(cls) {
		r.step("realize", cls, "class_ro_t", "this is its first use")
	}
	if !r.rt.IsInitialized(cls) && !r.rt.IsInitializing(cls) {
		r.step("initialize", cls, "+initialize", "it runs first, and may change what follows")
	}
	chain, whole := r.ancestry(cls)
	for _, current := range chain {
		if current != cls {
			if imp, hit := r.probe(current); hit {
				r.answerFromCache(cls, current, imp)
				return
			}
		}
		if !r.rt.IsRealized(current) && r.rt.HasUnwrittenLists(current) {
			r.conclude("unknown: the methods of %s are not in memory until it is realized", r.rt.DescribeClass(current))
			return
		}
		if method, list := r.searchLists(current); method != 0 {
			r.answer(cls, current, method, list)
			return
		}
	}
	if !whole {
		r.conclude("a crash: the search would leave the sound classes")
		return
	}
	r.resolve(cls)
	r.forward(cls)
}

// probe adds a step for each bucket that the search of one cache examines.
func (r *dryRun) probe(cls uint64) (imp uint64, hit bool) {
	c := r.rt.Cache(cls)
	if r.sel == 0 {
		return 0, false
	}
	if r.rt.IsConstantEmpty(c) {
		r.step("cache", cls, "the shared empty table", "miss")
		return 0, false
	}
	if r.readableSlots(c) < r.slots(c) {
		r.m.BadAccess(c.Buckets, fmt.Sprintf("the mask of %s's cache, %#x, does not fit the memory at %#x",
			r.rt.DescribeClass(cls), c.Mask, c.Buckets))
	}
	path, hit := r.rt.Probe(c, r.sel)
	for i, slot := range path {
		b, where := r.rt.Bucket(c, slot), fmt.Sprintf("bucket %d", slot)
		if i == 0 {
			where += ", as " + hashArithmetic(&r.rt.Target.Cache, r.sel, c.Mask)
		}
		switch b.Sel {
		case 0:
			r.step("cache", cls, where, "empty: miss")
		case runtime.EndMarker:
			r.step("cache", cls, where, "the end marker: wrap")
		case r.sel:
			r.step("cache", cls, where, r.name+", a hit")
			r.rt.CheckBucket(c, b)
			imp = b.IMP
		default:
			r.step("cache", cls, where, "another, "+r.rt.DescribeSelector(b.Sel))
		}
	}
	if !hit && r.rt.Bucket(c, path[len(path)-1]).Sel != 0 {
		r.step("cache", cls, "every bucket", "none is empty: miss")
	}
	return imp, hit
}

// methodLists are those that a search of a class will go through, in order.
func (v *viewer) methodLists(cls uint64) []uint64 {
	return slices.AppendSeq(v.rt.WaitingMethodLists(cls), v.rt.Lists(cls, runtime.MethodList))
}

// findIn goes by name where there is no selector yet.
func (v *viewer) findIn(list uint64, name string) uint64 {
	if sel := v.rt.FindSelector(name); sel != 0 {
		return v.rt.FindInList(list, sel)
	}
	for method := range v.rt.Entries(list) {
		if v.rt.Text(v.rt.MethodName(method)) == name {
			return method
		}
	}
	return 0
}

// searchLists adds a step for each list that is searched, but one step for many that do not have the method.
func (r *dryRun) searchLists(cls uint64) (method, list uint64) {
	const mostSpelledOut = 3
	lists := r.methodLists(cls)
	describe := func(list uint64) string {
		return plural.Count(r.rt.ListCount(list), "method", "methods") + " " + r.listOrigin(cls, list)
	}
	var missed []uint64
	var total uint64
	for _, list = range lists {
		method = r.findIn(list, r.name)
		if method != 0 {
			break
		}
		missed = append(missed, list)
		total += r.rt.ListCount(list)
	}
	switch {
	case lists == nil:
		r.step("methods", cls, "no list", "nothing")
	case len(missed) > mostSpelledOut:
		r.step("methods", cls, fmt.Sprintf("%d methods in %d lists", total, len(missed)), "nothing")
	default:
		for _, each := range missed {
			r.step("methods", cls, describe(each), "nothing")
		}
	}
	if method != 0 {
		r.step("methods", cls, describe(list), r.rt.DescribeFunction(r.rt.MethodIMP(method)))
	}
	return method, list
}

func (v *viewer) listOrigin(cls, list uint64) string {
	switch category := v.rt.CategoryOf(list); {
	case category != "":
		return "of the category " + category
	case list == v.rt.BaseList(cls, runtime.MethodList):
		return "in the base list"
	case v.m.Heap.Contains(v.rt.ListAddress(list)):
		return "added at run time"
	}
	return "of a category"
}

// find gives the method that the lists hold for a name, with its class and list, or 0.
func (v *viewer) find(cls uint64, name string) (method, owner, list uint64) {
	chain, _ := v.ancestry(cls)
	for _, owner := range chain {
		for _, list := range v.methodLists(owner) {
			if method := v.findIn(list, name); method != 0 {
				return method, owner, list
			}
		}
	}
	return 0, 0, 0
}

func (r *dryRun) addAnswer(owner, method, list, imp uint64) {
	r.Add("function", report.Text(r.rt.DescribeFunction(imp)))
	r.Add("imp", report.Hex(r.code(imp)))
	if method != 0 {
		r.Add("implementer", r.classCell(owner))
		r.Add("category", report.Text(r.categoryOf(owner, list, method)))
	}
}

func (r *dryRun) answer(cls, owner, method, list uint64) {
	r.conclude("found in the methods of %s; %s", r.rt.DescribeClass(owner), r.fill(cls))
	r.addAnswer(owner, method, list, r.rt.MethodIMP(method))
}

func (r *dryRun) answerFromCache(cls, holder, imp uint64) {
	switch {
	case imp == r.rt.ForwardEntry():
		if holder != cls {
			r.resolve(cls)
		}
		r.Notef("The cache of %s holds the forwarding entry: an earlier lookup found no method.",
			r.rt.DescribeClass(holder))
		r.forward(cls)
		return
	case holder == cls:
		r.conclude("a cache hit")
	default:
		r.conclude("found in the cache of %s; %s", r.rt.DescribeClass(holder), r.fill(cls))
	}
	var method, owner, list uint64
	r.attempt("the method lists", func() {
		method, owner, list = r.find(holder, r.name)
		if method == 0 || r.rt.MethodIMP(method) != imp {
			method = 0
			r.Notef("The method lists do not give this IMP, but a send trusts the cache.")
		}
	})
	r.addAnswer(owner, method, list, imp)
}

// fill says what the slow path would do to the cache of the class where the search began.
func (r *dryRun) fill(cls uint64) string {
	c := r.rt.Cache(cls)
	switch {
	case r.rt.LogsSends():
		return "not cached, as sends are being logged"
	case !r.rt.IsInitialized(cls) && (r.rt.Target.Lookup.SkipsFillOnFirstSend || r.rt.IsInitializing(cls)):
		return "not cached, as the class is not yet initialized"
	case r.rt.IsFull(c):
		return fmt.Sprintf("cached in %s, whose table grows and drops %s", r.rt.DescribeClass(cls),
			plural.Count(c.Occupied, "entry", "entries"))
	}
	return "cached in " + r.rt.DescribeClass(cls)
}

// callback adds a step for a method that the runtime would call, and reports whether the program overrides it.
func (r *dryRun) callback(stage string, cls uint64, name, byDefault, overridden string) bool {
	method, _, _ := r.find(cls, name)
	if method == 0 {
		r.step(stage, cls, name, "no such method")
		return false
	}
	imp := r.rt.MethodIMP(method)
	if function := r.rt.DescribeFunction(imp); r.line(r.code(imp)) != "" || !strings.Contains(function, "[NSObject") {
		r.step(stage, cls, name, function+" "+overridden)
		return true
	}
	r.step(stage, cls, name, "NSObject's "+byDefault)
	return false
}

func (r *dryRun) resolve(cls uint64) {
	resolver, meta := "resolveClassMethod:", cls
	if !r.rt.IsKnownMetaclass(cls) {
		resolver, meta = "resolveInstanceMethod:", r.rt.Isa(cls)
	}
	if r.callback("resolve", meta, resolver, "adds nothing", "may add the method") {
		r.Notef("The resolver runs before any forwarding. If it adds the method, that answers.")
	}
}

func (r *dryRun) forward(cls uint64) {
	hasTarget := r.callback("forward", cls, "forwardingTargetForSelector:", "gives nil", "may name another receiver")
	hasSignature := r.callback("forward", cls, "methodSignatureForSelector:", "gives nil", "may give a signature")
	if hasSignature {
		r.callback("forward", cls, "forwardInvocation:", "does not recognize it", "then gets the message")
	}
	r.callback("forward", cls, "doesNotRecognizeSelector:", "throws", "is the last resort")
	if hasTarget || hasSignature {
		r.conclude("no method: the message is forwarded")
	} else {
		r.conclude("no method and no forwarding: an unrecognized selector")
	}
	if class := r.rt.NonMetaclass(cls); class != cls {
		if method, _, _ := r.find(class, r.name); method != 0 {
			r.Notef("The receiver is the class itself. Its instances have this method: add --instance.")
		}
	}
}

func (v *viewer) lookupHow(cls uint64, name string) {
	selector := "(SEL)sel_registerName(" + cString(name) + ")"
	v.howClass(cls)
	v.Howf("the selector, whose address is hashed", "p/x (unsigned long)%s", selector)
	v.Howf("the IMP that a send would reach; unlike the view, this runs the resolver and fills the cache",
		"p (IMP)class_getMethodImplementation((Class)%#x, %s)", cls, selector)
}
