package machine

// Portals holds the figures of triggered operations.
type Portals struct{}
