package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestSignalsOnAPlane needs the programs of a control plane. `make conformance` runs it.
func TestSignalsOnAPlane(t *testing.T) {
	dir := os.Getenv("DOCPROOF_LIVE")
	if dir == "" {
		t.Skip("DOCPROOF_LIVE names no folder of programs")
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			work, temporary := t.TempDir(), t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(work, "a.yaml"), []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"), 0o600))
			var stderr bytes.Buffer
			cmd := exec.Command("docproof", "check", "--live", dir, "a.yaml")
			cmd.Dir, cmd.Env, cmd.Stderr = work, append(os.Environ(), "TMPDIR="+temporary), &stderr
			require.NoError(t, cmd.Start())

			require.Eventually(t, func() bool { return processesIn(temporary) >= 2 }, 5*time.Minute, 20*time.Millisecond)
			require.NoError(t, cmd.Process.Signal(signal))
			require.Error(t, cmd.Wait())
			require.Eventually(t, func() bool { return processesIn(temporary) == 0 }, time.Minute, 20*time.Millisecond)
			if signal == syscall.SIGINT {
				assert.Equal(t, "docproof: interrupted\n", stderr.String())
				left, err := os.ReadDir(temporary)
				require.NoError(t, err)
				assert.Empty(t, left)
			}
		})
	}
}

// processesIn counts the processes that work below a folder.
func processesIn(dir string) (count int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd") // The pattern is well formed.
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil && strings.HasPrefix(target, dir) {
			count++
		}
	}
	return count
}
