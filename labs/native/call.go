package native

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/native/datatype"
	"fabriclab/labs/native/wire"
)

// call is one call under way. Its methods take the arguments in order, and end the rank if one is wrong.
type call struct {
	*session
	function    *function
	arguments   []int64
	next        int
	declared    [2]wire.Declared
	attachments []wire.Frame
	uses        []*use
	result      int64
}

// argument is a value that has not been checked yet, since it may not matter on this rank.
type argument struct {
	value int64
	index int
}

// The sizes of C's int, and of a handle, an address or an MPI_Aint.
const intSize, wordSize = 4, 8

// firstPage is where no object lies: a smaller address is null, or an integer passed for a pointer.
const firstPage = 4096

var native = binary.LittleEndian

func (c *call) take() argument {
	c.next++
	return argument{c.arguments[c.next-1], c.next - 1}
}

// named returns an argument out of turn.
func (c *call) named(name string) argument {
	index := slices.Index(c.function.names, name)
	return argument{c.arguments[index], index}
}

func (c *call) nameOf(a argument) string {
	return strings.Replace(c.function.names[a.index], "started", "request", 1)
}

// refuse's text completes "rank 0's Send ...".
func (c *call) refuse(hint, format string, args ...any) { c.world.Refuse(hint, format, args...) }

// fail is refuse for another kind of finding.
func (c *call) fail(kind trace.FindingKind, hint, format string, args ...any) {
	c.rank.Fail(trace.Finding{Kind: kind, Hint: hint, Message: fmt.Sprintf("rank %d's %s ", c.rank.ID, c.function.name) + fmt.Sprintf(format, args...)})
}

// check refuses the call for an error whose text completes "rank 0's Send ...".
func (c *call) check(err error) {
	if err != nil {
		c.refuse("check the call's arguments against each other", "%v", err)
	}
}

func (c *call) int() int {
	if value := int(c.take().value); value != undefined {
		return value
	}
	return mpi.Undefined
}

func (c *call) count() int { return c.countOf(c.take()) }

func (c *call) countOf(a argument) int {
	if a.value < 0 {
		c.refuse("look for a subtraction that goes below 0, or a product that overflows an int", "has %d for %s, which must be 0 or more", a.value, c.nameOf(a))
	}
	return int(a.value)
}

// pointerOf returns an address that must be one.
func (c *call) pointerOf(a argument) int {
	if uint64(a.value) < firstPage {
		c.refuse("pass the address of a variable or of allocated memory", "has a null pointer for %s", c.nameOf(a))
	}
	return int(a.value)
}

func (c *call) pointer() int { return c.pointerOf(c.take()) }

// array reads signed integers of a size.
func (c *call) array(a argument, count, size int) []int {
	if count == 0 {
		return nil
	}
	c.reserve(count)
	bytes := c.read([]datatype.Run{{At: c.pointerOf(a), Size: count * size}})
	values := make([]int, count)
	for i := range values {
		if values[i] = int(int32(native.Uint32(bytes[i*size:]))); size == wordSize {
			values[i] = int(native.Uint64(bytes[i*size:]))
		}
	}
	return values
}

func (c *call) ints(count int) []int { return c.array(c.take(), count, intSize) }

func (c *call) flags(count int) []bool {
	flags := make([]bool, 0)
	for _, value := range c.ints(count) {
		flags = append(flags, value != 0)
	}
	return flags
}

// text reads a string, byte by byte so as not to pass the end of its memory.
func (c *call) text() string {
	var text []byte
	for at := c.pointer(); len(text) < maxName-1; at++ {
		next := c.read([]datatype.Run{{At: at, Size: 1}})[0]
		if next == 0 {
			break
		}
		text = append(text, next)
	}
	return string(text)
}

func (c *call) store(a argument, size int, values ...int) {
	if len(values) == 0 {
		return
	}
	var bytes []byte
	for _, value := range values {
		if value == mpi.Undefined && size == intSize {
			value = undefined
		}
		bytes = native.AppendUint64(bytes, uint64(value))[:len(bytes)+size]
	}
	c.write([]datatype.Run{{At: c.pointerOf(a), Size: len(bytes)}}, bytes)
}

// give stores ints through the next argument.
func (c *call) give(values ...int) { c.store(c.take(), intSize, values...) }

// giveWord stores a handle, an address or an MPI_Aint.
func (c *call) giveWord(value int) { c.store(c.take(), wordSize, value) }

// giveText stores a string and then its length.
func (c *call) giveText(text string) {
	c.write([]datatype.Run{{At: c.pointer(), Size: len(text) + 1}}, append([]byte(text), 0))
	c.give(len(text))
}

// giveNew stores a new handle for an object.
func (c *call) giveNew(k kind, object any) {
	c.made++
	c.objects[k.handle(c.made)] = object
	c.giveWord(int(k.handle(c.made)))
}

// objectOf returns what a handle names.
func objectOf[T any](c *call, k kind, a argument) T {
	found, known := c.objects[a.value]
	if !known {
		found = predefinedObjects()[a.value]
	}
	object, fits := found.(T)
	switch name := kindNames[k]; {
	case fits:
	case a.value == k.null():
		c.refuse("a handle is null once it is freed, and on a rank that a new communicator leaves out", "has MPI_%s_NULL for %s", strings.ToUpper(name), c.nameOf(a))
	case kind(a.value>>48<<48) == k:
		c.refuse("a copy of a handle is no good once the original has been freed or completed", "has an MPI_%s for %s that no longer exists", name, c.nameOf(a))
	default:
		c.refuse("check the order of the arguments, and that a call has set the handle first", "has something for %s that is not an MPI_%s", c.nameOf(a), name)
	}
	return object
}

func (c *call) comm() *mpi.Comm       { return objectOf[*mpi.Comm](c, commKind, c.take()) }
func (c *call) group() mpi.Group      { return objectOf[mpi.Group](c, groupKind, c.take()) }
func (c *call) datatype() *typeObject { return objectOf[*typeObject](c, datatypeKind, c.take()) }

// lastComm returns a collective's communicator, on which its other arguments depend.
func (c *call) lastComm() *mpi.Comm {
	comm := objectOf[*mpi.Comm](c, commKind, c.named("comm"))
	comm.CheckOneGroup()
	return comm
}

// through returns the handle that an argument points to.
func (c *call) through(a argument) argument {
	return argument{int64(c.array(a, 1, wordSize)[0]), a.index}
}

// free forgets the handle that the next argument points to, makes it null, and returns its object.
func free[T any](c *call, k kind) T {
	pointer := c.take()
	handle := c.through(pointer)
	object := objectOf[T](c, k, handle)
	if handle.value < k.handle(firstMade) && handle.value != groupEmpty && k != errhandlerKind {
		c.refuse("free only what the program has made", "is given a predefined MPI_%s", kindNames[k])
	}
	delete(c.objects, handle.value)
	c.store(pointer, wordSize, int(k.null()))
	return object
}

// typed returns a new buffer that holds some bytes, aligned for its type.
func typed(t fabric.Type, size int, bytes []byte) fabric.Buffer {
	b := fabric.NewBuffer(fabric.Byte, size)
	b.Type = t
	copy(b.Bytes(), bytes)
	return b
}
