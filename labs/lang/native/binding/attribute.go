package binding

import (
	"cmp"

	"fabriclab/fabric/mpi"
)

// annotation is what a program has attached to a handle, apart from its attributes.
type annotation struct {
	name    string
	handler int64     // 0 until one is set
	hints   *mpi.Info // nil until they are needed
	// addresses holds, by key, where the process has the values of predefined attributes.
	addresses map[int]int
}

func (s *session) annotation(handle int64) *annotation {
	if s.annotations[handle] == nil {
		s.annotations[handle] = &annotation{addresses: map[int]int{}}
	}
	return s.annotations[handle]
}

// attributed is a kind of object that has attributes and a name.
type attributed struct {
	noun, parameter string
	// take checks the handle, and returns a predefined attribute's value and whether C is given its address.
	take func(c *call, key int) (value int, known, indirect bool)
}

func (table functionTable) defineAttributeCalls() {
	table.defineAttributes(attributed{"Comm", "MPI_Comm comm", func(c *call, key int) (int, bool, bool) {
		value, known := c.comm().Predefined(key)
		if key == integers["LASTUSEDCODE"] {
			value, known = c.lastErrorCode(), true
		}
		return value, known, true
	}})
	table.defineAttributes(attributed{"Win", "MPI_Win win", func(c *call, key int) (int, bool, bool) {
		w := c.window()
		if key == mpi.KeyWinBase {
			return w.base.At, true, false
		}
		value, known := w.Predefined(key)
		return value, known, true
	}})
	table.defineAttributes(attributed{"Type", "MPI_Datatype datatype", func(c *call, _ int) (int, bool, bool) {
		c.datatype()
		return 0, false, false
	}})
	for old, name := range map[string]string{
		"Keyval_create": "Comm_create_keyval", "Keyval_free": "Comm_free_keyval",
		"Attr_put": "Comm_set_attr", "Attr_get": "Comm_get_attr", "Attr_delete": "Comm_delete_attr",
	} {
		table.alias(old, name)
	}
}

// alias defines one of MPI-1's names.
func (table functionTable) alias(old, name string) {
	f := table[name]
	table.define(old, f.parameters, f.traits, f.run)
}

func (table functionTable) defineAttributes(kind attributed) {
	noun := kind.noun
	table.define(noun+"_create_keyval",
		"MPI_"+noun+"_copy_attr_function *copy, MPI_"+noun+"_delete_attr_function *erase, int *keyval, void *state",
		local, func(c *call) { c.createKey(noun) })
	table.define(noun+"_free_keyval", "int *keyval", local, func(c *call) {
		key := c.array(c.named("keyval"), 1)[0]
		c.attributes.CheckKey(c.world, noun, key, false)
		c.attributes.FreeKey(key)
		c.give(mpi.KeyInvalid)
	})
	keyed := func(c *call, mayBeFreed bool) (handle int64, key int) {
		kind.take(c, mpi.KeyInvalid)
		key = c.int()
		c.attributes.CheckKey(c.world, noun, key, mayBeFreed)
		return c.arguments[0], key
	}
	table.define(noun+"_set_attr", kind.parameter+", int keyval, void *value", local, func(c *call) {
		handle, key := keyed(c, false)
		c.attributes.Set(handle, key, int(c.take().value))
		c.process.Forget()
	})
	table.define(noun+"_delete_attr", kind.parameter+", int keyval", local, func(c *call) {
		c.attributes.Delete(keyed(c, true))
		c.process.Forget()
	})
	table.define(noun+"_get_attr", kind.parameter+", int keyval, void *value, int *flag", local|steady, func(c *call) {
		value, known, indirect := kind.take(c, int(c.named("keyval").value))
		handle, key := c.arguments[0], c.int()
		switch {
		case known && indirect:
			value = c.addressOf(c.annotation(handle), key, value)
		case !known && !mpi.IsPredefinedKey(key):
			c.attributes.CheckKey(c.world, noun, key, true)
			value, known = c.attributes.Get(handle, key)
			if known {
				c.giveSteady(value, truth(known))
				return
			}
		}
		if pointer := c.take(); known {
			c.store(pointer, value)
		}
		c.give(truth(known))
	})
}

// addressOf stores a predefined attribute's value in the process. A word serves as an int or as an MPI_Aint.
func (c *call) addressOf(a *annotation, key, value int) int {
	if a.addresses[key] == 0 {
		a.addresses[key] = c.process.Allocate(wordSize)
	}
	c.store(argument{int64(a.addresses[key]), c.named("value").index}, c.outward(value))
	return a.addresses[key]
}

func (c *call) createKey(noun string) {
	copier, eraser, state := c.take().value, c.take().value, c.named("state").value
	s, key := c.session, &mpi.Key{Noun: noun}
	number := c.attributes.NewKey(key)
	if copier != 0 {
		key.Copy = func(handle int64, value int) (int, bool) {
			out := s.withScratch(make([]byte, 2*wordSize), func(at int64) {
				s.callBack("copy", copier, handle, int64(number), state, int64(value), at, at+wordSize)
			})
			return int(byteOrder.Uint64(out)), byteOrder.Uint32(out[wordSize:]) != 0
		}
	}
	if eraser != 0 {
		key.Delete = func(handle int64, value int) {
			s.callBack("delete", eraser, handle, int64(number), int64(value), state)
		}
	}
	c.give(number)
}

// defineNaming defines set_name and get_name. The function takes the handle, and returns the name that it has at first.
func (table functionTable) defineNaming(prefix, parameter string, initial func(*call) string) {
	table.define(prefix+"_set_name", parameter+", const char *name", local, func(c *call) {
		initial(c)
		name := c.text()
		c.annotation(c.arguments[0]).name = name[:min(len(name), integers["MAX_OBJECT_NAME"]-1)]
	})
	table.define(prefix+"_get_name", parameter+", char *name, int *resultlen", local, func(c *call) {
		name := initial(c)
		c.giveText(cmp.Or(c.annotation(c.arguments[0]).name, name))
	})
}
