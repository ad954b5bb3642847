package sandbox

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// wallAllowance is how many times its CPU limit a worker may take on the clock.
const wallAllowance = 30

// restrict has the kernel enforce the limits, which also stops one huge allocation.
// It bounds writable memory, since the interpreter reserves 4 GB of address space that it never uses.
func restrict(limits Limits) error {
	statm, err := os.ReadFile("/proc/self/statm")
	var skip, pages uint64
	if err == nil {
		_, err = fmt.Sscan(string(statm), &skip, &skip, &skip, &skip, &skip, &pages)
	}
	return errors.Join(err,
		lower(syscall.RLIMIT_CPU, uint64(limits.Seconds)),
		lower(syscall.RLIMIT_DATA, pages*uint64(os.Getpagesize())+2*uint64(limits.Memory)))
}

func lower(resource int, to uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return err
	}
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: min(limit.Cur, to), Max: min(limit.Max, to)})
}
