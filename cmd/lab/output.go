package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"fabriclab/engine/input"
	"fabriclab/labs/safefile"
	"fabriclab/labs/scenario"
)

// standardOutput, as a file's name, means stdout.
const standardOutput = "-"

// checkOutputs refuses, before any work is done, a file that cannot be made or would replace one of the sources.
func checkOutputs(sources []string, paths ...string) error {
	for i, path := range paths {
		if path == "" {
			continue
		}
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return input.FileError(path, err)
		}
		written, err := os.Stat(path)
		switch {
		case err == nil && written.IsDir():
			return fmt.Errorf("%s is a folder; name a file in it", path)
		case err == nil && !written.Mode().IsRegular():
			continue
		case slices.ContainsFunc(paths[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(path) }):
			return fmt.Errorf("%s is named for two outputs", path)
		}
		for _, source := range sources {
			if read, err := os.Stat(source); err == nil && os.SameFile(read, written) {
				return fmt.Errorf("%s is read by this run, and would be lost; write to another file", path)
			}
		}
	}
	return nil
}

// sourcesOf lists what may name a file that a scenario reads.
func sourcesOf(s scenario.Scenario) []string {
	sources := append([]string{s.Program, s.Input, s.Machine}, s.Sources...)
	for _, param := range s.Params {
		_, value, _ := input.Assignment(param)
		sources = append(sources, value)
	}
	return sources
}

// writeFile replaces a file atomically with what fill writes. An empty path writes nothing.
func writeFile(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	switch path {
	case "":
		return nil
	case standardOutput:
		buffered := bufio.NewWriter(cmd.OutOrStdout())
		return cmp.Or(fill(buffered), buffered.Flush())
	}
	return safefile.Write(path, fill)
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printText(w io.Writer, text string) error {
	_, err := io.WriteString(w, text)
	return err
}
