package binding

import (
	"fmt"

	"fabriclab/engine/trace"
	"fabriclab/fabric/mpi/datatype"
)

// callBack runs a function of the program's, which is known by its role, and which must return MPI_SUCCESS.
func (s *session) callBack(role string, function int64, arguments ...int64) {
	s.process.Forget() // The call that is under way may have changed an attribute.
	if code := s.process.Invoke(function, arguments...); code != 0 {
		s.rank.Fail(trace.Finding{
			Kind: trace.BadArgument, Hint: "a callback ends with `return MPI_SUCCESS`; any other code fails the call",
			Message: fmt.Sprintf("rank %d's %s fails, because its %s callback returns %d", s.rank.ID, s.rank.Call(), role, code),
		})
	}
}

// withScratch lends some bytes an address in the process, and returns what has become of them.
func (s *session) withScratch(bytes []byte, use func(address int64)) []byte {
	runs := []datatype.Run{{At: s.process.Allocate(len(bytes)), Size: len(bytes)}}
	s.process.Write(runs, bytes)
	use(int64(runs[0].At))
	copy(bytes, s.process.Read(runs))
	s.process.Release(runs[0].At)
	return bytes
}
