package view_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view"
	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

var corruptions = flag.Int("corruptions", 3, "how many seeds TestRandomCorruption tries on each target")

// victims are the words of the zoo's classes, caches and lists, and the first of each malloc block.
func (s *session) victims() (groups [][]uint64) {
	words := func(start, size uint64) (all []uint64) {
		for at := start; at < start+min(size, 256); at += 8 {
			all = append(all, at)
		}
		return all
	}
	err := s.d.Read(func(rt *runtime.Reader) {
		var classes, data, tables, lists, blocks []uint64
		for _, name := range []string{"Robot", "Machine", "机器人", "Unused", "NSObject"} {
			for _, cls := range []uint64{rt.WrittenClass(name), rt.Isa(rt.WrittenClass(name))} {
				classes = append(classes, words(cls, 40)...)
				data = append(append(data, words(rt.Data(cls), 32)...), words(rt.RO(cls), 72)...)
				tables = append(tables, words(rt.Cache(cls).Buckets, 16*uint64(rt.Cache(cls).Capacity()))...)
				for _, list := range []uint64{rt.BaseList(cls, runtime.MethodList),
					rt.BaseList(cls, runtime.PropertyList), rt.BaseList(cls, runtime.ProtocolList), rt.IvarList(cls)} {
					if list != 0 {
						lists = append(append(lists, list, list, list), words(list, 40)...)
					}
				}
			}
		}
		rt.Machine.Heap.Blocks()(func(b heap.Block) bool {
			blocks = append(blocks, words(b.Addr, min(b.Size, 80))...)
			return true
		})
		groups = [][]uint64{classes, data, tables, lists, blocks}
	})
	if err != nil {
		s.Fatal(err)
	}
	return groups
}

func (s *session) corrupt(random *rand.Rand, groups [][]uint64) {
	pick := func() uint64 {
		group := groups[random.IntN(len(groups))]
		return group[random.IntN(len(group))]
	}
	for range 1 + random.IntN(12) {
		at := pick()
		old := s.word(at)
		s.write(at, [...]uint64{
			0, 1<<64 - 1, random.Uint64(), random.Uint64N(64), at, pick(), s.word(pick()),
			old ^ 1<<random.IntN(64), old ^ uint64(random.Uint32())<<32, old ^ uint64(random.Uint32N(1<<12))<<32,
		}[random.IntN(10)])
	}
}

var sends = []string{
	"p [robot wave]", "p [robot add:1 to:2]", "po robot", "p [Unused new]", "p [(id)chinese walk]", "p [robot name]",
	"p *robot",
	"p (void)class_addMethod([Machine class], @selector(fly), (IMP)flyImplementation, 0)",
	"p (void)method_exchangeImplementations(class_getInstanceMethod([Robot class], @selector(wave)), " +
		"class_getInstanceMethod([Robot class], @selector(walk)))",
}

// picturesAndPast draws each view of the catalog, which runs code that text does not.
func picturesAndPast() []string {
	commands := []string{"objc object block --format svg", "memory history robot", "memory history gone"}
	for _, example := range catalogExamples() {
		commands = append(commands, example+" --format svg")
	}
	return commands
}

// drawScenes draws what the page shows at every stop. An error is a fair answer on a corrupt heap.
func (s *session) drawScenes() {
	for _, subject := range []string{"", "robot", "block", "Robot"} {
		scene, _ := view.SceneOf(s.d, subject, view.Options{})
		for _, r := range []*report.Report{scene.Cache, scene.Object, scene.Graph} {
			if r != nil {
				_, _ = r.Render(report.SVG)
			}
		}
	}
}

// TestRandomCorruption fails by a panic or by not ending. No step budget hides a loop.
func TestRandomCorruption(t *testing.T) {
	t.Parallel()
	for i, facts := range targets {
		t.Run(facts.target, func(t *testing.T) {
			t.Parallel()
			program := build(t, facts.target, zooSource(t))
			for seed := range uint64(*corruptions) {
				d, err := program.Fork(inspect.Options{HeapLimit: 64 << 20})
				if err != nil {
					t.Fatal(err)
				}
				t.Log("seed", seed)
				s := attach(t, d)
				s.run("run")
				s.corrupt(rand.New(rand.NewPCG(seed, uint64(i))), s.victims())
				for _, commands := range [][]string{everyView, sends, everyView[seed%3*12:][:12], picturesAndPast(),
					{"objc trace on", "continue"}} {
					s.drawScenes()
					for _, command := range commands {
						if out, _ := s.try(command); out == "" && command[0] != 'p' && command != "objc trace on" {
							t.Errorf("%s says nothing", command)
						}
					}
				}
				d.Close()
			}
		})
	}
}

func TestSuperclassCycle(t *testing.T) {
	t.Parallel()
	for _, facts := range targets[:4] {
		s := start(t, facts.target, zooSource(t))
		robot := s.word(s.value("robot")) & facts.isaMask
		s.write(s.word(robot+8)+8, robot)
		for _, command := range []string{"objc graph Robot", "objc class Robot", "layout Robot", "objc object robot",
			"objc lookup robot hash", "objc heap NSObject"} {
			s.says(command, "corrupt: the superclass of Machine is Robot, which makes a cycle")
		}
		s.says("p (void)((void (*)(id, SEL))objc_msgSend)(robot, @selector(hash))", "Memory corruption in class list")
	}
}

func TestCacheWithNoEmptyBucket(t *testing.T) {
	t.Parallel()
	for _, facts := range targets {
		s := start(t, facts.target, zooSource(t))
		selector := s.value("@selector(shared)")
		for _, b := range s.view("objc cache Robot").rows("buckets") {
			if b["state"] == "empty" {
				s.write(b.number("address"), selector)
				s.write(b.number("address")+8, selector)
			}
		}
		occupied := s.word(s.value("robot"))&facts.isaMask + facts.occupiedAt
		s.write(occupied, s.word(occupied)&^0xffff|1)
		s.says("objc cache Robot", "corrupt: occupied is", "no bucket is empty")
		s.says("objc lookup robot hash", "none is empty: miss")
		s.says("p (void)class_getMethodImplementation(object_getClass(robot), @selector(hash))",
			"Method cache corrupted")
	}
}

func TestWildPointersAreMarked(t *testing.T) {
	t.Parallel()
	s := start(t, "x86_64", zooSource(t))
	robot := s.value("robot")
	class := s.word(robot) & targets[1].isaMask
	list := s.word(s.view("objc class Robot").number("ro") + 32)
	s.write(list, 100_000<<32|s.word(list)&0xffffffff)
	s.says("objc class Robot", "the methods cannot be read: a list's count runs past the end of its memory")
	s.write(class+24, 0xffffffff)
	s.says("objc cache Robot", "corrupt: the mask asks for 4294967296 buckets")
	s.write(class+16, 0x1000)
	s.says("objc lookup robot wave", "corrupt:", "does not fit the memory at 0x1000")
	s.write(class+8, 0x2000)
	s.says("objc graph Robot", "the superclass of Robot is 0x2000, which is not a class")
	s.write(class+32, 0x3000)
	s.says("objc class robot", fmt.Sprintf("<corrupt class %#x>", class), "a pointer leads to 0x3000")
	s.write(robot, 0x4000)
	s.says("objc object robot", "its isa leads to 0x4000, which is not a class")
}
