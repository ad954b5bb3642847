package window

import (
	"fmt"
	"slices"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/check/poll"
)

// exposure is the state of MPI's general active target synchronisation: Post, Start, Complete and Wait.
type exposure struct {
	posted           *opening
	origins          []int // of Post
	posts, completes mailbox
	listening        bool
	oversight        fabric.Oversight
}

// mailbox holds the signals of one kind that have come and not been taken, by sender.
type mailbox map[int][]fabric.Clock

// notice is the footprint of a signal for a mailbox, and of a look into it.
type notice struct{ mailbox *mailbox }

// Topic implements fabric.Footprint.
func (notice) Topic() string { return "notices" }

// Rivals implements fabric.Footprint.
func (n notice) Rivals(later fabric.Footprint) bool { return later == n }

func (m *mailbox) put(s *signal) {
	if *m == nil {
		*m = mailbox{}
	}
	from := s.from.Comm.Rank()
	(*m)[from] = append((*m)[from], s.Clock)
	if r := s.to.Comm.Process(); r.Fabric.Order != nil {
		r.Announce(s.from.Comm.ID, s.Clock, notice{m})
	}
	if s.to.listening {
		s.to.Comm.Wake(s.Step)
	}
}

// take blocks until each of some ranks has made a call.
func (w *Window) take(m *mailbox, ranks []int, call string) {
	w.listening = true
	for _, rank := range ranks {
		for len((*m)[rank]) == 0 {
			w.Comm.Block(w.waitForCall(rank, call))
		}
		w.Comm.Observe((*m)[rank][0])
		(*m)[rank] = (*m)[rank][1:]
	}
	w.listening = false
}

func (w *Window) group(ranks []int) []int {
	for _, rank := range ranks {
		w.CheckRank(rank)
	}
	return slices.Clone(ranks)
}

// Post opens this rank's window to some origins.
func (w *Window) Post(origins []int) {
	w.enter("Win_post", trace.None, trace.None)
	w.refuseInside(w.posted)
	w.posted, w.origins = w.open("Wait"), w.group(origins)
	for _, rank := range origins {
		w.tell(rank, "post notice", false, func(s *signal) { s.to.posts.put(s) })
	}
}

// Start opens an epoch on some targets, and blocks until each has called Post.
func (w *Window) Start(targets []int) {
	w.enter("Win_start", trace.None, trace.None)
	w.beginAccess()
	w.started, w.targets = w.open("Complete"), w.group(targets)
	w.take(&w.posts, targets, "Post")
}

// Complete closes the epoch of Start.
func (w *Window) Complete() {
	w.enter("Win_complete", trace.None, trace.None)
	if w.started == nil {
		w.Comm.Refuse("Complete closes Start, and Wait closes Post", "has no Start before it")
	}
	w.confirm()
	for _, rank := range w.targets {
		w.tell(rank, "completion notice", false, func(s *signal) { s.to.completes.put(s) })
	}
	w.started, w.targets = nil, nil
}

// Wait blocks until all the origins of Post have called Complete.
func (w *Window) Wait() {
	w.enterPosted("Win_wait")
	w.closeExposure()
}

// Test is Wait if that would not block, at the cost of one poll.
func (w *Window) Test() bool {
	w.enterPosted("Win_test")
	r := w.Comm.Process()
	done := poll.Once(r, func() bool {
		r.Inspect(func() fabric.Footprint { return notice{&w.completes} })
		return !slices.ContainsFunc(w.origins, w.incomplete) && !w.oversight.Misses(r.Fabric)
	}, (*tester)(w))
	if done {
		w.closeExposure()
	}
	return done
}

func (w *Window) incomplete(origin int) bool { return len(w.completes[origin]) == 0 }

// tester is a window whose rank polls for the end of its exposure epoch.
type tester Window

// Describe implements fabric.Waiter.
func (t *tester) Describe() fabric.Wait {
	w := (*Window)(t)
	return w.waitForCall(w.origins[slices.IndexFunc(w.origins, w.incomplete)], "Complete")
}

func (w *Window) waitForCall(rank int, call string) fabric.Wait {
	peer := w.Comm.WorldRank(rank)
	return fabric.Wait{
		For:  fmt.Sprintf("for rank %d to call %s", peer, call),
		On:   []int{peer},
		Hint: "the groups of Post and Start must mirror each other, and a rank in both calls Post, Start, Complete and Wait in that order",
	}
}

func (w *Window) enterPosted(call string) {
	w.enter(call, trace.None, trace.None)
	if w.posted == nil {
		w.Comm.Refuse("Wait closes Post, and Complete closes Start", "has no Post before it")
	}
}

func (w *Window) closeExposure() {
	w.take(&w.completes, w.origins, "Complete")
	w.posted, w.origins = nil, nil
}
