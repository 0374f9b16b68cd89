package main

import (
	"bytes"
	"io"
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

// A report that nobody reads stands for any work that cannot be interrupted: it never ends by itself.
func TestASignalEndsARunThatIsStuck(t *testing.T) {
	const faulty = "```yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndtaa: {}\n```\n\n"
	for signal, args := range map[syscall.Signal][]string{syscall.SIGINT: {"check"}, syscall.SIGTERM: {"export", "--out", "out"}} {
		t.Run(signal.String(), func(t *testing.T) {
			work := t.TempDir()
			require.NoError(t, os.WriteFile(filepath.Join(work, "a.md"), []byte(strings.Repeat(faulty, 1_000)), 0o600))
			var stderr bytes.Buffer
			cmd := exec.CommandContext(t.Context(), "docproof", append(args, "--format", "json")...)
			cmd.Dir, cmd.Stderr = work, &stderr
			report, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			_, err = io.ReadFull(report, make([]byte, 1))
			require.NoError(t, err)

			require.NoError(t, cmd.Process.Signal(signal))
			hung := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
			defer hung.Stop()
			require.Error(t, cmd.Wait())
			assert.Equal(t, exitFailure, cmd.ProcessState.ExitCode())
			assert.Equal(t, "docproof: interrupted\n", stderr.String())
			assert.NoDirExists(t, filepath.Join(work, "out"))
		})
	}
}
