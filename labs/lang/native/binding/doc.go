// Package binding is MPI's C interface: it converts the arguments of a process's calls, and passes them to fabric/mpi.
//
// Each function is one entry of a table (function.go), from which come its declaration in mpi.h, its stub in the
// shim (source.go) and its dispatch. To add one, add an entry in the file of its chapter, such as comm.go:
//
//	table.define("Comm_remote_size", "MPI_Comm comm, int *size", local, func(c *call) { c.give(c.intercomm().Size()) })
//
// A handler is given a call. Its methods, such as comm and count, take the arguments in order and check them, and
// those named give store results through pointer arguments. A session holds one rank's handles and other state.
//
// A buffer passes through three types: a triple is its address, count and datatype as passed; a region is the
// checked bytes of the process that those cover; and a use is a region with lab's copy of it, which fabric/mpi
// works on. A window's memory is a mirror, which is kept the same in the process and in lab.
package binding
