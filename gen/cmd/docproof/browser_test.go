package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/project"
)

func TestASiteGetsOnlyTheEngineOfThisVersion(t *testing.T) {
	folderOf := func(version string, names ...string) string {
		folder := t.TempDir()
		for _, name := range append(names, "VERSION") {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(version+"\n"), 0o600))
		}
		return folder
	}
	whole := []string{"engine.wasm.gz", "wasm_exec.js", "THIRD_PARTY_LICENSES"}
	same, other, partial, absent := folderOf(version, whole...), folderOf("v0.0.1", whole...), folderOf(version, whole[1:]...), filepath.Join(t.TempDir(), "none")

	for name, test := range map[string]struct {
		folder  string
		setting *bool
		found   bool
		err     string
	}{
		"found":                     {folder: same, found: true},
		"required":                  {folder: same, setting: new(true), found: true},
		"turned off":                {folder: same, setting: new(false)},
		"absent":                    {folder: absent},
		"absent and required":       {folder: absent, setting: new(true), err: "make wasm"},
		"another version":           {folder: other},
		"another version, required": {folder: other, setting: new(true), err: "is from docproof v0.0.1"},
		"incomplete":                {folder: partial},
		"incomplete, required":      {folder: partial, setting: new(true), err: "engine.wasm.gz"},
	} {
		engine, err := browserEngineIn(test.folder, project.Site{Playground: test.setting})
		assert.Equal(t, test.found, engine != nil, name)
		if test.err == "" {
			require.NoError(t, err, name)
		} else {
			require.ErrorContains(t, err, test.err, name)
		}
	}
}
