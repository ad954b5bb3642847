package binding

import (
	"embed"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
)

func (f *function) declaration(prefix string) string {
	result, parameters := "int", f.parameters
	if f.traits&timer != 0 {
		result = "double"
	}
	if f.traits&missing != 0 {
		parameters = "LAB_ANY_ARGUMENTS"
	} else if parameters == "" {
		parameters = "void"
	}
	return fmt.Sprintf("%s %s_%s(%s)", result, prefix, f.symbol, parameters)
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
	return fmt.Sprintf("#define MPI_%[1]s(%[2]s) (LAB_AT(%[3]s, %[4]s), MPI_%[1]s(%[5]s))\n", f.symbol, parameters,
		buffers[0], buffers[1], arguments)
}

// runningOn is a C expression for whether the program may go on without an answer.
func (f *function) runningOn() string {
	switch {
	case f.traits&noAnswer == 0:
		return "0"
	case f.traits&remote != 0:
		return "!(locking >> (target_rank & 63) & 1)"
	}
	return "!locking"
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
	result := fmt.Sprintf("finish((%s) && %s)", f.attach, f.runningOn())
	if f.traits&steady != 0 {
		result = "finish(" + f.recalling() + ")"
	}
	if f.traits&timer != 0 {
		result = "as_double(" + result + ")"
	}
	buffers := [...]string{"NULL", "NULL"}
	for i, index := range f.buffers {
		buffers[i] = f.names[index]
	}
	body := fmt.Sprintf(" {\n  int64_t arguments[] = {%s0};\n  begin(%q, __builtin_return_address(0), arguments, %d, "+
		"%s, %s);\n  return %s;\n}\n", arguments, f.symbol, len(f.names), buffers[0], buffers[1], result)
	if runtime.GOOS == "darwin" { // It has no aliases, which halve the time to compile.
		return "__attribute__((weak)) " + f.declaration("MPI") + body + f.declaration("PMPI") + body
	}
	alias := fmt.Sprintf(" __attribute__((weak, alias(\"PMPI_%s\")));\n", f.symbol)
	return f.declaration("PMPI") + body + f.declaration("MPI") + alias
}

var (
	//go:embed shim/mpi.h
	headerText string
	//go:embed shim/*.c
	shimFiles embed.FS
)

// Header returns the text of mpi.h.
var Header = sync.OnceValue(func() string {
	var declarations, macros strings.Builder
	converting, _ := conversions()
	declarations.WriteString(constants() + converting)
	for _, f := range listed() {
		declarations.WriteString(f.declaration("MPI") + ";\n" + f.declaration("PMPI") + ";\n")
		macros.WriteString(f.macro())
	}
	gaps := strings.NewReplacer("/*DECLARATIONS*/", declarations.String(), "/*MACROS*/", macros.String())
	return gaps.Replace(headerText)
})

// Shim returns the C source of the library. It is linked into a program, or with LAB_SHARED is libmpi.so.12.
var Shim = sync.OnceValue(func() string {
	var stubs []string
	// They make one translation unit, in which each needs only those before it.
	names := strings.Fields("link heap work recall serve script call clocks accesses local stack ending fork start")
	for _, name := range names {
		text, _ := shimFiles.ReadFile("shim/" + name + ".c") // They are embedded.
		stubs = append(stubs, string(text))
	}
	_, converting := conversions()
	stubs = append(stubs, converting)
	for _, f := range listed() {
		stubs = append(stubs, f.stub())
	}
	return strings.Join(stubs, "\n")
})
