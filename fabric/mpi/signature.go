package mpi

import (
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
)

// Signature is the element types of a datatype in the order in which they are sent. A buffer repeats it as often as needed.
type Signature []Field

// Field is Size bytes of one type.
type Field struct {
	Type fabric.Type
	Size int
}

// fieldsTold bounds the fields that a finding spells out.
const fieldsTold = 8

func (s Signature) String() string {
	if len(s) == 1 {
		return s[0].Type.String()
	}
	var words []string
	for _, field := range s[:min(len(s), fieldsTold)] {
		words = append(words, shape{field.Size, field.Type}.String())
	}
	if len(s) > fieldsTold {
		words = append(words, "...")
	}
	return "{" + strings.Join(words, ", ") + "}"
}

func (s Signature) size() (size int) {
	for _, field := range s {
		size += field.Size
	}
	return size
}

// Agrees compares the first size bytes. Two repeating sequences that agree for the sum of their periods agree for ever.
func (s Signature) Agrees(other Signature, size int) bool {
	size = min(size, s.size()+other.size())
	for i, j, end, otherEnd := 0, 0, s[0].Size, other[0].Size; ; {
		if clash(s[i].Type, other[j].Type) {
			return false
		}
		// A signature of one field has no boundaries worth stopping at.
		if len(s) == 1 {
			end = size
		}
		if len(other) == 1 {
			otherEnd = size
		}
		at := min(end, otherEnd)
		if at >= size {
			return true
		}
		if end == at {
			i = (i + 1) % len(s)
			end += s[i].Size
		}
		if otherEnd == at {
			j = (j + 1) % len(other)
			otherEnd += other[j].Size
		}
	}
}

func clash(a, b fabric.Type) bool { return a != b && a != fabric.Byte && b != fabric.Byte }

// site is the sending or the receiving side of one rank's calls on one line.
type site struct {
	rank      int
	place     *trace.Place
	receiving bool
}

// signaturesKept bounds the signatures of a site. One that has more agrees with anything.
const signaturesKept = 16

// Declare gives the signature of a buffer that the present call sends or receives. A language with datatypes
// declares every buffer. Signatures are kept by line, so that no message has to carry one.
func (c *Comm) Declare(s Signature, receiving bool) {
	l, at := c.library(), site{c.ID, c.Place(), receiving}
	known := l.signatures[at]
	if len(known) > signaturesKept || slices.ContainsFunc(known, func(k Signature) bool { return slices.Equal(k, s) }) {
		return
	}
	if len(known) == signaturesKept {
		s = Signature{{fabric.Byte, 1}}
	}
	l.signatures[at] = append(known, s)
}

// disagreement returns the last of each list, or nils if any of one agrees with any of the other over size bytes.
func disagreement(a, b []Signature, size int) (ofA, ofB Signature) {
	for _, ofA = range a {
		for _, ofB = range b {
			if size == 0 || ofA.Agrees(ofB, size) {
				return nil, nil
			}
		}
	}
	if ofB == nil {
		return nil, nil
	}
	return ofA, ofB
}
