// Package describe is what the programs that derive the catalog share. docproof does not link it.
package describe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// Main runs a program that derives tables.
func Main(run func() error) {
	err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "derive:", err)
		os.Exit(1)
	}
}

// Emit writes a JSON list with an entry on each line, so that an upgrade gives a readable diff. Under -check it
// writes nothing, and fails if the file is out of date.
func Emit[T any](path string, entries []T) error {
	var lines [][]byte
	for _, entry := range entries {
		line, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		lines = append(lines, line)
	}
	want := fmt.Appendf(nil, "[\n%s\n]\n", bytes.Join(lines, []byte(",\n")))
	if !slices.Contains(os.Args[1:], "-check") {
		return os.WriteFile(path, want, 0o644)
	}
	got, err := os.ReadFile(path)
	if err != nil || !bytes.Equal(got, want) {
		return fmt.Errorf("%s does not match the modules in go.mod; run `make generate`", path)
	}
	return nil
}
