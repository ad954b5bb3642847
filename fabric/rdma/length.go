package rdma

// Len returns the number of entries, at no cost. A benchmark uses it to keep empty polls out of what it times.
func (q *Queue) Len() int { return len(q.entries) }
