package starlark_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"fabriclab/engine/trace"
	"fabriclab/labs/scenario"
)

// onWorld makes a program whose own text starts on line 2.
func onWorld(t *testing.T, ranks int, text string) scenario.Scenario {
	t.Helper()
	s := program(t, ranks, "c = MPI.COMM_WORLD; b = lab.zeros(2); other = c.rank ^ 1\n"+text+"\n")
	s.Limits.Polls = 5000
	return s
}

const withWindow = "w = MPI.Win.Create(lab.zeros(2), 8, comm=c); "

func TestProgramsThatMPIAllowsHaveNoFinding(t *testing.T) {
	for name, text := range map[string]string{
		"a fence beside a collective": withWindow + `
if c.rank == 0: q = c.Ibcast(b); w.Fence()
else: w.Fence(); q = c.Ibcast(b)
q.Wait()`,
		"freeing a window beside a collective": withWindow + `
if c.rank == 0: q = c.Ibarrier(); w.Free()
else: w.Free(); q = c.Ibarrier()
q.Wait()`,
		"a wait after Unlock":   withWindow + "w.Lock(other); q = w.Rput(b, other); w.Unlock(other); q.Wait()",
		"a wait after Win.Free": withWindow + "w.Lock_all(); q = w.Rget(b, other); w.Unlock_all(); w.Free(); q.Wait()",
		"each way to complete an Rput": withWindow + `w.Lock(other)
q = [w.Rput(b[i:i + 1], other, i) for i in range(2)]
lab.expect(MPI.Request.Waitany(q), 0)
lab.expect(MPI.Request.Waitsome(q), [1])
lab.expect(w.Rput(b, MPI.PROC_NULL).Test(), True)
w.Unlock(other)`,
		"a cancelled receive":      "q = c.Irecv(b, other); q.Cancel(); q.Free()",
		"a receive from nobody":    "c.Irecv(b, MPI.PROC_NULL).Free()",
		"a receive seen complete":  "q = c.Irecv(b, other); c.Send(lab.zeros(2), other)\nwhile not q.Get_status(): pass\nq.Free()",
		"room for the overhead":    `MPI.Attach_buffer(lab.zeros(16 + MPI.BSEND_OVERHEAD, "uint8")); c.Bsend(b, other); c.Recv(b, other)`,
		"logic on truth values":    `c.Allreduce(MPI.IN_PLACE, lab.zeros(2, "bool"), MPI.LXOR)`,
		"scattering in place":      "c.Reduce_scatter(MPI.IN_PLACE, b, [1, 1])",
		"a barrier orders a store": withWindow + "\nif c.rank == 0: w.Lock(1); w.Put(b, 1); w.Unlock(1)\nc.Dup().Barrier()\nw.Lock(c.rank, MPI.LOCK_SHARED); w.Get(b, c.rank); w.Unlock(c.rank)",
	} {
		t.Run(name, func(t *testing.T) { clean(t, execute(t, onWorld(t, 2, text))) })
	}
}

func TestCallsThatRealLibrariesRefuseAreFindings(t *testing.T) {
	type want struct {
		kind trace.FindingKind
		text string
	}
	cases := map[string]want{
		`c.Allreduce(b, lab.zeros(2, "int64"))`: {trace.TypeMismatch, "needs 2 float64"},
		"c.Reduce_scatter(b, lab.zeros(2), [1, 1])": {
			trace.BadArgument,
			"needs 1 float64 in its receive",
		},
		"c.Reduce_scatter(lab.zeros(3), lab.zeros(1), [1, 1])": {
			trace.BadArgument,
			"needs 2 float64 in its send",
		},
		"c.Reduce_scatter_block(b, lab.zeros(2))": {
			trace.BadArgument,
			"needs 1 float64 in its receive",
		},
		"c.Reduce_scatter(MPI.IN_PLACE, b, [1, 1], MPI.BOR)":            {trace.BadArgument, "BOR to float64"},
		"c.Allreduce(b[:0], lab.zeros(0), MPI.BAND)":                    {trace.BadArgument, "BAND to float64"},
		"c.Allreduce(b, lab.zeros(2), MPI.REPLACE)":                     {trace.BadArgument, "operator MPI_REPLACE"},
		"MPI.NO_OP.Reduce_local(b, lab.zeros(2))":                       {trace.BadArgument, "operator MPI_NO_OP"},
		`MPI.Attach_buffer(lab.zeros(111, "uint8")); c.Bsend(b, other)`: {trace.BadArgument, "BSEND_OVERHEAD of 96B"},
		"c.Irecv(b, other).Free(); c.Send(lab.zeros(2), other)": {
			trace.RequestLeak,
			"frees the request of its Irecv",
		},
		"c.send(1, other); c.Barrier(); c.irecv(source=other).Free()": {
			trace.RequestLeak,
			"frees the request of its irecv",
		},
		"q = c.Recv_init(b, other); q.Start(); q.Free()": {
			trace.RequestLeak,
			"frees the request of its Start",
		},
		withWindow + "w.Fence(); q = w.Rput(b, other); w.Fence(); w.Free()": {trace.BadArgument, "holds no such lock"},
	}
	for _, call := range []string{"Rput", "Rget", "Raccumulate"} {
		issue := withWindow + "w.Lock(other); q = w." + call + "(b, other); w.Unlock(other); "
		cases[issue+"w.Free()"] = want{trace.RequestLeak, "never completes the request of its " + call}
		cases[issue+"q.Free()"] = want{trace.BadArgument, "is given the request of " + call}
	}
	for _, call := range []string{"Allreduce", "Reduce", "Scan", "Exscan"} {
		cases["c."+call+"(b, lab.zeros(3))"] = want{trace.BadArgument, "needs 2 float64 in its receive buffer, which has 3"}
	}
	for _, op := range []string{"SUM", "PROD", "MAX", "MIN", "BAND", "BOR", "BXOR"} {
		cases[`c.Allreduce(MPI.IN_PLACE, lab.zeros(2, "bool"), MPI.`+op+")"] = want{trace.BadArgument, op + " to bool"}
	}
	for text, want := range cases {
		t.Run(text, func(t *testing.T) { wantFinding(t, onWorld(t, 2, text), want.kind, 2, want.text) })
	}
}

func TestEveryKindOfPollingTakesPartInADeadlock(t *testing.T) {
	for _, done := range []string{
		"q.Test()", "q.Get_status()", "MPI.Request.Testall([q])", "MPI.Request.Testany([q])[1]", "MPI.Request.Testsome([q])",
		"c.Iprobe(1)", "c.Iprobe()", "w.Test()", "w.Sync()", "barrier.Test()", "fm.extract()",
	} {
		t.Run(done, func(t *testing.T) {
			findings := execute(t, onWorld(t, 2, withWindow+`
if c.rank == 1: c.Recv(b, 0, 5)
q = c.Issend(b, 1); w.Post(c.group.Incl([1])); barrier = c.Ibarrier()
while not `+done+": pass")).Findings
			if len(findings) != 1 || findings[0].Kind != trace.Deadlock {
				t.Fatalf("want one deadlock, got %+v", findings)
			}
			for _, text := range []string{"p.star:5 keeps polling", "rank 1 in Recv at p.star:3 waits"} {
				if !strings.Contains(findings[0].Message, text) {
					t.Errorf("%q lacks %q", findings[0].Message, text)
				}
			}
		})
	}
	wantFinding(t, onWorld(t, 2, "q = c.Issend(b, other)\nwhile not q.Test(): pass"), trace.Deadlock, 3, "each other")
	wantFinding(t, onWorld(t, 2, "while c.rank == 0 and not c.Iprobe(1): pass"), trace.Limit, 2, "rank 1 finished")
}

func TestAFailedRankIsNotSaidToHaveFinished(t *testing.T) {
	findings := execute(t, onWorld(t, 3, "c.Bcast([b, c.rank + 1])")).Findings
	if len(findings) != 2 || !strings.HasSuffix(findings[1].Message, "\nrank 2: stopped by another finding") {
		t.Errorf("got %+v", findings)
	}
}

func TestAFloodIsReportedAsABacklog(t *testing.T) {
	const flood = `
for i in range(300):
    if c.rank == 0: c.%s(b, 1)
    else: lab.compute(1e-3); c.Recv(b, 0)`
	got := clean(t, execute(t, onWorld(t, 2, fmt.Sprintf(flood, "Send")))).Backlog
	if got == nil || got.Rank != 1 || got.Messages != 300 || got.Of != 300 || got.Bytes != 300*16 || got.Sender != 0 ||
		got.Place.Line != 4 {
		t.Errorf("got %+v", got)
	}
	if got := clean(t, execute(t, onWorld(t, 2, fmt.Sprintf(flood, "Ssend")))).Backlog; got != nil {
		t.Errorf("a sender that waits has the backlog %+v", got)
	}
}

func TestCommunicatorsAndWindowsAllocateAsTheirMessagesGrow(t *testing.T) {
	for name, text := range map[string]string{
		"split": "c.Split(c.rank % 2, -c.rank).Dup().Barrier()",
		"group": "c = c.Split(c.rank % 2); c.Create(c.group).Create_cart([c.size // 4, 4]).Sub([True, False])",
		"excl":  "g = c.group.Excl([0]); d = c.Create(MPI.Group.Union(g, c.group)); e = c.Create_group(g)",
		"scan":  withWindow + "c.Scan(MPI.IN_PLACE, b); w.Free()",
		"lock":  withWindow + "w.Lock(0); w.Put(b, 0); w.Unlock(0); w.Free()",
		"count": withWindow + "w.Lock_all(); w.Fetch_and_op(b[:1], b[1:], 0); w.Unlock_all(); w.Free()",
		"fence": withWindow + "w.Fence(); w.Put(b, other); w.Fence(); c.Allreduce(MPI.IN_PLACE, b); c.allreduce(1); c.Bcast(b); w.Free()",
		"half":  "c = c.Split(c.rank // (c.size // 2)); " + withWindow + "w.Fence(); w.Put(b, c.rank ^ 1); w.Fence(); w.Free()",
	} {
		bytesPerMessage := func(ranks int) int {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			result := clean(t, execute(t, onWorld(t, ranks, text)))
			runtime.ReadMemStats(&after)
			return int(after.TotalAlloc-before.TotalAlloc) / result.Messages
		}
		if few, many := bytesPerMessage(128), bytesPerMessage(1024); many > few {
			t.Errorf("%s: a message takes %d bytes on 128 ranks, and %d on 1024", name, few, many)
		}
	}
}

func TestARootedVFormIsCheckedWhoeverComesFirst(t *testing.T) {
	for _, call := range []string{"Gatherv(b[:1 + (c.rank == 2)], all, 1)", "Scatterv(all, b[:1 + (c.rank == 2)], 1)"} {
		for _, late := range []string{"1", "2"} {
			text := "all = lab.zeros(3); lab.compute(1e-3 * (c.rank == " + late + ")); c." + call
			wantFinding(t, onWorld(t, 3, text), trace.CollectiveMismatch, 2, "disagree about the count")
		}
	}
}

func TestBufferedSendsGetBackOnlyTheRoomOfMessagesThatHaveGone(t *testing.T) {
	const twoSent = `big = lab.zeros(1 << 15); MPI.Attach_buffer(lab.zeros(2 * (big.nbytes + MPI.BSEND_OVERHEAD), "uint8"))
c.Bsend(big, other); c.Bsend(big, other); c.Recv(big, other); c.Barrier()
c.Bsend(big, other)
`
	clean(t, execute(t, onWorld(t, 2, twoSent+"c.Recv(big, other); c.Recv(big, other)")))
	wantFinding(t, onWorld(t, 2, twoSent+"c.Bsend(big, other)"), trace.BadArgument, 5, "has 0B free")
}

// Forty ranks are enough for the race check to take their alike accesses together.
func TestRacesAmongManyAlikeAccesses(t *testing.T) {
	const tickets = `count, data = lab.zeros(1, "int64"), lab.zeros(c.size)
keys = c.bcast([rdma.register(count).key, rdma.register(data).key])
for lap in range(2):
    rdma.write_word(1, 0, keys[1], 8 * c.rank)
    rdma.fetch_add(1, 0, keys[0]) %s
    if c.rank == 0: rdma.wait(count, (lap + 1) * c.size - %d); lab.compute(1e-3); data.sum()
    c.Barrier()`
	const counted = `count, data = portals.counter(), lab.zeros(c.size); portals.expose(0, data, count)
lab.compute(1e-3 * (c.rank == 7)); portals.put(b[:1], 0, 0, 8 * c.rank)
if c.rank == 0: count.wait(c.size - %d); lab.compute(1); data.sum()`
	const window = "m = lab.zeros(2); w = MPI.Win.Create(m, 8, comm=c); w.Fence()\n"
	const laterOn = "\nif c.rank == 0: lab.compute(1e-3); %s\nw.Fence(); w.Free()"
	for _, one := range []struct {
		text string
		kind trace.FindingKind
	}{
		{fmt.Sprintf(tickets, "", 0), ""},
		{fmt.Sprintf(tickets, "if c.rank != 7 else 0", 1), trace.RDMARace},
		{fmt.Sprintf(counted, 0), ""},
		{fmt.Sprintf(counted, 1), trace.RDMARace},
		{window + "w.Accumulate(b, 0); w.Fence()" + fmt.Sprintf(laterOn, "m[1] = 0"), ""},
		{window + "w.Accumulate(b, 0)" + fmt.Sprintf(laterOn, "m[1]"), trace.RDMARace},
		{window + "w.Accumulate(b, 0)" + fmt.Sprintf(laterOn, "w.Accumulate(b, 0, op=MPI.MAX)"), trace.RDMARace},
		{window + "w.Get(b, 0)" + fmt.Sprintf(laterOn, "m[1]"), ""},
		{window + "w.Get(b, 0)" + fmt.Sprintf(laterOn, "m[1] = 0"), trace.RDMARace},
		{window + "[w.Accumulate(b, to) for to in range(c.size)]" + fmt.Sprintf(laterOn, "b[0] = 1"), trace.BufferInUse},
	} {
		findings := execute(t, onWorld(t, 40, one.text)).Findings
		if one.kind == "" && len(findings) > 0 || one.kind != "" && (len(findings) == 0 || findings[0].Kind != one.kind) {
			t.Errorf("%s\ngives %+v, want %q", one.text, findings, one.kind)
		}
	}
}

func TestAHandleStaysItsOwnKeyOnceItIsNull(t *testing.T) {
	clean(t, execute(t, onWorld(t, 2, `tags = {c.isend(tag, other, tag): tag for tag in range(3)}
comms = {c.Dup(): number for number in range(3)}
for tag in range(3): c.recv(source=other, tag=tag)
MPI.Request.waitall(list(tags))
for comm in comms: comm.Free()
lab.expect([tags[q] for q in tags] + [comms[comm] for comm in comms], [0, 1, 2, 0, 1, 2])
lab.expect({MPI.COMM_NULL: "none"}[c.Split(MPI.UNDEFINED)], "none")`)))
}
