package binding

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process/wire"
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
	loaded      []*use        // those whose bytes have been read
	arrays      map[int][]int // what has been read through each parameter, if this is not nil
	planning    bool          // the buffers are those of a persistent request, which only its Start uses
	result      int64
	recycled    bool // nothing refers to it once it returns
	sized       bool // it delivers only the bytes that a message has brought
}

// argument is a value that has not been checked yet, since it may not matter on this rank.
type argument struct {
	value int64
	index int
}

// The sizes of C's int, of a handle other than a file's, and of an address, an MPI_Aint or an MPI_Count.
const intSize, handleSize, wordSize = 4, 4, 8

// firstPage is where no object lies: a smaller address is null, or an integer passed for a pointer.
const firstPage = 4096

var byteOrder = binary.LittleEndian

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
	c.rank.Fail(c.finding(kind, hint, format, args...))
}

func (c *call) finding(kind trace.FindingKind, hint, format string, args ...any) trace.Finding {
	return trace.Finding{
		Kind:    kind,
		Hint:    hint,
		Message: fmt.Sprintf("rank %d's %s ", c.rank.ID, c.rank.Call()) + fmt.Sprintf(format, args...),
	}
}

// uncovered ends the run at something that MPI allows. The text completes "rank 0's Send ..., which ...".
func (c *call) uncovered(format string, args ...any) {
	c.rank.Fabric.Sim.Halt()
	c.fail(trace.Unsupported, "this is lab's limit, and no mistake of the program's; docs/mpi.md lists what is covered",
		"%s, which lab's MPI does not cover", fmt.Sprintf(format, args...))
}

// check refuses the call for an error whose text completes "rank 0's Send ...".
func (c *call) check(err error) {
	if err != nil {
		c.refuse("check the call's arguments against each other", "%v", err)
	}
}

func (c *call) int() int { return int(c.take().value) }

func (c *call) count() int { return c.countOf(c.take()) }

func (c *call) countOf(a argument) int {
	if a.value < 0 {
		c.refuse("look for a subtraction that goes below 0, or a product that overflows an int",
			"has %d for %s, which must be 0 or more", a.value, c.nameOf(a))
	}
	return int(a.value)
}

// pointerOf returns an address that must be one.
func (c *call) pointerOf(a argument) int {
	if a.value < firstPage {
		c.refuse("pass the address of a variable or of allocated memory", "has a null pointer for %s", c.nameOf(a))
	}
	return int(a.value)
}

func (c *call) pointer() int { return c.pointerOf(c.take()) }

// array reads signed integers or handles, as wide as the parameter is declared.
func (c *call) array(a argument, count int) []int {
	if count == 0 {
		return nil
	}
	c.process.Reserve(count)
	size := c.function.widths[a.index]
	bytes := c.read([]datatype.Run{{At: c.pointerOf(a), Size: count * size}})
	values := make([]int, count)
	for i := range values {
		values[i] = int(int32(byteOrder.Uint32(bytes[i*size:])))
		if size == wordSize {
			values[i] = int(byteOrder.Uint64(bytes[i*size:]))
		}
		values[i] = c.inward(c.function.meanings[a.index], values[i])
	}
	if c.arrays != nil {
		c.arrays[a.index] = slices.Clone(values)
	}
	return values
}

func (c *call) ints(count int) []int { return c.array(c.take(), count) }

// counts reads ints that must be 0 or more.
func (c *call) counts(a argument, n int) []int {
	counts := c.array(a, n)
	for _, count := range counts {
		c.countOf(argument{int64(count), a.index})
	}
	return counts
}

func (c *call) flags(count int) []bool {
	flags := make([]bool, 0)
	for _, value := range c.ints(count) {
		flags = append(flags, value != 0)
	}
	return flags
}

// maxText is longer than any path.
const maxText = 4096

// text reads a string, byte by byte so as not to pass the end of its memory.
func (c *call) text() string {
	var text []byte
	for at := c.pointer(); len(text) < maxText; at++ {
		next := c.read([]datatype.Run{{At: at, Size: 1}})[0]
		if next == 0 {
			break
		}
		text = append(text, next)
	}
	return string(text)
}

// store writes integers or handles, as wide as the parameter is declared.
func (c *call) store(a argument, values ...int) {
	if len(values) == 0 {
		return
	}
	var bytes []byte
	size := c.function.widths[a.index]
	for _, value := range values {
		if size == intSize {
			value = c.outward(value)
		}
		bytes = byteOrder.AppendUint64(bytes, uint64(value))[:len(bytes)+size]
	}
	c.process.Write([]datatype.Run{{At: c.pointerOf(a), Size: len(bytes)}}, bytes)
}

// give stores integers or handles through the next argument.
func (c *call) give(values ...int) { c.store(c.take(), values...) }

// giveUpTo is give into an array that has only so much room.
func (c *call) giveUpTo(room int, values []int) { c.give(values[:min(room, len(values))]...) }

// giveText stores a string and then its length.
func (c *call) giveText(text string) {
	c.storeText(c.take(), text, len(text))
	c.give(len(text))
}

// read returns the process's memory, without asking for it if it came with the call.
func (c *call) read(runs []datatype.Run) []byte {
	if bytes := c.attachment(runs); bytes != nil {
		return bytes
	}
	return c.process.Read(runs)
}

// readInto is read into a buffer that holds the runs.
func (c *call) readInto(data []byte, runs []datatype.Run) {
	if bytes := c.attachment(runs); bytes != nil {
		copy(data, bytes)
	} else {
		c.process.ReadInto(data, runs)
	}
}

// attachment returns memory that came with the call, or nil. The process may have changed its own since.
func (c *call) attachment(runs []datatype.Run) []byte {
	for _, memory := range c.attachments {
		if len(runs) == 1 && int(memory.Words[0]) == runs[0].At && len(memory.Bytes) >= runs[0].Size {
			return memory.Bytes[:runs[0].Size]
		}
	}
	return nil
}

func truth(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
