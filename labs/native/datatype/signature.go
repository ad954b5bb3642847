package datatype

import (
	"slices"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
)

// maxFields bounds a signature. A type that needs more counts as untyped bytes.
const maxFields = 1024

var untyped = mpi.Signature{{Type: fabric.Byte, Size: 1}}

// signatureOf returns the signature of n blocks. Blocks that all repeat one signature have just that.
func signatureOf(n int, block func(int) Block) mpi.Signature {
	common, alike := mpi.Signature(nil), true
	for i := range n {
		if b := block(i); b.Count > 0 && b.Type.Size > 0 {
			alike = alike && (common == nil || slices.Equal(common, b.Type.Signature))
			common = b.Type.Signature
		}
	}
	if common == nil {
		return untyped
	}
	if alike {
		return common
	}
	var fields mpi.Signature
	for i := range n {
		b := block(i)
		for j, left := 0, b.Count*b.Type.Size; left > 0; j++ {
			field := b.Type.Signature[j%len(b.Type.Signature)]
			if len(b.Type.Signature) == 1 {
				field.Size = left
			}
			if last := len(fields) - 1; last >= 0 && fields[last].Type == field.Type {
				fields[last].Size += field.Size
			} else if fields = append(fields, field); len(fields) > maxFields {
				return untyped
			}
			left -= field.Size
		}
	}
	return fields
}
