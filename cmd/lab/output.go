package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"fabriclab/labs/safefile"
)

// standardOutput, as a file's name, means stdout.
const standardOutput = "-"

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
