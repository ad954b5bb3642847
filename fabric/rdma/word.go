package rdma

import (
	"cmp"

	"fabriclab/fabric"
)

// A word is one element of a buffer, or eight bytes of an untyped one. Flags and atomics work on words.
const untypedWord = 8

// WordSize returns the bytes of a word in a buffer of a type.
func WordSize(t fabric.Type) int {
	if t == fabric.Byte {
		return untypedWord
	}
	return t.Size()
}

// Load returns the number in a word, unobserved. A word without bytes holds 0.
func Load(word fabric.Buffer) int64 {
	if word.Bytes() == nil {
		return 0
	}
	switch word.Type {
	case fabric.Float32, fabric.Float64, fabric.Complex64, fabric.Complex128:
		return int64(loadReal(word))
	case fabric.Int8:
		return int64(fabric.Elements[int8](word)[0])
	case fabric.Int16:
		return int64(fabric.Elements[int16](word)[0])
	case fabric.Int32:
		return int64(fabric.Elements[int32](word)[0])
	default:
		var value int64
		for i, b := range word.Bytes() {
			value |= int64(b) << (8 * i)
		}
		return value
	}
}

func loadReal(word fabric.Buffer) float64 {
	if word.Type == fabric.Float32 || word.Type == fabric.Complex64 {
		return float64(fabric.Elements[float32](word)[0])
	}
	return fabric.Elements[float64](word)[0]
}

func isReal(word fabric.Buffer) bool { return word.Type >= fabric.Float32 && word.Bytes() != nil }

// compare orders a word against a value, without dropping a fraction.
func compare(word fabric.Buffer, value int64) int {
	if isReal(word) {
		return cmp.Compare(loadReal(word), float64(value))
	}
	return cmp.Compare(Load(word), value)
}

// Store puts a number in a word, unobserved.
func Store(word fabric.Buffer, value int64) {
	if isReal(word) {
		storeReal(word, float64(value))
		return
	}
	for i := range word.Bytes() {
		word.Bytes()[i] = byte(value >> (8 * i))
	}
}

func storeReal(word fabric.Buffer, value float64) {
	if word.Type == fabric.Float32 || word.Type == fabric.Complex64 {
		fabric.Elements[float32](word)[0] = float32(value)
	} else {
		fabric.Elements[float64](word)[0] = value
	}
}

func add(word fabric.Buffer, amount int64) {
	if isReal(word) {
		storeReal(word, loadReal(word)+float64(amount))
	} else {
		Store(word, Load(word)+amount)
	}
}
