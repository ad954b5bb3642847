package mpi

import "fabriclab/fabric"

// Spin is one poll by another layer, under the same limit and exploration as Test.
// It returns what found does, and what describes a poll that never succeeds.
func Spin(r *fabric.Rank, found func() bool, what fabric.Waiter) bool {
	if r.Fabric.Order != nil {
		r.AwaitQuiet()
	}
	c := World(r)
	c.poll()
	return c.polled(found(), what.Describe)
}
