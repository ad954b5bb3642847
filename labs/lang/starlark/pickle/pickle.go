// Package pickle turns a script's objects into the bytes that travel, and back.
//
// Every value takes one byte for its type. An int or a float adds 8 and a complex
// number 16. Anything with a length adds 4 for it, and then its contents.
package pickle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"

	"go.starlark.net/starlark"

	"fabriclab/fabric"
	"fabriclab/labs/lang/starlark/array"
	"fabriclab/labs/lang/starlark/dialect"
)

// Type is the type of a buffer that holds pickles.
const Type = fabric.Object

const maxNesting = 100

const (
	noneTag = iota
	falseTag
	trueTag
	intTag
	positiveTag // beyond 64 bits
	negativeTag
	floatTag
	complexTag
	stringTag
	bytesTag
	listTag
	tupleTag
	setTag
	dictTag
	arrayTag // plus the element type
)

// Dump returns a value's pickle.
func Dump(meter *dialect.Meter, x starlark.Value) ([]byte, error) {
	w := writer{meter: meter}
	err := w.value(x, 0)
	return w.bytes, err
}

type writer struct {
	meter *dialect.Meter
	bytes []byte
}

func (w *writer) words(tag byte, words ...uint64) {
	w.bytes = append(w.bytes, tag)
	for _, word := range words {
		w.bytes = binary.LittleEndian.AppendUint64(w.bytes, word)
	}
}

func (w *writer) header(tag byte, length int) error {
	if length > math.MaxInt32 {
		return errors.New("the object is too long to send; send a buffer")
	}
	w.bytes = binary.LittleEndian.AppendUint32(append(w.bytes, tag), uint32(length))
	return w.meter.Charge(1)
}

func (w *writer) blob(tag byte, contents []byte) error {
	err := errors.Join(w.header(tag, len(contents)), w.meter.Reserve(len(contents), 1))
	if err == nil {
		w.bytes = append(w.bytes, contents...)
	}
	return err
}

func (w *writer) value(x starlark.Value, depth int) error {
	switch x := x.(type) {
	case starlark.NoneType:
		w.words(noneTag)
	case starlark.Bool:
		w.words(map[starlark.Bool]byte{false: falseTag, true: trueTag}[x])
	case starlark.Int:
		small, fits := x.Int64()
		if !fits {
			return w.blob(map[int]byte{1: positiveTag, -1: negativeTag}[x.Sign()], x.BigInt().Bytes())
		}
		w.words(intTag, uint64(small))
	case starlark.Float:
		w.words(floatTag, math.Float64bits(float64(x)))
	case dialect.Complex:
		w.words(complexTag, math.Float64bits(real(x)), math.Float64bits(imag(x)))
	case starlark.String:
		return w.blob(stringTag, []byte(x))
	case starlark.Bytes:
		return w.blob(bytesTag, []byte(x))
	case *array.Array:
		elements := x.Read()
		return w.blob(arrayTag+byte(elements.Type), elements.Bytes())
	case starlark.Sequence:
		return w.container(x, depth)
	default:
		return fmt.Errorf("a %s cannot be sent: only numbers, strings, buffers, and lists, tuples, sets and dicts of them",
			x.Type())
	}
	return nil
}

// containerTags lists the sequences that do not arrive as a list.
var containerTags = map[string]byte{"tuple": tupleTag, "set": setTag, "dict": dictTag}

func (w *writer) container(x starlark.Sequence, depth int) error {
	if depth == maxNesting {
		return fmt.Errorf("the object holds itself, or is nested more than %d deep, and cannot be sent", maxNesting)
	}
	tag, known := containerTags[x.Type()]
	if !known {
		tag = listTag
	}
	if err := errors.Join(w.header(tag, x.Len()), w.meter.ChargeItems(x.Len())); err != nil {
		return err
	}
	for item := range starlark.Elements(x) {
		err := w.value(item, depth+1)
		if dict, ok := x.(*starlark.Dict); ok && err == nil {
			value, _, _ := dict.Get(item)
			err = w.value(value, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var errMalformed = errors.New("the message is no object")

// Load makes a new value of a pickle.
func Load(meter *dialect.Meter, bytes []byte) (starlark.Value, error) {
	r := reader{meter: meter, bytes: bytes}
	x := r.value(0)
	return x, r.err
}

type reader struct {
	meter *dialect.Meter
	bytes []byte
	err   error
}

// take returns the next few bytes, or zeros once the input has ended.
func (r *reader) take(count int) []byte {
	if count > len(r.bytes) {
		r.bytes, r.err = nil, errMalformed
		return make([]byte, count)
	}
	taken := r.bytes[:count]
	r.bytes = r.bytes[count:]
	return taken
}

func (r *reader) word() uint64 { return binary.LittleEndian.Uint64(r.take(8)) }

func (r *reader) value(depth int) starlark.Value {
	tag := r.take(1)[0]
	switch tag {
	case noneTag:
		return starlark.None
	case falseTag, trueTag:
		return starlark.Bool(tag == trueTag)
	case intTag:
		return starlark.MakeInt64(int64(r.word()))
	case floatTag:
		return starlark.Float(math.Float64frombits(r.word()))
	case complexTag:
		return dialect.Complex(complex(math.Float64frombits(r.word()), math.Float64frombits(r.word())))
	}
	length := int(binary.LittleEndian.Uint32(r.take(4)))
	if length > len(r.bytes) || depth > maxNesting || tag > arrayTag+byte(fabric.Complex128) {
		r.err = errMalformed
		return starlark.None
	}
	switch tag {
	case positiveTag:
		return starlark.MakeBigInt(new(big.Int).SetBytes(r.take(length)))
	case negativeTag:
		magnitude := new(big.Int).SetBytes(r.take(length))
		return starlark.MakeBigInt(magnitude.Neg(magnitude))
	case stringTag:
		return starlark.String(r.take(length))
	case bytesTag:
		return starlark.Bytes(r.take(length))
	case listTag, tupleTag, setTag, dictTag:
		return r.container(tag, length, depth+1)
	}
	t := fabric.Type(tag - arrayTag)
	elements := fabric.NewBuffer(t, length/t.Size())
	elements.Fill(r.take(length))
	return array.Of(r.meter, elements)
}

func (r *reader) container(tag byte, length, depth int) starlark.Value {
	if tag == dictTag {
		length *= 2
	}
	items := make(starlark.Tuple, length)
	r.err = errors.Join(r.err, r.meter.ChargeItems(length))
	for i := 0; i < length && r.err == nil; i++ {
		items[i] = r.value(depth)
	}
	switch {
	case r.err != nil:
		return starlark.None
	case tag == listTag:
		return starlark.NewList(items)
	case tag == setTag:
		set := starlark.NewSet(length)
		r.err = set.InsertAll(items.Iterate())
		return set
	case tag == dictTag:
		dict := starlark.NewDict(length / 2)
		for i := 0; i < length && r.err == nil; i += 2 {
			r.err = dict.SetKey(items[i], items[i+1])
		}
		return dict
	}
	return items
}
