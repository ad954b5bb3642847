package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fabriclab/engine/trace"
	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/labs/lang/native/variables"
)

// A watched run shows each call with its arguments. Of what they point to it shows only what the call has read,
// since reading more might end the rank.

// deliveriesShown bounds the received buffers that one call shows.
const deliveriesShown = 4

// Describe implements process.Binding.
func (s *session) Describe() (call string, received []trace.Variable) {
	c := s.watched
	var shown []string
	for i, declaration := range parameterList(c.function.parameters) {
		a := argument{c.arguments[i], i}
		if text := c.argumentText(a, declaration); text != "" {
			shown = append(shown, c.nameOf(a)+"="+text)
		}
	}
	received, s.deliveries = s.deliveries, nil
	return c.function.name + "(" + strings.Join(shown, ", ") + ")", received
}

var specialValues = map[meaning]map[int64]string{
	peerRank:   {mpi.AnySource: "MPI_ANY_SOURCE", mpi.ProcNull: "MPI_PROC_NULL"},
	messageTag: {mpi.AnyTag: "MPI_ANY_TAG"},
}

// argumentText is empty for what tells nothing: a result's address, or a handle that has no name.
func (c *call) argumentText(a argument, declaration string) string {
	typeName := strings.Fields(strings.Replace(declaration, "const ", "", 1))[0]
	isNumber := slices.Contains([]string{"int", "MPI_Aint", "MPI_Count", "MPI_Offset"}, typeName)
	switch {
	case strings.HasSuffix(c.nameOf(a), "buf") && a.value == inPlace:
		return "MPI_IN_PLACE"
	case typeName == "void":
		return c.bufferText(a)
	case strings.ContainsAny(declaration, "*["):
		if values := c.arrays[a.index]; isNumber && values != nil {
			return firstElements(fabric.Wrap(fabric.Int64, values), whole)
		}
	case isNumber:
		return cmp.Or(specialValues[c.function.meanings[a.index]][a.value], fmt.Sprint(a.value))
	case strings.HasPrefix(typeName, "MPI_"):
		return c.handleText(a.value)
	}
	return ""
}

func (s *session) handleText(handle int64) string {
	if i := slices.IndexFunc(predefined(), func(n named) bool { return n.handle == handle }); i >= 0 {
		return "MPI_" + predefined()[i].name
	}
	switch object := s.objects[handle].(type) {
	case *mpi.Comm:
		if handle == commWorld {
			return "MPI_COMM_WORLD"
		}
		return fmt.Sprintf("<rank %d of %d>", object.Rank(), object.Size())
	case *typeObject:
		return fmt.Sprintf("<%d bytes in an extent of %d>", object.Size, object.Extent)
	case *opObject:
		return "<your operator>"
	}
	return ""
}

// bufferText gives the first elements of what the call has read, or else the room that it has to receive in.
func (c *call) bufferText(a argument) string {
	passed := func(u *use) bool { return u.index == a.index }
	if i := slices.IndexFunc(c.loaded, passed); i >= 0 {
		return firstElements(c.typed(c.loaded[i]), whole)
	}
	if i := slices.IndexFunc(c.uses, passed); i >= 0 {
		return fmt.Sprintf("<room for %d>", c.typed(c.uses[i]).Len())
	}
	return ""
}

// typed returns a use's data. One that is made of blocks holds plain bytes, and takes the type that follows it.
func (c *call) typed(u *use) fabric.Buffer {
	if u.item != nil || !slices.Contains(c.uses, u) {
		return u.data
	}
	for i := u.index; i < len(c.arguments); i++ {
		object, made := c.objects[c.arguments[i]]
		if !made {
			object = predefinedObjects()[c.arguments[i]]
		}
		if t, isType := object.(*typeObject); isType && strings.HasSuffix(c.function.names[i], "type") {
			return t.Describe(u.data)
		}
	}
	return u.data
}

// noteDelivery keeps the first elements that a buffer has received, for the rank's next call to show.
func (c *call) noteDelivery(u *use, limit int) {
	if c.watched != nil && len(c.deliveries) < deliveriesShown {
		name := "received in " + c.function.name
		c.deliveries = append(c.deliveries, trace.Variable{Name: name, Value: firstElements(c.typed(u), limit)})
	}
}

// firstElements writes the start of a buffer, of which so many bytes count.
func firstElements(b fabric.Buffer, limit int) string {
	return variables.List(b.Type, b.Bytes(), min(b.Size(), limit)/b.Type.Size())
}
