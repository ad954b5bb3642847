package binding

import (
	"bytes"

	"fabriclab/fabric/mpi"
	"fabriclab/fabric/mpi/datatype"
	"fabriclab/labs/lang/native/process"
)

// request is what an MPI_Request names.
type request struct {
	handle *mpi.Handle
	uses   []*use
	// inputs are what each Start of a persistent request reads.
	inputs      []*use
	generalized *generalized // nil in any other request
	// sized is a receive, of which only the message's bytes are delivered.
	sized   bool
	guarded bool
	// moved is the bytes of a file's read or write, of which the handle knows nothing.
	moved int
}

func (c *call) register(q *request) {
	a := c.named("started")
	if room := c.declaredOf(a).Room; room >= 0 && room < handleSize {
		c.refuse(overrunHint, "stores a request that lies past the end of its array")
	}
	if a.value == 0 {
		c.pointerOf(a)
	}
	c.objects[a.value] = q
}

const overrunHint = "give the array one MPI_Request for each call that starts an operation, sends and receives alike"

// checkStrayRequest explains a pending buffer's change at an address, if what stands there is a request.
func (c *call) checkStrayRequest(u *use, address int) {
	word := c.process.Read([]datatype.Run{{At: address &^ (handleSize - 1), Size: handleSize}})
	if requestKind.made(int64(int32(byteOrder.Uint32(word)))) {
		c.refuse(overrunHint, "finds a request in the buffer of the %s%s, so it lies past the end of its array",
			u.call, process.AtText(u.place))
	}
}

// started makes a request of the operation that the call has begun.
func (c *call) started(q *request) {
	q.uses, q.guarded = c.uses, true
	c.register(q)
	c.guard(q.uses)
}

// requests is an array of requests that a call is given.
type requests struct {
	*call
	array   argument
	names   []int
	all     []*request // nil for MPI_REQUEST_NULL
	handles []*mpi.Handle
}

func (c *call) requests(count int) requests {
	list := requests{call: c, array: c.take()}
	if room := c.declaredOf(list.array).Room; room >= 0 && int64(count) > room/handleSize {
		c.refuse(overrunHint,
			"is given %d requests, but the one at index %d lies past the end of the array, which has room for %[2]d",
			count, room/handleSize)
	}
	list.names = c.array(list.array, count)
	list.all, list.handles = make([]*request, count), make([]*mpi.Handle, count)
	for i, name := range list.names {
		if int64(name) != requestKind.null() {
			list.all[i] = objectOf[*request](c, requestKind, argument{int64(name), list.array.index})
			list.handles[i] = list.all[i].handle
		}
	}
	return list
}

// needAll refuses null requests.
func (list requests) needAll() requests {
	for _, name := range list.names {
		objectOf[*request](list.call, requestKind, argument{int64(name), list.array.index})
	}
	return list
}

func (list requests) forget(i int) {
	delete(list.objects, int64(list.names[i]))
	list.store(argument{list.array.value + int64(i*handleSize), list.array.index}, int(requestKind.null()))
}

// complete ends some of the requests, or with nil indexes as many as there are statuses, and gives the statuses.
func (list requests) complete(indexes []int, statuses ...mpi.Status) {
	var completions []completion
	var finished []*use
	encoded := make([]status, len(statuses))
	for n, status := range statuses {
		i := n
		if indexes != nil {
			i = indexes[n]
		}
		encoded[n] = encode(status, false)
		if i == mpi.Undefined || list.all[i] == nil {
			continue
		}
		q := list.all[i]
		encoded[n], completions = q.encode(status), q.completions(completions, status)
		if !q.handle.Persistent() {
			finished = append(finished, q.uses...)
			list.forget(i)
			q.generalized.release()
		}
	}
	list.release(completions)
	list.recycle(finished)
	if list.function.names[list.next] == "status" {
		list.giveStatus(encoded[0])
	} else {
		list.giveStatuses(encoded...)
	}
}

func (q *request) encode(s mpi.Status) status {
	if q.generalized != nil {
		return q.generalized.status(encode(s, false))
	}
	s.Size += q.moved
	return encode(s, q.handle.Cancelled())
}

func (q *request) completions(all []completion, status mpi.Status) []completion {
	limit := whole
	if q.sized {
		limit = status.Size
	}
	for _, u := range q.uses {
		if q.guarded {
			all = append(all, completion{u, limit})
		}
	}
	q.guarded = false
	return all
}

func (list requests) start() {
	for _, q := range list.needAll().all {
		for _, u := range q.uses {
			u.reported = false
			if !q.handle.Active() {
				list.checkInUse(u)
			}
		}
		for _, u := range q.inputs {
			if !q.handle.Active() {
				list.load(u)
			}
		}
		q.handle.Start()
		list.guard(q.uses)
		q.guarded = true
	}
}

func (list requests) free() {
	q := list.needAll().all[0]
	pending := !q.handle.Done()
	q.handle.Free()
	for _, s := range q.completions(nil, mpi.Status{}) {
		list.unguard(s.use)
		if s.receiving {
			list.readInto(s.data.Bytes(), s.runs)
			s.before, list.freedReceives = bytes.Clone(s.data.Bytes()), append(list.freedReceives, s.use)
		}
	}
	list.forget(0)
	if pending && q.generalized != nil {
		// Grequest_complete is still to come, with a copy of the handle.
		list.objects[int64(list.names[0])], q.generalized.abandoned = q, true
	} else {
		q.generalized.release()
	}
}

func (list requests) cancel() {
	q := list.needAll().all[0]
	if g := q.generalized; g != nil {
		list.callBack("cancel", g.cancel, g.state, int64(truth(q.handle.Done())))
	} else {
		q.handle.Cancel()
	}
}

// deliverFreed stores what has come for a receive whose request was freed, and reports whether anything has.
func (s *session) deliverFreed(u *use) bool {
	size := len(u.before)
	for size > 0 && u.data.Bytes()[size-1] == u.before[size-1] {
		size--
	}
	s.process.Write(datatype.Prefix(u.runs, size), u.data.Bytes())
	return size > 0
}

func (table functionTable) defineRequests() {
	one := func(name, parameters string, run func(requests)) {
		table.define(name, "MPI_Request *request"+parameters, 0, func(c *call) {
			run(c.requests(1))
		}).attach = "attach(request, 1, sizeof *request)"
	}
	many := func(name, parameters string, run func(requests)) {
		table.define(name, "int count, MPI_Request *requests"+parameters, 0, func(c *call) {
			run(c.requests(c.count()))
		}).attach = "attach(requests, count, sizeof *requests)"
	}
	const andStatuses, andFlag = ", MPI_Status *statuses", ", int *flag"
	one("Start", "", requests.start)
	many("Startall", "", requests.start)
	one("Request_free", "", requests.free)
	one("Cancel", "", requests.cancel)
	one("Wait", andStatus, func(l requests) { l.complete(nil, l.world.Wait(l.handles[0])) })
	one("Test", andFlag+andStatus, func(l requests) {
		status, done := l.world.Test(l.handles[0])
		l.give(truth(done))
		if done {
			l.complete(nil, status)
		}
	})
	many("Waitall", andStatuses, func(l requests) { l.complete(nil, l.world.WaitAll(l.handles)...) })
	many("Testall", andFlag+andStatuses, func(l requests) {
		statuses, done := l.world.TestAll(l.handles)
		l.give(truth(done))
		if done {
			l.complete(nil, statuses...)
		}
	})
	many("Waitany", ", int *index"+andStatus, func(l requests) {
		index, status := l.world.WaitAny(l.handles)
		l.give(index)
		l.complete([]int{index}, status)
	})
	many("Testany", ", int *index"+andFlag+andStatus, func(l requests) {
		index, status, done := l.world.TestAny(l.handles)
		l.give(index)
		l.give(truth(done))
		if done {
			l.complete([]int{index}, status)
		}
	})
	many("Waitsome", ", int *outcount, int *indices"+andStatuses, func(l requests) {
		l.completeSome(l.world.WaitSome(l.handles))
	})
	many("Testsome", ", int *outcount, int *indices"+andStatuses, func(l requests) {
		l.completeSome(l.world.TestSome(l.handles))
	})
	table.define("Request_get_status", "MPI_Request request"+andFlag+andStatus, 0, peek)
}

func (list requests) completeSome(indexes []int, statuses []mpi.Status) {
	if indexes == nil {
		list.give(mpi.Undefined)
		return
	}
	list.give(len(indexes))
	list.give(indexes...)
	list.complete(indexes, statuses...)
}

func peek(c *call) {
	q := &request{}
	if name := c.take(); name.value != requestKind.null() {
		q = objectOf[*request](c, requestKind, name)
	}
	status, done := c.world.Peek(q.handle)
	c.give(truth(done))
	if done {
		c.release(q.completions(nil, status))
		c.giveStatus(q.encode(status))
	}
}
