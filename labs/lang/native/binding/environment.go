package binding

import (
	"math"

	"fabriclab/engine"
	"fabriclab/engine/trace"
	"fabriclab/fabric/check/poll"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/native/process"
)

func (table functionTable) defineEnvironment() {
	table.define("Init", "int *argc, char ***argv", anytime, (*call).initialize)
	table.define("Init_thread", "int *argc, char ***argv, int required, int *provided", anytime, func(c *call) {
		c.initialize()
		c.threadLevel = min(c.int(), threadSerialized)
		c.give(c.threadLevel)
	})
	table.define("Finalize", "", 0, func(c *call) {
		c.mark()
		c.attributes.Clear(commSelf)
		c.attributes.Clear(commWorld)
		c.process.Forget()
		c.stage, c.finalized = afterFinalize, c.process.Place()
	})
	table.define("Abort", "MPI_Comm comm, int errorcode", anytime, func(c *call) { c.world.Abort(int(c.arguments[1])) })
	table.define("Initialized", "int *flag", local|anytime, func(c *call) { c.give(truth(c.stage != beforeInit)) })
	table.define("Finalized", "int *flag", local|anytime, func(c *call) { c.give(truth(c.stage == afterFinalize)) })
	table.define("Query_thread", "int *provided", local, func(c *call) { c.give(c.threadLevel) })
	table.define("Get_processor_name", "char *name, int *resultlen", local, func(c *call) {
		c.giveText(c.world.ProcessorName())
	})
	table.define("Get_library_version", "char *version, int *resultlen", local|anytime, func(c *call) {
		c.giveText("Fabric Lab")
	})
	table.define("Get_version", "int *version, int *subversion", local|anytime, func(c *call) {
		c.give(version)
		c.give(subversion)
	})
	// That is the answer of a library whose ABI is not the standard's own.
	table.define("Abi_get_version", "int *major, int *minor", local|anytime, func(c *call) {
		c.give(-1)
		c.give(-1)
	})
	table.define("Wtime", "", local|anytime|timer, func(c *call) { c.result = int64(math.Float64bits(c.world.Wtime())) })
	table.define("Wtick", "", local|anytime|timer, func(c *call) {
		c.result = int64(math.Float64bits(engine.Picosecond.Seconds()))
	})
	table.define("clock", "", unlisted|local|anytime, func(c *call) { c.result = int64(poll.ReadClock(c.rank)) })
	table.define("lab_compute", "double seconds", unlisted|anytime, func(c *call) { c.rank.Compute(c.duration()) })
	table.define("sleep", "double seconds", unlisted|anytime, func(c *call) {
		c.rank.Spend(c.duration(), trace.Compute, "sleeping")
	})
	table.defineLoadsAndStores()
	table.define("Alloc_mem", "MPI_Aint size, MPI_Info info, void *baseptr", local, func(c *call) {
		address := c.process.Allocate(c.count())
		c.hints()
		c.allocated[address] = true
		c.give(address)
	})
	table.define("Free_mem", "void *base", local, func(c *call) {
		address := c.take().value
		if address != 0 && !c.allocated[int(address)] {
			c.refuse("give it the pointer that MPI_Alloc_mem stored, once", "is given memory that is not from MPI_Alloc_mem")
		}
		delete(c.allocated, int(address))
		c.process.Release(int(address))
	})
}

func (c *call) mark() { c.rank.Enter(c.function.name, trace.None, trace.None, trace.None) }

func (c *call) initialize() {
	c.mark()
	if c.stage != beforeInit {
		c.refuse("a program initializes MPI once", "comes after MPI_Init%s", process.AtText(c.initialized))
	}
	c.stage, c.initialized, c.objects[commSelf] = running, c.process.Place(), mpi.Self(c.rank)
	c.next += 2
	// Nearly every program asks for these next.
	c.remember("Comm_rank", []int64{commWorld}, c.world.Rank())
	c.remember("Comm_size", []int64{commWorld}, c.world.Size())
}

func (c *call) duration() engine.Time {
	seconds := math.Float64frombits(uint64(c.take().value))
	c.mark()
	if !(seconds >= 0) {
		c.refuse("give a number of seconds, such as 5e-6", "is given %v seconds, but a duration is 0 or more", seconds)
	}
	return engine.Seconds(seconds)
}
