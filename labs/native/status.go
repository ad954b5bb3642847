package native

import (
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/native/datatype"
)

// status is an MPI_Status: source, tag, error, whether it was cancelled, and two words of size.
type status [6]int32

func encode(s mpi.Status, cancelled bool) status {
	return status{int32(s.Source), int32(s.Tag), 0, int32(truth(cancelled)), int32(s.Size), int32(s.Size >> 32)}
}

func (c *call) giveStatuses(statuses ...status) {
	if a := c.take(); a.value != 0 {
		bytes := fabric.Wrap(fabric.Byte, statuses).Bytes()
		if room := c.declaredOf(a).Room; room >= 0 && int64(len(bytes)) > room {
			c.refuse("give an array with an MPI_Status for each request, or MPI_STATUSES_IGNORE",
				"stores %d statuses in a variable that has room for %d", len(statuses), int(room)*len(statuses)/len(bytes))
		}
		c.write([]datatype.Run{{At: c.pointerOf(a), Size: len(bytes)}}, bytes)
	}
}

func init() {
	const parameters, attach = "const MPI_Status *status, MPI_Datatype datatype, ", "attach(status, 1, sizeof *status)"
	define("Get_count", parameters+"int *count", local, func(c *call) { c.give(c.countIn(false)) }).attach = attach
	define("Get_elements", parameters+"int *count", local, func(c *call) { c.give(c.countIn(true)) }).attach = attach
	define("Get_elements_x", parameters+"MPI_Count *count", local, func(c *call) { c.giveWord(c.countIn(true)) }).attach = attach
	define("Test_cancelled", "const MPI_Status *status, int *flag", local, func(c *call) { c.give(c.ints(4)[3]) }).attach = attach
}

// countIn takes a status and a datatype, and counts the items of that type, or else their elements.
func (c *call) countIn(elements bool) int {
	size, t := c.array(c.take(), 3, wordSize)[2], c.datatype()
	if elements {
		size *= t.Elements
	}
	switch {
	case t.Size == 0:
		return 0
	case size%t.Size != 0:
		return undefined
	}
	return size / t.Size
}
