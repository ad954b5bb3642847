package machine

// FM holds the figures of Fast Messages.
type FM struct{}
