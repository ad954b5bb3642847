//go:build !linux

package native

// nearby does nothing where a process cannot be given a processor.
type nearby struct{}

func (nearby) turn(_ int, send, receive func()) {
	send()
	receive()
}
