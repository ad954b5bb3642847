package binding

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// A steady function gives the same one or two results for the same one or two arguments, until a handle is freed or
// an attribute changes. The shim remembers them, and the call then travels with a later one, to be checked as usual.
// That spares most of the turns of mpi4py, which asks about its communicator and datatypes at every call.

// numberOf tells a function's results from the others'.
func numberOf(symbol string) int64 { return int64(crc32.ChecksumIEEE([]byte(symbol))) }

// recalling is the C expression that stores remembered results, and is true if it had them.
func (f *function) recalling() string {
	inputs := slices.IndexFunc(f.types, func(cType string) bool { return strings.Contains(cType, "*") })
	given, results := [...]string{"0", "0"}, [...]string{"NULL, 0", "NULL, 0"}
	copy(given[:], f.names[:inputs])
	for i, name := range f.names[inputs:] {
		results[i] = fmt.Sprint(name, ", ", f.widths[inputs+i])
	}
	return fmt.Sprintf("recall(%d, %s, %s)", numberOf(f.symbol),
		strings.Join(given[:], ", "), strings.Join(results[:], ", "))
}

// giveSteady gives a steady function's results, unless the shim has.
func (c *call) giveSteady(results ...int) {
	if len(c.attachments) > 0 {
		return
	}
	c.remember(c.function.symbol, c.arguments[:c.next], results...)
	for _, result := range results {
		c.give(result)
	}
}

func (s *session) remember(symbol string, arguments []int64, results ...int) {
	entry := [...]int64{numberOf(symbol), 0, 0, 0, 0}
	copy(entry[1:], arguments)
	for i, result := range results {
		entry[3+i] = int64(result)
	}
	s.process.Remember(entry)
}
