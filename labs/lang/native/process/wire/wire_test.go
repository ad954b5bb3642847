package wire_test

import (
	"bytes"
	"testing"

	"fabriclab/labs/lang/native/process/wire"
)

func encode(t testing.TB, frames ...wire.Frame) []byte {
	var batch wire.Batch
	var encoded bytes.Buffer
	for _, frame := range frames {
		batch.Add(frame.Kind, frame.Bytes, frame.Words...)
	}
	if err := batch.Flush(&encoded); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func FuzzWhatIsReadIsWrittenTheSame(f *testing.F) {
	call := wire.Frame{Kind: wire.Call, Words: make([]int64, 9), Bytes: []byte("Send\x00a.c\x00main\x00")}
	f.Add(encode(f, call, wire.Frame{Kind: wire.Memory, Words: []int64{-1}}))
	f.Add([]byte("\x10\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		frames, err := new(wire.Inbox).Read(bytes.NewReader(data), 1<<16)
		if err != nil {
			return
		}
		if again := encode(t, frames...); !bytes.HasPrefix(data, again) {
			t.Fatalf("%q was read as %q", data, again)
		}
		if _, arguments, err := frames[0].Site(); err == nil && len(arguments) >= len(frames[0].Words) {
			t.Fatal("a call's site was taken for arguments")
		}
	})
}
