package machine

import "fabriclab/engine"

// FM holds the figures of Fast Messages. The LANai and the link are the machine's own NIC and network.
type FM struct {
	SendOverhead    engine.Time `key:"fm_send_overhead" default:"0ns" help:"FM: the processor's time to make a packet; 0 takes send_overhead"`
	ReceiveOverhead engine.Time `key:"fm_receive_overhead" default:"0ns" help:"FM: the processor's time to extract a packet; 0 takes receive_overhead"`
	PIOBandwidth    engine.Pace `key:"fm_pio_bandwidth" default:"unlimited" help:"FM: the speed of the processor's writes over the I/O bus"`
	DMABandwidth    engine.Pace `key:"fm_dma_bandwidth" default:"unlimited" help:"FM: the speed of DMA over the I/O bus into the host queue"`
	DMAStartup      engine.Time `key:"fm_dma_startup" default:"0ns" help:"FM: the bus's time to start one DMA"`

	PacketSize int `key:"fm_packet_size" unit:"B" default:"0B" help:"FM: the data in one packet; 0 takes packet_size, or on the ideal network a whole message"`
	Credits    int `key:"fm_credits" least:"1" default:"32" help:"FM: the packets that one sender may have in a receiver's host queue"`
	SendQueue  int `key:"fm_send_queue" least:"1" default:"8" help:"FM: the packets that the LANai's send queue holds"`

	ProcessorPercent int `key:"fm_processor_percent" least:"1" default:"100" help:"FM: the processor's speed; 200 halves its overheads"`
	CopyPercent      int `key:"fm_copy_percent" least:"1" default:"100" help:"FM: the speed of copies in memory; 200 halves their time"`
	BusPercent       int `key:"fm_bus_percent" least:"1" default:"100" help:"FM: the I/O bus's speed; 200 halves the time of programmed I/O and DMA"`
}
