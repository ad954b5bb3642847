package native

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"fabriclab/fabric"
	"fabriclab/fabric/mpi"
	"fabriclab/fabric/window"
	"fabriclab/labs/native/datatype"
)

// kind is the top of a handle, whose middle is a number and whose last byte may be a datatype's size.
// Number 0 is the null handle.
type kind int64

const (
	commKind kind = (iota + 0x4c1) << 48
	datatypeKind
	errhandlerKind
	groupKind
	infoKind
	opKind
	requestKind
	winKind
)

var kindNames = map[kind]string{
	commKind: "Comm", datatypeKind: "Datatype", errhandlerKind: "Errhandler", groupKind: "Group",
	infoKind: "Info", opKind: "Op", requestKind: "Request", winKind: "Win",
}

func (k kind) handle(number int) int64 { return int64(k) + int64(number)<<8 }
func (k kind) null() int64             { return int64(k) }

// firstMade is the number of the first handle that is not predefined.
const firstMade = 256

var commWorld, commSelf, groupEmpty = commKind.handle(1), commKind.handle(2), groupKind.handle(1)

// The values that calls are given or give.
const (
	inPlace = 1
	// undefined is as in other libraries, since programs print it, and arithmetic on a rank does not reach it.
	undefined                           = -32766
	threadSerialized                    = 2
	orderC, orderFortran                = 0, 1
	lockExclusive, lockShared           = 1, 2
	topologyCart, splitShared           = 1, 0
	keyTagUB, keyHost, keyIO, keyGlobal = 1, 2, 3, 4
	keyBase, keySize, keyUnit, keyModel = 5, 6, 7, 8
	keyInvalid                          = -1
	modelUnified                        = 1
	version, subversion                 = 3, 1
	maxName                             = 256
)

var integers = map[string]int{
	"VERSION": version, "SUBVERSION": subversion, "SUCCESS": 0, "BSEND_OVERHEAD": 128,
	"ANY_SOURCE": mpi.AnySource, "ANY_TAG": mpi.AnyTag, "PROC_NULL": mpi.ProcNull, "UNDEFINED": undefined,
	"MAX_PROCESSOR_NAME": maxName, "MAX_ERROR_STRING": maxName, "MAX_OBJECT_NAME": maxName, "MAX_LIBRARY_VERSION_STRING": maxName,
	"MAX_INFO_KEY": maxName, "MAX_INFO_VAL": maxName,
	"THREAD_SINGLE": 0, "THREAD_FUNNELED": 1, "THREAD_SERIALIZED": threadSerialized, "THREAD_MULTIPLE": 3,
	"IDENT": int(mpi.Identical), "CONGRUENT": int(mpi.Congruent), "SIMILAR": int(mpi.Similar), "UNEQUAL": int(mpi.Unequal),
	"ORDER_C": orderC, "ORDER_FORTRAN": orderFortran, "LOCK_EXCLUSIVE": lockExclusive, "LOCK_SHARED": lockShared,
	"CART": topologyCart, "GRAPH": 2, "DIST_GRAPH": 3, "COMM_TYPE_SHARED": splitShared,
	"MODE_NOCHECK": window.NoCheck, "MODE_NOPRECEDE": window.NoPrecede, "MODE_NOPUT": window.NoPut,
	"MODE_NOSTORE": window.NoStore, "MODE_NOSUCCEED": window.NoSucceed,
	"KEYVAL_INVALID": keyInvalid, "TAG_UB": keyTagUB, "HOST": keyHost, "IO": keyIO, "WTIME_IS_GLOBAL": keyGlobal, "UNIVERSE_SIZE": 9, "APPNUM": 10,
	"WIN_BASE": keyBase, "WIN_SIZE": keySize, "WIN_DISP_UNIT": keyUnit, "WIN_MODEL": keyModel, "WIN_UNIFIED": modelUnified, "WIN_SEPARATE": 2,
}

// errorClasses count from 1. No call returns one, since a mistake is a finding, but programs name them.
var errorClasses = strings.Fields(`BUFFER COUNT TYPE TAG COMM RANK REQUEST ROOT GROUP OP TOPOLOGY DIMS ARG UNKNOWN TRUNCATE
	OTHER INTERN IN_STATUS PENDING NO_MEM WIN RMA_SYNC LASTCODE`)

// typeObject is what a datatype's handle names.
type typeObject struct {
	*datatype.Type
	name      string
	committed bool
	makeup
	// pair is the value and the index of a type for MAXLOC.
	pair [2]fabric.Type
}

// makeup is what a datatype passes on to those that are made from it.
type makeup struct {
	// base is the one predefined type that it is made of, if there is one. A predefined type is its own.
	base *typeObject
	// addressed says that it has displacements in bytes, which may reach from one variable into others.
	addressed bool
}

// opObject is a predefined operator, or with a function the program's own.
type opObject struct {
	op       *mpi.Op
	locating func(value, index fabric.Type) *mpi.Op
	function int64
}

type errhandler struct{}

// named is a predefined handle with its object.
type named struct {
	name   string
	kind   kind
	handle int64
	object any
}

// predefined lists the handles that every rank has, apart from its communicators.
var predefined = sync.OnceValue(func() []named {
	all := []named{{"GROUP_EMPTY", groupKind, groupEmpty, mpi.Group{}}}
	add := func(name string, k kind, size int, object any) {
		all = append(all, named{name, k, k.handle(len(all)+1) + int64(size), object})
	}
	add("ERRORS_ARE_FATAL", errhandlerKind, 0, errhandler{})
	add("ERRORS_RETURN", errhandlerKind, 0, errhandler{})
	add("INFO_ENV", infoKind, 0, info(nil))
	for _, op := range []*mpi.Op{mpi.Sum, mpi.Prod, mpi.Max, mpi.Min, mpi.LAnd, mpi.LOr, mpi.LXor, mpi.BAnd, mpi.BOr, mpi.BXor, mpi.Replace, mpi.NoOp} {
		add(op.Name, opKind, 0, &opObject{op: op})
	}
	add("MAXLOC", opKind, 0, &opObject{op: &mpi.Op{Name: "MAXLOC", Commutative: true}, locating: mpi.MaxLoc})
	add("MINLOC", opKind, 0, &opObject{op: &mpi.Op{Name: "MINLOC", Commutative: true}, locating: mpi.MinLoc})
	for _, t := range predefinedTypes() {
		size := 0
		if t.Size == t.Extent {
			size = t.Size
		}
		add(strings.TrimPrefix(t.name, "MPI_"), datatypeKind, size, t)
	}
	return all
})

var predefinedObjects = sync.OnceValue(func() map[int64]any {
	objects := map[int64]any{}
	for _, n := range predefined() {
		objects[n.handle] = n.object
	}
	return objects
})

const longDouble = "MPI_LONG_DOUBLE"

func predefinedTypes() []*typeObject {
	var all []*typeObject
	add := func(name string, t *datatype.Type, pair [2]fabric.Type) {
		object := &typeObject{Type: t, name: "MPI_" + name, committed: true, pair: pair}
		object.base, all = object, append(all, object)
	}
	basic := func(element fabric.Type) *datatype.Type { return datatype.Basic(element, element.Size()) }
	for element, names := range [...]string{
		fabric.Byte: "BYTE PACKED", fabric.Bool: "C_BOOL CXX_BOOL",
		fabric.Int8: "CHAR SIGNED_CHAR INT8_T CHARACTER", fabric.Uint8: "UNSIGNED_CHAR UINT8_T",
		fabric.Int16: "SHORT INT16_T", fabric.Uint16: "UNSIGNED_SHORT UINT16_T",
		fabric.Int32: "INT INT32_T WCHAR INTEGER", fabric.Uint32: "UNSIGNED UINT32_T",
		fabric.Int64: "LONG LONG_LONG LONG_LONG_INT INT64_T AINT COUNT OFFSET", fabric.Uint64: "UNSIGNED_LONG UNSIGNED_LONG_LONG UINT64_T",
		fabric.Float32: "FLOAT REAL", fabric.Float64: "DOUBLE DOUBLE_PRECISION REAL8",
		fabric.Complex64: "C_COMPLEX C_FLOAT_COMPLEX CXX_FLOAT_COMPLEX COMPLEX", fabric.Complex128: "C_DOUBLE_COMPLEX CXX_DOUBLE_COMPLEX DOUBLE_COMPLEX",
	} {
		for name := range strings.FieldsSeq(names) {
			add(name, basic(fabric.Type(element)), [2]fabric.Type{})
		}
	}
	addPair := func(name string, value *datatype.Type) {
		index := basic(fabric.Int32)
		blocks := [...]datatype.Block{{Count: 1, Type: value}, {At: max(value.Size, index.Size), Count: 1, Type: index}}
		pair, _ := datatype.Compose(len(blocks), func(i int) datatype.Block { return blocks[i] }, true) // Two elements are never too many.
		add(name, pair, [2]fabric.Type{value.Element, index.Element})
	}
	wide := datatype.Basic(fabric.Byte, longDoubleSize())
	add("LONG_DOUBLE", wide, [2]fabric.Type{})
	addPair("LONG_DOUBLE_INT", wide)
	for value, name := range [...]string{fabric.Int16: "SHORT_INT", fabric.Int32: "2INT", fabric.Int64: "LONG_INT", fabric.Float32: "FLOAT_INT", fabric.Float64: "DOUBLE_INT"} {
		if name != "" {
			addPair(name, basic(fabric.Type(value)))
		}
	}
	return all
}

// constants returns their definitions in C.
func constants() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(integers)) {
		fmt.Fprintf(&text, "#define MPI_%s (%d)\n", name, integers[name])
	}
	for i, class := range errorClasses {
		fmt.Fprintf(&text, "#define MPI_ERR_%s %d\n", class, i+1)
	}
	for t := range fabric.TypeCount {
		fmt.Fprintf(&text, "#define LAB_%s %d\n", strings.ToUpper(t.String()), t)
	}
	handles := append([]named{{"COMM_WORLD", commKind, commWorld, nil}, {"COMM_SELF", commKind, commSelf, nil}}, predefined()...)
	for _, k := range slices.Sorted(maps.Keys(kindNames)) {
		handles = append(handles, named{strings.ToUpper(kindNames[k]) + "_NULL", k, k.null(), nil})
	}
	for _, n := range handles {
		fmt.Fprintf(&text, "#define MPI_%s ((MPI_%s)%#x)\n", n.name, kindNames[n.kind], n.handle)
	}
	return text.String()
}

func longDoubleSize() int {
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		return 8
	}
	return 16
}
