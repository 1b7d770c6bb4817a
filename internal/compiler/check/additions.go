package check

import "rtdb/internal/compiler/lazy"

// additions are the categories, extensions and implementations that one unit has for a class. A class may have
// thousands, so their members are merged as they are declared, and a search looks in two tables.
type additions struct {
	// declared has the first declaration of each method and property, and the protocols that any of them adopts.
	declared container
	// defined has the first definition of each method.
	defined container

	adopted         map[string]bool
	extensions      []*container
	categories      map[string]*container
	implementations map[string]*container // by the category's name, which is empty for the class's own
}

func (c *checker) additionsTo(class string) *additions {
	if c.file.additions[class] == nil {
		lazy.Put(&c.file.additions, class, &additions{defined: container{kind: implementationContainer}})
	}
	return c.file.additions[class]
}

// add enters a container that has no members yet.
func (a *additions) add(k *container) {
	k.merged = &a.declared
	switch k.kind {
	case extensionContainer:
		a.extensions = append(a.extensions, k)
	case categoryContainer:
		lazy.Put(&a.categories, k.name, k)
	default:
		lazy.Put(&a.implementations, k.name, k)
		k.merged = &a.defined
	}
	for _, name := range k.protocols {
		if !a.adopted[name] {
			lazy.Put(&a.adopted, name, true)
			a.declared.protocols = append(a.declared.protocols, name)
		}
	}
}

// appendContainers appends all that declares or defines members of a class, its @interface first.
func (c *checker) appendContainers(all []*container, cls *class) []*container {
	if cls.decl == nil {
		return all
	}
	all = append(all, cls.decl)
	if cls.system {
		all = append(all, c.builtinCategories(cls)...)
	}
	if a := c.file.additions[cls.name]; a != nil && !c.builtin {
		all = append(all, &a.declared, &a.defined)
	}
	for _, f := range c.programFiles() {
		if a := f.additions[cls.name]; a != nil {
			all = append(all, &a.declared, &a.defined)
		}
	}
	return all
}
