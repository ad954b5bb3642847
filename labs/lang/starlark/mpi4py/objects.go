package mpi4py

import (
	"fmt"

	"go.starlark.net/starlark"

	"fabriclab/algorithms/collective/library"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/starlark/bind"
	"fabriclab/labs/lang/starlark/pickle"
)

// dump copies an object into the bytes that travel.
func dump(r *bind.Rank, x starlark.Value) fabric.Buffer {
	bytes, err := pickle.Dump(r.Meter, x)
	return fabric.Wrap(pickle.Type, bind.Must(r, bytes, err))
}

// loadObject makes the object that a message holds. Where none came, as from PROC_NULL, it is None.
func loadObject(r *bind.Rank, b fabric.Buffer) starlark.Value {
	if b.Size() == 0 {
		return starlark.None
	}
	if b.Type != pickle.Type {
		r.Fail(trace.Finding{
			Kind:    trace.TypeMismatch,
			Message: fmt.Sprintf("rank %d expects an object, but the message is a buffer of %s", r.ID, b.Type),
			Hint:    "pair Send with Recv, and send with recv",
		})
	}
	r.Check(r.Meter.Reserve(b.Size(), 1))
	x, err := pickle.Load(r.Meter, b.Bytes())
	return bind.Must(r, x, err)
}

func dumpEach(c *bind.Call, arg int) []fabric.Buffer {
	return bind.Map(c.Items(arg), func(x starlark.Value) fabric.Buffer { return dump(c.Rank, x) })
}

func loadEach(c *bind.Call, objects []fabric.Buffer) starlark.Value {
	if objects == nil {
		return starlark.None
	}
	return starlark.NewList(bind.Map(objects, func(b fabric.Buffer) starlark.Value { return loadObject(c.Rank, b) }))
}

func object(call *bind.Call, arg int) fabric.Buffer { return dump(call.Rank, call.Value(arg)) }

func objects(call *bind.Call, all []mpi.Status) starlark.Value {
	if all == nil {
		return starlark.None
	}
	return loadEach(call, bind.Map(all, func(status mpi.Status) fabric.Buffer { return status.Data() }))
}

func init() {
	action("barrier()", func(c *mpi.Comm, _ *bind.Call) { library.Barrier(c) })
	method("bcast(obj, root?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		root := call.IntOr(1, 0)
		mine := atRoot(c, root, call, 0, func(call *bind.Call, arg, _ int) fabric.Buffer { return object(call, arg) })
		return loadObject(call.Rank, library.BcastObject(c, mine, root))
	})
	method("gather(sendobj, root?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return loadEach(call, library.GatherObjects(c, object(call, 0), call.IntOr(1, 0)))
	})
	method("scatter(sendobj, root?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		root := call.IntOr(1, 0)
		parts := atRoot(c, root, call, 0, func(call *bind.Call, arg, _ int) []fabric.Buffer { return dumpEach(call, arg) })
		return loadObject(call.Rank, library.ScatterObjects(c, parts, root))
	})
	method("allgather(sendobj)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return loadEach(call, library.AllgatherObjects(c, object(call, 0)))
	})
	method("alltoall(sendobj)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		return loadEach(call, library.AlltoallObjects(c, dumpEach(call, 0)))
	})
	method("reduce(sendobj, op?, root?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
		root := call.IntOr(2, 0)
		if result := library.ReduceObject(c, object(call, 0), objectOperator(call, 1), root); c.Rank() == root {
			return loadObject(call.Rank, result)
		}
		return nil
	})
	for name, run := range map[string]func(*mpi.Comm, fabric.Buffer, library.ObjectOp) fabric.Buffer{
		"allreduce": library.AllreduceObject, "scan": library.ScanObject, "exscan": library.ExscanObject,
	} {
		method(name+"(sendobj, op?)", func(c *mpi.Comm, call *bind.Call) starlark.Value {
			return loadObject(call.Rank, run(c, object(call, 0), objectOperator(call, 1)))
		})
	}
}
