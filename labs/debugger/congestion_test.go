package debugger

import (
	"fmt"
	"strings"
	"testing"

	"fabriclab/labs/scenario"
)

// Rank 6 is a hot spot on a line of nodes. Rank 1's message to rank 2 shares only the link 1:x+ with it.
const bystander = `
comm = MPI.COMM_WORLD
goal = {0: 6, 1: 2, 3: 6, 4: 6, 5: 6}
if comm.rank in goal:
    comm.Send(lab.zeros(32768), dest=goal[comm.rank])
MPI.Request.Waitall([comm.Irecv(lab.zeros(32768), source=s) for s in goal if goal[s] == comm.rank])
`

func TestWhyNamesOneRootAtEveryMomentOfAJam(t *testing.T) {
	line := func(settings ...string) scenario.Scenario {
		return scenario.Scenario{Program: saved(t, "bystander.star", bystander), Topology: "mesh:8", Set: settings}
	}
	hotSpot := scenario.Scenario{
		Program: "traffic", Topology: "fattree:4", Set: []string{"switch_buffer=1"},
		Params: []string{"pattern=hotspot", "load=1", "packets=40"},
	}
	for _, c := range []struct {
		scenario.Scenario
		rank         int
		packet, root string
	}{
		{line("switch_buffer=2"), 2, "A packet from rank 1 to rank 2", "rank 6's NIC"},
		{line("switch_buffer=2", "virtual_channels=2"), 2, "A packet from rank 1 to rank 2", "rank 6's NIC"},
		{hotSpot, 13, "A packet from rank 13 to rank 0", "link 0:down"},
	} {
		d := open(t, c.Scenario)
		for ns := 25000; ns < 45000; ns += 313 {
			say(t, d, fmt.Sprintf("goto %dns", ns))
			at := d.Cursor()
			why := at.Recording.Why(at.Step, c.rank)
			waits, told := why.Waits, why.String()
			// At a step of the rank's own, the step's packet comes first, whoever sent it.
			rightPacket := strings.Contains(strings.Join(waits, "\n"), c.packet) || int(why.Causes[0].Rank) == c.rank
			if !rightPacket || !strings.Contains(waits[len(waits)-1], c.root) {
				t.Fatalf("with %v at %d ns, why does not lead from %q to %q:\n%s", c.Set, ns, c.packet, c.root, told)
			}
		}
	}
}
