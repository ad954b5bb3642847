package mpi

// Done reports, at no cost, whether Wait would not block. A benchmark uses it to keep polls out of what it times.
func (q *Request) Done() bool { return q.done }
