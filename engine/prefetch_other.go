//go:build !amd64

package engine

func prefetch(_, _ uintptr) {}
