package engine

import "unsafe"

// Prefetch starts loading a value that will soon be used. With thousands of
// ranks, most of an event's time is spent waiting for memory.
func Prefetch[T any](value *T) { prefetch(uintptr(unsafe.Pointer(value)), unsafe.Sizeof(*value)) }

// PrefetchBytes is Prefetch for the start of a slice. Further on, the processor sees the pattern by itself.
func PrefetchBytes(bytes []byte) {
	const start = 2048
	if len(bytes) > 0 {
		prefetch(uintptr(unsafe.Pointer(&bytes[0])), uintptr(min(len(bytes), start)))
	}
}

// Prefetcher is a Handler that can start loading what it needs, a few events before it fires.
type Prefetcher interface{ Prefetch() }
