package binding

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// function is one of MPI's. Its C declaration, its stub in the shim and its dispatch all come from here.
type function struct {
	// symbol is the name in C, without "MPI_". The name in findings lacks a large-count form's "_c".
	symbol, name string
	// parameters are in C. A data buffer's name ends in "buf", and "started" is a new request, which the shim names.
	parameters string
	run        func(*call)
	// attach is a C expression that sends memory along, and is true if that is all that the call reads.
	attach string
	traits trait

	names    []string
	types    []string // in C
	widths   []int    // the bytes of what each parameter points to
	meanings []meaning
	buffers  []int // indexes of the first two sized parameters
}

type trait uint8

const (
	noAnswer trait = 1 << iota // the program goes on without waiting, and the call travels with a later one
	local                      // it involves no other rank and takes no time
	anytime                    // it may come before Init or after Finalize
	timer                      // it returns a double
	unlisted                   // the shim has its own stub
	remote                     // it need not bring the rank's own windows up to date, unless it targets them
	missing                    // it only refuses, and takes any arguments
	steady                     // the shim may remember its results
)

// functionTable holds functions by their names, without "MPI_".
type functionTable map[string]*function

// wideTypes have 64 bits. Through a void pointer, a call stores an address.
var wideTypes = []string{"void", "MPI_Aint", "MPI_Count", "MPI_Offset", "MPI_File"}

func parameterList(parameters string) []string {
	return strings.FieldsFunc(parameters, func(r rune) bool { return r == ',' })
}

// splitParameter returns the type and the name of a parameter such as "const int ranges[][3]".
// Every run builds the table, so this avoids regular expressions.
func splitParameter(parameter string) (cType, name string) {
	parameter, _, _ = strings.Cut(parameter, "[")
	start := strings.LastIndexAny(parameter, " *") + 1
	return parameter[:start], parameter[start:]
}

// widthOf returns the bytes of what a parameter of a type points to.
func widthOf(cType string) int {
	base, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(cType), "const "), " ")
	if slices.Contains(wideTypes, base) || strings.Contains(cType, "**") {
		return wordSize
	}
	return intSize
}

// isSized reports whether the compiler is asked how much room a parameter has.
func isSized(name string) bool {
	return strings.HasSuffix(name, "buf") || name == "statuses" || name == "requests" || name == "started"
}

// define adds a function. It is all that a new one needs.
func (table functionTable) define(name, parameters string, traits trait, run func(*call)) *function {
	f := &function{symbol: name, name: name, parameters: parameters, traits: traits, run: run, attach: "1"}
	for i, parameter := range parameterList(parameters) {
		cType, parameter := splitParameter(parameter)
		f.names, f.types = append(f.names, parameter), append(f.types, cType)
		f.widths, f.meanings = append(f.widths, widthOf(cType)), append(f.meanings, meaningOf(name, parameter))
		if isSized(parameter) && len(f.buffers) < 2 {
			f.buffers = append(f.buffers, i)
		}
	}
	table[name] = f
	return f
}

// functions is built on first use, which spares the commands that run no native program.
var functions = sync.OnceValue(func() functionTable {
	table := functionTable{}
	table.defineOneSided()
	table.defineAttributeCalls()
	table.defineCollectives()
	table.defineCommunicators()
	table.defineEnvironment()
	table.defineEpochs()
	table.defineExceptions()
	table.defineFiles()
	table.defineErrors()
	table.defineGeneralizedRequests()
	table.defineGraphs()
	table.defineGrids()
	table.defineGroups()
	table.defineInfo()
	table.defineMatchedProbes()
	table.defineNeighborhoodCollectives()
	table.definePacking()
	table.definePointToPoint()
	table.defineReductions()
	table.defineRequests()
	table.defineStatuses()
	table.defineStatusFields()
	table.defineDatatypes()
	table.defineDecoding()
	table.defineFileAccess()
	table.defineWindows()
	table.complete()
	return table
})

// listed returns, by name, the functions whose declarations and stubs are generated.
func listed() []*function {
	byName := func(a, b *function) int { return strings.Compare(a.symbol, b.symbol) }
	all := slices.SortedFunc(maps.Values(functions()), byName)
	return slices.DeleteFunc(all, func(f *function) bool { return f.traits&unlisted != 0 })
}
