package machine

// The values of the key routing. Any other is adaptive.
const (
	Minimal = "minimal"
	Valiant = "valiant"
)

// Switches are the figures of the switches that join a topology's links.
type Switches struct {
	Buffer   int    `key:"switch_buffer" zero:"unlimited" least:"1" default:"unlimited" help:"the packets that one virtual channel of a switch's input holds"`
	Channels int    `key:"virtual_channels" zero:"auto" least:"1" most:"64" default:"auto" help:"the queues at each input; auto is what the routing needs to be free of deadlock"`
	Routing  string `key:"routing" default:"minimal" choices:"minimal,valiant,adaptive" help:"the shortest way; by a random node or group; or whichever has the shorter queue"`
	Taper    int    `key:"taper" least:"1" most:"64" default:"1" help:"a fat tree's ratio of links down to links up, at its lowest switches"`
}

// Modelled reports whether the figures ask for switches with buffers and credits, and not for links alone.
func (s Switches) Modelled() bool { return s.Buffer > 0 || s.Detours() }

// Detours reports whether packets may leave the minimal route.
func (s Switches) Detours() bool { return s.Routing != Minimal }
