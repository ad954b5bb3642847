package timing

import (
	"debug/elf"
	"debug/macho"
	"encoding/binary"
	"regexp"
	"slices"
)

// Program is what decides how a program's computation is timed. The zero value is one that has to be measured.
type Program struct {
	// Declares is set if the program says for itself how long it computes.
	Declares bool
	// Plain is set if it links only the C, C++ and maths libraries, so that none of its code runs before lab's.
	Plain bool
	// OpensLibraries is set if it may load more as it runs.
	OpensLibraries bool
	// counter is the address of the counters in the executable, or 0.
	counter int64
	// uncounted says what the counters would miss, and completes "because ...".
	uncounted string
}

// plainLibrary matches the libraries whose calls are brief, or are charged where they are made.
var plainLibrary = regexp.MustCompile(`^(ld-.*|lib(c|m|mpi|dl|rt|pthread|gcc_s|unwind|stdc\+\+|c\+\+|c\+\+abi))\.so`)

// notTheProgram matches the functions that lab's library exports, and the compiler's helpers.
var notTheProgram = regexp.MustCompile(`^(P?MPI_|lab_|_[^Z])`)

// Inspect reads an executable.
func Inspect(executable string) Program {
	if file, err := macho.Open(executable); err == nil {
		defer func() { _ = file.Close() }() // It was only read.
		declaring := func(s macho.Symbol) bool { return s.Name == "_lab_compute" }
		return Program{Declares: file.Symtab != nil && slices.ContainsFunc(file.Symtab.Syms, declaring)}
	}
	file, err := elf.Open(executable)
	if err != nil {
		return Program{}
	}
	defer func() { _ = file.Close() }()  // It was only read.
	imported, _ := file.DynamicSymbols() // A static executable has none.
	imports := func(name string) bool {
		return slices.ContainsFunc(imported, func(s elf.Symbol) bool { return s.Name == name })
	}
	p := Program{Declares: file.Section(".lab_declares") != nil || imports("lab_compute")}
	p.OpensLibraries = imports("dlopen") || imports("dlmopen")
	libraries, _ := file.ImportedLibraries()
	others := slices.DeleteFunc(libraries, plainLibrary.MatchString)
	p.Plain = len(others) == 0
	counters := file.Section(".lab_work")
	if counters == nil {
		p.uncounted = "that takes lab or lab mpicc as the compiler, on x86-64 Linux"
		return p
	}
	if file.Section(".lab_threads") != nil {
		p.uncounted = "the program starts threads"
	}
	p.counter = int64(counters.Addr)
	if name := uncountedFunction(file, counters); name != "" {
		p.uncounted = "lab did not compile the function " + name
	}
	if !p.Plain {
		p.uncounted = "the program links " + others[0]
	}
	return p
}

// uncountedFunction names a function that never adds to the counters, as one from a static library does not.
func uncountedFunction(file *elf.File, counters *elf.Section) string {
	// A shorter function may only jump to another.
	const shortest = 96
	text := file.Section(".text")
	if text == nil {
		return ""
	}
	code, _ := text.Data()
	symbols, _ := file.Symbols() // A stripped program is taken at its word.
	source := ""
	for _, s := range symbols {
		kind, binding := elf.ST_TYPE(s.Info), elf.ST_BIND(s.Info)
		if kind == elf.STT_FILE {
			source = s.Name
		}
		// The library's replacements for the C library's functions are weak.
		if binding == elf.STB_WEAK || binding == elf.STB_LOCAL && source == "shim.c" {
			continue
		}
		start := s.Value - text.Addr
		inText := start < uint64(len(code)) && s.Size <= uint64(len(code))-start
		if kind == elf.STT_FUNC && s.Size >= shortest && inText && !notTheProgram.MatchString(s.Name) &&
			!refersTo(code[start:start+s.Size], s.Value, counters) {
			return s.Name
		}
	}
	return ""
}

// refersTo reports whether some code, at an address, holds the distance to a section.
func refersTo(code []byte, address uint64, section *elf.Section) bool {
	// A distance counts from the instruction's end, which is after itself and up to 4 more bytes.
	const distanceSize, toEnd = 4, 8
	for at := 0; at+distanceSize <= len(code); at++ {
		distance := int32(binary.LittleEndian.Uint32(code[at:]))
		if address+uint64(at+toEnd+int(distance))-section.Addr < section.Size {
			return true
		}
	}
	return false
}
