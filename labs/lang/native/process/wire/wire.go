// Package wire is the protocol between lab and a rank that runs as a process of
// its own. It knows calls, integers and the rank's memory, and no language.
//
// The two sides take turns, each sending one batch: a 64-bit length, then frames.
// A frame is a 32-bit kind, a 32-bit count of words and a 64-bit count of bytes,
// then the 64-bit words and the bytes. All numbers are little-endian.
//
// Batches travel on pipes. On Linux a rank may instead leave its batch in a mailbox, which spares
// each side a system call: shared memory that holds a 64-bit state and then the batch. The rank
// copies the batch there and changes the state from open to full, or if it is not open uses the pipe.
// lab may leave its batch there too, and then sends a length of 0 on the pipe. After the mailbox
// comes the stage, where lab keeps large buffers that a rank can then fill or read with one plain copy.
package wire

import (
	"bytes"
	"errors"
)

// Kind says what a frame is.
type Kind uint32

// What a rank sends. A batch may hold many calls, of which only the last waits for its Resume.
const (
	// Call has the words of a Site, then the arguments; its bytes are the Site's texts, with zeros between.
	Call Kind = iota + 1
	// Memory has an address and the bytes there, as they were at the latest Call. It saves a Read.
	Memory
	// Answer ends the batch that follows a question, which is any frame below that has an answer.
	Answer
	// Ending has a Cause, its detail, and the code addresses of the stack. The process then ends,
	// and an interpreter may first write its own stack, as text.
	Ending
)

// What lab sends. Every batch ends with a frame that the rank must respond to.
const (
	// Limits has the most CPU seconds between calls, bytes of memory and bytes of output,
	// then 1 if every call is to wait for its Resume, and then the rank and the number of ranks.
	Limits Kind = iota + 16
	// Resume has the last call's result, and lets the program go on.
	Resume
	// Read has pairs of address and size.
	Read
	// Write has pairs of address and size, and their bytes.
	Write
	// Apply has an operator's function, a count, a datatype and the offset of the origin in
	// each operand; its bytes are the two operands. The answer is the second.
	Apply
	// Allocate has a size; the answer is the address of that many zeros.
	Allocate
	// Release has such an address.
	Release
	// Compare has triples of an address, a size, and the address of a copy, which it brings up to date.
	// The answer is each ComparedBlock that differed, after its triple's index and its offset, of 64 bits each.
	Compare
	// Directory asks for the rank's working directory.
	Directory
	// Invoke has a function and its arguments, at most MaxInvoked, each an integer or an address. The answer is its int.
	Invoke
	// Stack asks for the address at which the executable was loaded, and then for each frame from the innermost
	// its code address, its stack pointer and its frame pointer.
	Stack
	// Map has an offset and a size in the file that all ranks inherit; the answer is the address of those bytes.
	Map
	// Unmap has such an address, and the size.
	Unmap
	// Timing says what a Site's Work is, as timing.Timing.Word does, and has the date at the start, in Unix seconds.
	Timing
	// Watch has an address, a size, and 1 or -1. It starts or stops the reports of the program's own accesses there.
	Watch
	// Stage has an offset in the stage, and pairs of address and size whose bytes are to go there. The answer is empty.
	Stage
	// Unstage is the same the other way.
	Unstage
	// Remember has a number for a function, two arguments, and two results that the rank may from then on store itself.
	Remember
	// Forget takes all of those back.
	Forget
	// Locking has a bit, modulo 64, for the rank's own number in each window that it is locking. While any is set,
	// a message waits for its Resume, and so does an operation on a window whose target has such a bit.
	Locking
)

// MaxInvoked is the most arguments that a callback has.
const MaxInvoked = 6

// ComparedBlock is the bytes that a Compare takes together; the last block may be shorter.
const ComparedBlock = 1024

// MailboxSize includes the state. StageSize is about what a processor's cache holds, beyond which it would gain little.
const MailboxSize, StageSize = 256 << 10, 8 << 20

// The states of the mailbox.
const (
	MailboxShut = iota
	MailboxOpen
	MailboxFull
)

// Cause is why a rank ends.
type Cause int64

// The causes.
const (
	Exited     Cause = iota
	Signalled        // the detail is the signal
	BadAddress       // in copying for a call; the detail is the address
	OutOfTime        // these three are the Limits
	OutOfMemory
	OutOfOutput
	Concurrent // two threads made calls at once
)

// Frame is one unit of a batch. Its Bytes point into the batch.
type Frame struct {
	Kind  Kind
	Words []int64
	Bytes []byte
}

// Site is where and how a call was made.
type Site struct {
	Name, File, Function []byte
	// Spelling is a script's own name for the call, if it is known. Stack is its frames as JSON, in a watched run.
	Spelling, Stack []byte
	// Printed is the length of the rank's standard output so far.
	Printed int64
	// Spent is the CPU time that the rank has used, in microseconds. It may lag a little.
	Spent int64
	// Work is what it has computed since its last call, in operations or nanoseconds.
	Work int64
	// Line is 0 if only the code address, Caller, is known.
	Line, Caller int64
	// Buffers tell what the language knows of the call's first two buffers.
	Buffers [2]Declared
	// MPICH says that the program has MPICH's values for the wildcards and the null rank.
	MPICH bool
}

// Pointers is the declared type of a buffer whose elements are addresses.
const Pointers = -1

// Declared is a buffer's element type as a fabric.Type, or Pointers, or 0, and its size in bytes, or -1.
type Declared struct{ Type, Room int64 }

const siteWords = 10

// ErrMalformed is a batch that breaks the protocol.
var ErrMalformed = errors.New("malformed message")

// Site splits a Call frame into its site and its arguments.
func (f Frame) Site() (site Site, arguments []int64, err error) {
	if f.Kind != Call || len(f.Words) < siteWords {
		return site, nil, ErrMalformed
	}
	w, rest := f.Words, f.Bytes
	site = Site{Printed: w[0], Spent: w[1], Line: w[2], Caller: w[3], Buffers: [2]Declared{{w[4], w[5]}, {w[6], w[7]}}}
	site.MPICH = w[8] != 0
	site.Work = w[siteWords-1]
	for _, text := range [...]*[]byte{&site.Name, &site.File, &site.Function, &site.Spelling, &site.Stack} {
		*text, rest, _ = bytes.Cut(rest, []byte{0})
	}
	return site, w[siteWords:], nil
}
