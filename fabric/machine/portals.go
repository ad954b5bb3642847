package machine

import "fabriclab/engine"

// Portals holds the figures of triggered operations.
type Portals struct {
	Overhead  engine.Time `key:"portals_overhead" default:"0ns" help:"the CPU's time to hand the NIC one command; 0 takes send_overhead"`
	Trigger   engine.Time `key:"portals_trigger" default:"0ns" help:"the NIC's time from a counter's change to the start of what it releases"`
	Counters  int         `key:"portals_counters" least:"1" default:"1024" help:"the counters that one NIC holds"`
	Triggered int         `key:"portals_triggered" least:"1" default:"1024" help:"the triggered operations that may wait in one NIC"`
}
