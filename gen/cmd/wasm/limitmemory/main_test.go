package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLimitMemory(t *testing.T) {
	// Go pads a section's size to five bytes. The first section only looks like a memory.
	const before, after = preamble + "\x04\x83\x80\x80\x80\x00\x01\x00\x07", "\x06\x01\x00"
	limited, err := limitMemory([]byte(before+"\x05\x83\x80\x80\x80\x00\x01\x00\x07"+after), 300)
	require.NoError(t, err)
	assert.Equal(t, before+"\x05\x05\x01\x01\x07\xac\x02"+after, string(limited))

	for module, want := range map[string]string{"<html>": "not a WebAssembly", before[:len(before)-1]: "cut short", string(limited): "no memory without"} {
		_, err := limitMemory([]byte(module), 300)
		assert.ErrorContains(t, err, want)
	}
}
