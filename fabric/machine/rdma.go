package machine

import "fabriclab/engine"

// RDMA holds the figures of remote memory access. The NIC and the network cost what they do for any message.
type RDMA struct {
	Overhead         engine.Time `key:"rdma_overhead" default:"0ns" help:"the CPU's time to build and post an RDMA descriptor; 0 takes send_overhead"`
	PreparedOverhead engine.Time `key:"rdma_prepared_overhead" default:"0ns" help:"the CPU's time to post a prepared descriptor; 0 takes rdma_overhead"`
	QueueDepth       int         `key:"rdma_queue_depth" least:"1" default:"64" help:"the descriptors that may wait for the NIC before posting blocks"`
	Register         engine.Time `key:"rdma_register" default:"0ns" help:"the CPU's time to register a region"`
	RegisterPace     engine.Pace `key:"rdma_register_bandwidth" default:"unlimited" help:"the speed of pinning a region's pages"`
}
