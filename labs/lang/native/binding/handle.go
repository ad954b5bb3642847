package binding

import (
	"strings"

	"fabriclab/fabric/mpi"
)

// kind is a class of handle. As in MPICH's ABI, a handle is an int whose top two bits say whether it is null,
// predefined or made, whose next four are its kind, and whose rest is a number. Here it is extended with its sign.
type kind int64

const (
	commKind       kind = 0x04000000
	groupKind      kind = 0x08000000
	datatypeKind   kind = 0x0c000000
	fileKind       kind = 0x10000000
	errhandlerKind kind = 0x14000000
	opKind         kind = 0x18000000
	infoKind       kind = 0x1c000000
	winKind        kind = 0x20000000
	requestKind    kind = 0x2c000000
	sessionKind    kind = 0x38000000
	messageKind         = requestKind
)

var kindNames = map[kind]string{
	commKind: "Comm", datatypeKind: "Datatype", errhandlerKind: "Errhandler", fileKind: "File", groupKind: "Group",
	infoKind: "Info", opKind: "Op", requestKind: "Request", winKind: "Win", sessionKind: "Session",
}

const (
	builtInBits = 0x40000000
	madeBits    = -0x40000000
	numberMask  = 0x03ffffff
	// firstRequest is the first number of the requests that the shim names. Those below it are named here.
	firstRequest = 1 << 25
)

// The predefined handles that calls treat apart.
const (
	commWorld      = builtInBits | int64(commKind)
	commSelf       = commWorld + 1
	groupEmpty     = builtInBits | int64(groupKind)
	messageNoProc  = builtInBits | int64(messageKind)
	errorsAreFatal = builtInBits | int64(errhandlerKind)
	errorsReturn   = errorsAreFatal + 1
	errorsAbort    = errorsAreFatal + 3
)

// handle returns a handle that the program has made.
func (k kind) handle(number int) int64 { return madeBits | int64(k) | int64(number) }

func (k kind) builtIn(number int) int64 { return builtInBits | int64(k) | int64(number) }

func (k kind) null() int64 {
	if k == fileKind { // An MPI_File is a pointer.
		return 0
	}
	return int64(k)
}

// made reports whether a handle has the form of one that the program has made.
func (k kind) made(handle int64) bool { return handle&^numberMask == k.handle(0) }

// newHandle returns a handle for an object.
func (s *session) newHandle(k kind, object any) int64 {
	for {
		s.made = (s.made + 1) % firstRequest
		if handle := k.handle(s.made); s.objects[handle] == nil {
			s.objects[handle] = object
			return handle
		}
	}
}

// giveNew stores a new handle for an object.
func (c *call) giveNew(k kind, object any) { c.give(int(c.newHandle(k, object))) }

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
		c.refuse("a handle is null once it is freed, and on a rank that a new communicator leaves out",
			"has MPI_%s_NULL for %s", strings.ToUpper(name), c.nameOf(a))
	case k.made(a.value):
		c.refuse("a copy of a handle is no good once the original has been freed or completed",
			"has an MPI_%s for %s that no longer exists", name, c.nameOf(a))
	default:
		if missing, is := found.(uncoveredType); is && k == datatypeKind {
			c.uncovered("is given %s", missing)
		}
		c.refuse("check the order of the arguments, that a call has set the handle, and that it lies inside its array",
			"has something for %s that is not an MPI_%s", c.nameOf(a), name)
	}
	return object
}

func (c *call) comm() *mpi.Comm       { return objectOf[*mpi.Comm](c, commKind, c.take()) }
func (c *call) group() mpi.Group      { return objectOf[mpi.Group](c, groupKind, c.take()) }
func (c *call) datatype() *typeObject { return objectOf[*typeObject](c, datatypeKind, c.take()) }

// lastComm returns a collective's communicator, on which its other arguments depend.
func (c *call) lastComm() *mpi.Comm { return objectOf[*mpi.Comm](c, commKind, c.named("comm")) }

// through returns the handle that an argument points to.
func (c *call) through(a argument) argument { return argument{int64(c.array(a, 1)[0]), a.index} }

// free forgets the handle that the next argument points to, makes it null, and returns its object.
func free[T any](c *call, k kind) T {
	pointer := c.take()
	handle := c.through(pointer)
	object := objectOf[T](c, k, handle)
	if !k.made(handle.value) && handle.value != groupEmpty {
		c.refuse("free only what the program has made", "is given a predefined MPI_%s", kindNames[k])
	}
	c.attributes.Clear(handle.value)
	if k != messageKind {
		c.process.Forget()
	}
	delete(c.annotations, handle.value)
	delete(c.objects, handle.value)
	c.store(pointer, int(k.null()))
	return object
}
