package engine

import (
	"iter"
	"unsafe"
)

// Coroutine runs straight-line code that can pause in simulated time.
type Coroutine struct {
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
	// top is about where the body's stack ended when it last paused. It is only a hint.
	top uintptr
}

// Prefetch starts loading the frames that the body will return through.
func (c *Coroutine) Prefetch() {
	const below, above = 768, 576
	prefetch(c.top-below, below+above)
}

// unwinding is the panic that ends a coroutine from any depth.
type unwinding struct{}

// Start prepares body, which first runs at the next Resume.
func (c *Coroutine) Start(body func()) {
	c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer absorbUnwinding()
		c.yield = yield
		growStack(0)
		body()
	})
}

// growStack makes Go double a new stack now, while there are hardly any frames to move.
//
//go:noinline
func growStack(at int) byte {
	var frame [1280]byte
	return frame[at]
}

func absorbUnwinding() {
	if cause := recover(); cause != nil && cause != (unwinding{}) {
		panic(cause)
	}
}

// Resume runs the body until it pauses or ends.
func (c *Coroutine) Resume() { c.next() }

// Pause returns control to Resume's caller. Only the body may call it.
func (c *Coroutine) Pause() {
	var marker byte
	c.top = uintptr(unsafe.Pointer(&marker))
	if !c.yield(struct{}{}) {
		panic(unwinding{})
	}
}

// Exit ends the body, running its deferred calls. Only the body may call it.
func (c *Coroutine) Exit() { panic(unwinding{}) }

// Stop ends a paused body and frees its stack. It does nothing to any other.
func (c *Coroutine) Stop() {
	if c.stop != nil {
		c.stop()
	}
}
