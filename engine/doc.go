// Package engine is a deterministic discrete-event simulator. It knows no network.
//
// A [Sim] fires each [Handler] at its [Time]. Of two events at one time, the one with the lower [Ticket]
// fires first. Work takes a ticket when it first asks for something and keeps it however long it waits, so
// resources are served first come, first served, and a run never depends on the queue's layout. Work that
// finds its resource busy waits in a [Line], which keeps only the oldest waiter on the queue, and events that
// come due in order ride a [Belt] or a [Convoy]. A [Coroutine] lets straight-line code pause until a handler resumes
// it. A [Pool] and [Prefetch] keep allocation and cache misses off the path of an event.
//
// A broken protocol, such as an event in the past, is a fault of the caller's code, and panics.
package engine
