package rdma

import (
	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Kind is what an operation does at its target.
type Kind uint8

// The kinds of operation. The last three are atomic.
const (
	Write       Kind = iota // copies Source there
	WriteWord               // stores Value in the word there, and needs no source buffer
	Read                    // copies from there into Result
	FetchAdd                // adds Value to the word there
	CompareSwap             // stores Value in the word there if that holds Expected
	Update                  // runs Apply there, and returns the old bytes if there is a Result
)

var kinds = [...]struct{ call, label string }{
	{"Write", "RDMA write"}, {"Write", "RDMA write"}, {"Read", "RDMA read"},
	{"FetchAdd", "RDMA fetch-and-add"}, {"CompareSwap", "RDMA compare-and-swap"}, {"Update", "RDMA update"},
}

func (k Kind) String() string { return kinds[k].call }

// Descriptor tells the NIC of one operation.
type Descriptor struct {
	Kind   Kind
	Remote Address
	// Layout scatters the operation over several runs of bytes from Remote. With nil there is one.
	Layout          []Extent
	Source, Result  fabric.Buffer
	Value, Expected int64
	// Apply combines an Update's operand into a contiguous copy of its target. With nil it only reads.
	Apply func(operand, target fabric.Buffer)
	// Trailer, if set, goes at the end of a prepared Write.
	Trailer *Trailer
	// Operator names Apply, if it may not meet other named operators unordered.
	Operator string

	// Notify puts ID in the target's Notifications once the bytes are there.
	// Signal puts it in the poster's Completions on local completion.
	Notify, Signal bool
	ID             int64

	// Protocol keeps the operation out of the program's count of messages.
	Protocol bool
	// Epoch checks for races by MPI's rule, which does not order one rank's operations.
	Epoch bool
	// Label names the message in the trace, in place of "RDMA write".
	Label string
	// Landed is called when the operation takes effect, so that a gauge can follow it.
	Landed func(trace.Step)
}

// Trailer is words that follow a write's bytes in the same message. A NIC stores a write in order,
// so a flag among them vouches for all of it. They may lie in another region than those bytes.
type Trailer struct {
	Source fabric.Buffer
	Remote Address
	Layout []Extent

	target fabric.Buffer
}

func (d *Descriptor) fetches() bool {
	return d.Kind >= Read && (d.Kind != Update || d.Result.Size() > 0)
}

// target returns the bytes that a descriptor names.
func (e *Endpoint) target(d *Descriptor, g *Region) fabric.Buffer {
	offset, size := d.Remote.Offset, max(d.Source.Size(), d.Result.Size())
	if d.Kind == WriteWord || d.Kind == FetchAdd || d.Kind == CompareSwap {
		size = WordSize(g.Buffer.Type)
		if offset%size != 0 {
			e.refuse("offsets count bytes, so element i is at i times the element's size",
				"rank %d's %s is at byte %d of %v, but a word there starts at a multiple of %d",
				e.rank.ID, e.rank.Call(), offset, g, size)
		}
	}
	e.checkType(d.Source, g)
	e.checkType(d.Result, g)
	if d.Layout == nil {
		return e.within(g, offset, size)
	}
	pieces := make([]fabric.Segment, len(d.Layout))
	for i, run := range d.Layout {
		pieces[i] = fabric.Segment{Buffer: e.within(g, offset+run.Offset, run.Size), Origin: trace.None}
	}
	return fabric.Join(g.Buffer.Type, pieces)
}

func (e *Endpoint) enter(d *Descriptor) {
	size := max(d.Source.Size(), d.Result.Size())
	if size == 0 {
		size = trace.None
	}
	e.rank.Enter(d.Kind.String(), d.Remote.Rank, trace.None, size)
}

// Post builds a descriptor and hands it to the NIC. It returns without waiting for the operation.
func (e *Endpoint) Post(d Descriptor) Operation {
	e.enter(&d)
	return e.Issue(&d)
}

// Issue is Post within another library's call.
func (e *Endpoint) Issue(d *Descriptor) Operation {
	region := e.region(d.Remote)
	return e.start(d, region, e.target(d, region), e.layer.overhead)
}

// Prepared is a descriptor that the NIC already knows, and so is cheaper to post.
// Its Value and ID may change between posts, and without a Layout its Source may move or shrink.
type Prepared struct {
	Descriptor
	endpoint *Endpoint
	region   *Region
	target   fabric.Buffer
}

// Prepare checks and builds a descriptor once, for any number of posts.
func (e *Endpoint) Prepare(d Descriptor) *Prepared {
	e.rank.Enter("Prepare", d.Remote.Rank, trace.None, trace.None)
	region := e.region(d.Remote)
	target := e.target(&d, region)
	if t := d.Trailer; t != nil {
		t.target = e.target(&Descriptor{Source: t.Source, Remote: t.Remote, Layout: t.Layout}, e.region(t.Remote))
	}
	e.rank.Spend(e.layer.overhead, trace.Overhead, "preparing a descriptor")
	return &Prepared{d, e, region, target}
}

// Post starts the operation, with what its source buffer holds now.
func (p *Prepared) Post() Operation {
	e := p.endpoint
	e.enter(&p.Descriptor)
	if p.Layout == nil {
		p.target = e.target(&p.Descriptor, p.region)
	}
	return e.start(&p.Descriptor, p.region, p.target, e.layer.prepared)
}

func (e *Endpoint) start(d *Descriptor, region *Region, target fabric.Buffer, overhead engine.Time) Operation {
	t := e.newTransfer(d.Remote.Rank, overhead)
	t.Descriptor, t.region, t.target = *d, region, target
	return t.launch()
}

// WriteNotify copies a buffer to an address, and then puts id in the target's Notifications.
// The buffer is in use until the operation completes.
func (e *Endpoint) WriteNotify(source fabric.Buffer, to Address, id int64) Operation {
	return e.Post(Descriptor{Kind: Write, Source: source, Remote: to, Notify: true, ID: id})
}

// FetchAdd adds to a word, waits for the reply, and returns what the word held before.
func (e *Endpoint) FetchAdd(word Address, amount int64) int64 {
	return e.fetch(Descriptor{Kind: FetchAdd, Remote: word, Value: amount})
}

// CompareSwap stores value in a word that holds expected, waits for the reply, and returns what the word held before.
func (e *Endpoint) CompareSwap(word Address, expected, value int64) int64 {
	return e.fetch(Descriptor{Kind: CompareSwap, Remote: word, Expected: expected, Value: value})
}

func (e *Endpoint) fetch(d Descriptor) int64 {
	op := e.Post(d)
	op.Complete()
	return op.connection.fetchedWord
}
