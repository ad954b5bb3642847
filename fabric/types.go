package fabric

// Type is the type of a buffer's elements.
type Type uint8

// The element types. Byte is untyped data, and agrees with any type.
const (
	Byte Type = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Complex64
	Complex128
	Object // a script's value, serialised
	TypeCount
)

var types = [TypeCount]struct {
	name string
	size int
}{
	{"byte", 1}, {"bool", 1}, {"int8", 1}, {"int16", 2}, {"int32", 4}, {"int64", 8},
	{"uint8", 1}, {"uint16", 2}, {"uint32", 4}, {"uint64", 8},
	{"float32", 4}, {"float64", 8}, {"complex64", 8}, {"complex128", 16}, {"object", 1},
}

// Size returns the bytes of one element.
func (t Type) Size() int { return types[t].size }

// String returns NumPy's name for the type.
func (t Type) String() string { return types[t].name }
