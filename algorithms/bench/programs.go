// Package bench holds the microbenchmarks.
package bench

import (
	"fmt"

	"fabriclab/algorithms/channel"
	"fabriclab/algorithms/program"
	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Programs lists the microbenchmarks.
func Programs() []*program.Program {
	return []*program.Program{{
		Name: "pingpong", Summary: "two ranks bounce one message back and forth", Ranks: 2, Prepare: preparePingPong,
		Params: append([]program.Param{
			{Name: "size", Kind: program.Size, Default: "8", Help: "bytes in the message"},
			program.Iterations("1", "round trips"),
			{Name: "peer", Kind: program.Count, Default: "1", Least: 1, Help: "the rank that answers rank 0"},
		}, channel.Params...),
	}}
}

func preparePingPong(s *program.Setup) (*program.Instance, error) {
	size, iterations, peer := s.Params.Int("size"), s.Params.Int("iterations"), s.Params.Int("peer")
	if peer >= s.Size() {
		return nil, fmt.Errorf("pingpong between ranks 0 and %d needs at least %d ranks", peer, peer+1)
	}
	if err := s.Reserve(1, (4*size+s.Size()-1)/s.Size()); err != nil {
		return nil, err
	}
	out, back := s.Alloc(fabric.Byte, size), s.Alloc(fabric.Byte, size)
	for i := range out.Bytes() {
		out.Bytes()[i] = byte(i%251 + 1)
	}
	return &program.Instance{
		Main: func(r *fabric.Rank) {
			switch r.ID {
			case 0:
				ping(r, channel.Open(r), peer, out, back, iterations)
			case peer:
				pong(r, channel.Open(r), 0, s.Alloc(fabric.Byte, size), iterations)
			}
		},
		Verify: func() *trace.Finding {
			for i, want := range out.Bytes() {
				if got := back.Bytes()[i]; got != want {
					return program.WrongResult(0, i, got, want)
				}
			}
			return nil
		},
	}, nil
}
