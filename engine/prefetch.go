package engine

import "unsafe"

// Prefetch starts loading a value that will soon be used. With thousands of
// ranks, most of an event's time is spent waiting for memory.
func Prefetch[T any](value *T) { prefetch(uintptr(unsafe.Pointer(value)), unsafe.Sizeof(*value)) }

// Prefetcher is a Handler that can start loading what it needs, a few events before it fires.
type Prefetcher interface{ Prefetch() }
