package datatype

// Share is how one dimension of an array is dealt out: in blocks of a length, to each of some processes in turn.
type Share struct {
	Size, Length       int
	Processes, Process int
}

// Darray returns one process's part of a distributed array, whose dimensions are given fastest first.
func (t *Type) Darray(shares []Share) (*Type, error) {
	for _, s := range shares {
		if !t.fitsTimes(s.Size) {
			return nil, ErrTooLarge
		}
		first, stride := s.Process*s.Length, s.Processes*s.Length
		row, err := Compose(max(s.Size-first+stride-1, 0)/stride, func(i int) Block {
			start := first + i*stride
			return Block{start * t.Extent, min(s.Length, s.Size-start), t}
		})
		if err != nil {
			return nil, err
		}
		t = row.Resized(0, s.Size*t.Extent)
	}
	return t, nil
}
