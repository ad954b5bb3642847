package trace

// Origin is some elements of a distributed array: Count in a row from First,
// and the same again Repeats more times, each Stride further on.
type Origin struct{ First, Count, Stride, Repeats int }

// Has reports whether an element is among them.
func (o Origin) Has(element int) bool {
	offset := element - o.First
	if o.Repeats > 0 && offset >= 0 {
		offset -= min(offset/o.Stride, o.Repeats) * o.Stride
	}
	return 0 <= offset && offset < o.Count
}

// AppendOrigin adds a run of elements, as a repeat of the last entry if it is one.
func AppendOrigin(origins []Origin, first, count int) []Origin {
	if len(origins) > 0 {
		last := &origins[len(origins)-1]
		if last.Repeats == 0 {
			last.Stride = first - last.First
		}
		if count == last.Count && last.Stride > 0 && first == last.First+(last.Repeats+1)*last.Stride {
			last.Repeats++
			return origins
		}
	}
	return append(origins, Origin{First: first, Count: count})
}
