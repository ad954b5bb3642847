package native

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// function is one of MPI's. Its C declaration, its stub in the shim and its dispatch all come from here.
type function struct {
	name string
	// parameters are in C. A data buffer's name ends in "buf", and "started" is a new request, which the shim names.
	parameters string
	run        func(*call)
	// attach is a C expression that sends memory along, and is true if that is all that the call reads.
	attach string
	traits trait

	names   []string
	buffers []int // indexes of the first two data buffers or arrays of statuses
}

type trait uint8

const (
	ahead    trait = 1 << iota // the program needs no answer
	local                      // it involves no other rank and takes no time
	anytime                    // it may come before Init or after Finalize
	timer                      // it returns a double
	unlisted                   // the shim has its own stub
	remote                     // it leaves the rank's own windows alone, unless it targets them
)

var functions = map[string]*function{}

var parameterName = regexp.MustCompile(`(\w+)[][\d]*(?:,|$)`)

func define(name, parameters string, traits trait, run func(*call)) *function {
	f := &function{name: name, parameters: parameters, traits: traits, run: run, attach: "1"}
	functions[name] = f
	return f
}

// parsed finishes the table on first use, which spares every other command the work.
var parsed = sync.OnceValue(func() map[string]*function {
	for _, f := range functions {
		for i, match := range parameterName.FindAllStringSubmatch(f.parameters, -1) {
			if f.names = append(f.names, match[1]); (strings.HasSuffix(match[1], "buf") || match[1] == "statuses") && len(f.buffers) < 2 {
				f.buffers = append(f.buffers, i)
			}
		}
	}
	return functions
})

func listed() []*function {
	all := slices.SortedFunc(maps.Values(parsed()), func(a, b *function) int { return strings.Compare(a.name, b.name) })
	return slices.DeleteFunc(all, func(f *function) bool { return f.traits&unlisted != 0 })
}

func (f *function) declaration(prefix string) string {
	result, parameters := "int", f.parameters
	if f.traits&timer != 0 {
		result = "double"
	}
	if parameters == "" {
		parameters = "void"
	}
	return fmt.Sprintf("%s %s_%s(%s)", result, prefix, f.name, parameters)
}

// macro tells the call its line, and what the compiler knows of its buffers.
func (f *function) macro() string {
	named, buffers := "", [...]string{"LAB_NO_BUFFER", "LAB_NO_BUFFER"}
	for i, index := range f.buffers {
		named, buffers[i] = strings.Join(f.names[:index+1], ", ")+", ", "LAB_BUFFER("+f.names[index]+")"
	}
	parameters, arguments := named+"...", named+"__VA_ARGS__"
	if slices.Contains(f.buffers, len(f.names)-1) {
		parameters = strings.Join(f.names, ", ")
		arguments = parameters
	}
	return fmt.Sprintf("#define MPI_%[1]s(%[2]s) (LAB_AT(%[3]s, %[4]s), MPI_%[1]s(%[5]s))\n", f.name, parameters, buffers[0], buffers[1], arguments)
}

// stub is weak under its usual name, so that a program may wrap it, as MPI's profiling interface allows.
func (f *function) stub() string {
	arguments := ""
	for _, name := range f.names {
		if name == "started" {
			name = "new_request(started)"
		}
		arguments += "(int64_t)" + name + ", "
	}
	result := fmt.Sprintf("finish((%s) && %d)", f.attach, f.traits&ahead)
	if f.traits&timer != 0 {
		result = "as_double(" + result + ")"
	}
	buffers := [...]string{"NULL", "NULL"}
	for i, index := range f.buffers {
		buffers[i] = f.names[index]
	}
	body := fmt.Sprintf(" {\n  int64_t arguments[] = {%s0};\n  begin(%q, __builtin_return_address(0), arguments, %d, %s, %s);\n  return %s;\n}\n",
		arguments, f.name, len(f.names), buffers[0], buffers[1], result)
	return "__attribute__((weak)) " + f.declaration("MPI") + body + f.declaration("PMPI") + body
}

var (
	//go:embed shim/mpi.h
	headerText string
	//go:embed shim/shim.c
	shimText string
	//go:embed shim/heap.c
	heapText string
)

var header = sync.OnceValue(func() string {
	var declarations, macros strings.Builder
	declarations.WriteString(constants())
	for _, f := range listed() {
		declarations.WriteString(f.declaration("MPI") + ";\n" + f.declaration("PMPI") + ";\n")
		macros.WriteString(f.macro())
	}
	return strings.NewReplacer("/*DECLARATIONS*/", declarations.String(), "/*MACROS*/", macros.String()).Replace(headerText)
})

var shim = sync.OnceValue(func() string {
	stubs := []string{shimText, heapText}
	for _, f := range listed() {
		stubs = append(stubs, f.stub())
	}
	return strings.Join(stubs, "\n")
})
