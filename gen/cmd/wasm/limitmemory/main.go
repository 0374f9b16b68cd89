// Command limitmemory copies a WebAssembly module from standard input to standard output, and gives its memory a
// maximum. Go's linker sets none, so a reader's Lua could take 4 GB, and a phone would close the whole tab.
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"log"
	"os"
	"slices"
)

// See https://webassembly.github.io/spec/core/binary/modules.html for the format.
const (
	preamble      = "\x00asm\x01\x00\x00\x00"
	memorySection = 5
	pageBytes     = 64 << 10

	maxBytes = 1 << 30
)

func main() {
	module, err := io.ReadAll(os.Stdin)
	if err == nil {
		module, err = limitMemory(module, maxBytes/pageBytes)
	}
	if err == nil {
		_, err = os.Stdout.Write(module)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func limitMemory(module []byte, maxPages uint64) ([]byte, error) {
	if !bytes.HasPrefix(module, []byte(preamble)) {
		return nil, errors.New("this is not a WebAssembly module")
	}
	for start := len(preamble); start < len(module); {
		size, width := binary.Uvarint(module[start+1:])
		body := start + 1 + width
		if width <= 0 || size > uint64(len(module)-body) {
			return nil, errors.New("the module is cut short")
		}
		end := body + int(size)
		// One memory, with a minimum alone. The flag 1 says that a maximum follows.
		if minimum, found := bytes.CutPrefix(module[body:end], []byte{1, 0}); found && module[start] == memorySection {
			limited := binary.AppendUvarint(slices.Concat([]byte{1, 1}, minimum), maxPages)
			return slices.Concat(module[:start+1], binary.AppendUvarint(nil, uint64(len(limited))), limited, module[end:]), nil
		}
		start = end
	}
	return nil, errors.New("the module has no memory without a maximum")
}
