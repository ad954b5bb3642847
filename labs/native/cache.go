package native

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// cacheLife is how long a compiled program is kept after its last use.
const cacheLife = 14 * 24 * time.Hour

// cache is a folder of finished entries, each named by the hash of what made it.
type cache string

func openCache() (cache, error) {
	if base, err := os.UserCacheDir(); err == nil {
		if folder := filepath.Join(base, "fabriclab", "native"); os.MkdirAll(folder, 0o700) == nil {
			return cache(folder), nil
		}
	}
	// Graders and containers often have no home.
	folder := filepath.Join(os.TempDir(), fmt.Sprint("fabriclab-native-", os.Getuid()))
	err := os.MkdirAll(folder, 0o700)
	if info, missing := os.Lstat(folder); missing != nil || !private(info) {
		return "", fmt.Errorf("there is no folder for compiled programs; set XDG_CACHE_HOME or HOME to one: %w", cmp.Or(err, os.ErrPermission))
	}
	return cache(folder), nil
}

// entry returns the folder for a key, which fill makes if it is new. Others see it whole or not at all.
func (c cache) entry(key string, fill func(folder string) error) (string, error) {
	folder, now := filepath.Join(string(c), fmt.Sprintf("%.16x", sha256.Sum256([]byte(key)))), time.Now()
	if os.Chtimes(folder, now, now) == nil {
		return folder, nil
	}
	c.prune(now.Add(-cacheLife))
	draft, err := os.MkdirTemp(string(c), "draft-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }() // What stays is pruned later.
	if err := fill(draft); err != nil {
		return "", err
	}
	if err := os.Rename(draft, folder); err != nil && stamp(folder) == "" {
		return "", err
	}
	return folder, nil
}

func (c cache) prune(before time.Time) {
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.RemoveAll(filepath.Join(string(c), entry.Name())) // The next compilation tries again.
		}
	}
}
