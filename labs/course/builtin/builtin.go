// Package builtin holds the twelve labs. Its folder is an ordinary pack.
package builtin

import "embed"

// Files is the pack without its solutions, which lie one folder deeper than these patterns reach.
//
//go:embed pack.toml */*.toml */*.md */*.star
var Files embed.FS
