package machine

// RDMA holds the figures of remote memory access.
type RDMA struct{}
