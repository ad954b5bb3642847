package binding

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fabriclab/algorithms/program"
	"fabriclab/fabric"
	"fabriclab/fabric/fabrictest"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/native/process"
	"fabriclab/labs/lang/native/process/wire"
)

// fakeProcess stands in for a process. It speaks the protocol, and makes calls with arguments of the right kind and
// any value.
type fakeProcess struct {
	bytes.Buffer
	script []byte // a byte for each call
	random *rand.Rand
	owner  *session
}

func pick[T any](p *fakeProcess, values ...T) T { return values[p.random.IntN(len(values))] }

func (p *fakeProcess) number() int64 {
	if p.random.IntN(12) == 0 {
		return pick[int64](p, -1, 7, math.MaxInt32, math.MinInt32, 1<<20, mpi.Undefined, mpi.AnySource, mpi.AnyTag,
			mpi.ProcNull)
	}
	return p.random.Int64N(3)
}

func (p *fakeProcess) handle(k kind) int64 {
	handles := []int64{k.null()}
	if k == commKind {
		handles = append(handles, commWorld, commWorld, commSelf)
	}
	for _, n := range predefined() {
		if n.kind == k && p.random.IntN(4) == 0 {
			handles = append(handles, n.handle)
		}
	}
	for number := 1; number <= p.owner.made; number++ {
		if p.owner.objects[k.handle(number)] != nil {
			handles = append(handles, k.handle(number), k.handle(number), k.handle(number), k.handle(number))
		}
	}
	return handles[max(p.random.IntN(len(handles)), min(len(handles)-1, p.random.IntN(9)))]
}

func (p *fakeProcess) argument(parameter string) int64 {
	switch {
	case strings.HasSuffix(parameter, "started"):
		return requestKind.handle(1 + p.random.IntN(16))
	case strings.ContainsAny(parameter, "*["):
		return pick[int64](p, inPlace, 0, 1<<20, 1<<20+8, 2<<20, 3<<20, 4<<20, 5<<20, 6<<20, 7<<20, 8<<20, 9<<20)
	}
	for k, name := range kindNames {
		if strings.Contains(parameter, "MPI_"+name+" ") {
			return p.handle(k)
		}
	}
	return p.number()
}

// memory holds small ints, or handles of one kind.
func (p *fakeProcess) memory(size int) []byte {
	k, data := pick(p, 0, 0, requestKind, datatypeKind, commKind, winKind), make([]byte, size+wordSize)
	for at := 0; at < min(size, 256); at += wordSize {
		word := p.number()<<32 | p.number()&math.MaxUint32
		if k != 0 {
			word = p.handle(k)<<32 | p.handle(k)&math.MaxUint32
		}
		byteOrder.PutUint64(data[at:], uint64(word))
	}
	return data[:size]
}

func (p *fakeProcess) Write(data []byte) (int, error) {
	frames, err := new(wire.Inbox).Read(bytes.NewReader(data), math.MaxInt)
	if err != nil {
		panic(err)
	}
	var reply wire.Batch
	switch last, size := frames[len(frames)-1], int64(0); {
	case last.Kind == wire.Read:
		for i := 1; i < len(last.Words); i += 2 {
			size += last.Words[i]
		}
		reply.Add(wire.Answer, p.memory(int(size)))
	case last.Kind == wire.Apply:
		reply.Add(wire.Answer, last.Bytes[len(last.Bytes)/2:])
	case last.Kind == wire.Compare:
		reply.Add(wire.Answer, p.memory(pick(p, 0, 0, 0, 9, 16)))
	case last.Kind == wire.Allocate:
		reply.Add(wire.Answer, byteOrder.AppendUint64(nil, 1<<30))
	case len(p.script) == 0:
		reply.Add(wire.Ending, nil, int64(wire.BadAddress), 0)
	default:
		f := functions()["Init"]
		if p.owner.stage != beforeInit {
			f, p.script = everyFunction[int(p.script[0])%len(everyFunction)], p.script[1:]
		}
		words := []int64{0, 0, 1, 0, 0, -1, 0, -1, p.random.Int64N(2), 0}
		for _, parameter := range strings.Split(f.parameters, ",")[:len(f.names)] {
			words = append(words, p.argument(parameter))
		}
		reply.Add(wire.Call, []byte(f.symbol+"\x00fakeProcess.c\x00main\x00"), words...)
	}
	return len(data), reply.Flush(&p.Buffer)
}

var everyFunction []*function

// A fakeProcess never exits properly, so every run must end in a finding, and none in a panic or a hang.
func FuzzAnyCallsEndInAFinding(f *testing.F) {
	// With made-up names, these would reach the host's files.
	everyFunction = slices.DeleteFunc(listed(),
		func(f *function) bool {
			return f.name == "File_open" || f.name == "File_delete" || f.traits&missing != 0
		})
	for i := range 4 * len(everyFunction) {
		f.Add([]byte{byte(i % len(everyFunction)), byte(i * 7), byte(i * 13)}, uint64(i))
	}
	f.Add([]byte{}, uint64(0))
	m := fabrictest.Machine(f, "infiniband")
	f.Fuzz(func(t *testing.T, script []byte, seed uint64) {
		run := fabrictest.Run(t, m, 2, fabric.Options{}, func(r *fabric.Rank) {
			setup := &program.Setup{Fabric: r.Fabric, MaxMemory: 1 << 22, MaxSteps: 1e6, MaxCPU: 1}
			fake := &fakeProcess{script: script, random: rand.New(rand.NewPCG(seed, seed%2*uint64(r.ID)))}
			process.Connect(setup, r, fake, func(p *process.Session) process.Binding {
				fake.owner = New(p).(*session)
				return fake.owner
			}).Run()
		})
		if len(run.Findings()) == 0 {
			t.Fatal("no finding")
		}
	})
}
