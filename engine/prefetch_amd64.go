package engine

// prefetch asks the processor to start loading some memory. It never faults, whatever the address.
func prefetch(from, size uintptr)
