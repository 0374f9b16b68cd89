package process

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func shell(t *testing.T, dir, script string) *Process {
	child, err := Start(dir, "/bin/sh", "-c", script)
	require.NoError(t, err)
	t.Cleanup(func() { child.Stop() })
	return child
}

func TestAChildInheritsNothing(t *testing.T) {
	t.Setenv("KUBECONFIG", "elsewhere")
	dir := t.TempDir()
	<-shell(t, dir, `echo "$KUBECONFIG|$HOME"`).Exited()
	log, err := os.ReadFile(filepath.Join(dir, "sh.log"))
	require.NoError(t, err)
	assert.Equal(t, "|"+dir+"\n", string(log))
}

func TestIdle(t *testing.T) {
	waiting, working := shell(t, t.TempDir(), "exec sleep 600"), shell(t, t.TempDir(), "while :; do :; done")
	require.Eventually(t, func() bool { return Idle(waiting) }, time.Minute, time.Millisecond)
	for range 20 {
		assert.False(t, Idle(waiting, working))
	}
}

func TestFailureNamesTheCause(t *testing.T) {
	for script, want := range map[string]ExitError{
		`echo starting; echo "panic: oh"; echo stack; exit 2`: {Program: "sh", Status: "exit status 2", Cause: "panic: oh"},
		`echo starting; echo port taken; echo; exit 1`:        {Program: "sh", Status: "exit status 1", Cause: "port taken"},
	} {
		child := shell(t, t.TempDir(), script)
		<-child.Exited()
		assert.Equal(t, want, *child.Failure())
		assert.Equal(t, want.Status == "exit status 2", child.Failure().Crashed())
	}
}
