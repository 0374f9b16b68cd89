package update

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// randomEdit draws from few lines, so that a hunk with wrong numbers would fit in a wrong place.
func randomEdit(random *rand.Rand) (before, after string) {
	lines := []string{"", "", "| 1 | 2 |", ":::note", "  ::error::x", "-- a"}
	end := []string{"\n", "\r\n"}[random.IntN(2)]
	before = []string{"", diag.BOM}[random.IntN(2)]
	after = before + []string{"", "first" + end}[random.IntN(2)]
	for range 1 + random.IntN(60) {
		line := lines[random.IntN(len(lines))] + end
		before += line
		after += []string{"", "new" + end, line + "new" + end, line}[min(random.IntN(30), 3)]
	}
	if random.IntN(2) == 0 {
		before, after = before+"last", after+[]string{"last", "last" + end + "more"}[random.IntN(2)]
	}
	return before, after
}

func TestGitAppliesEveryPatch(t *testing.T) {
	root := t.TempDir()
	sub := filepath.Join(root, "sub")
	require.NoError(t, os.Mkdir(sub, 0o700))
	git := func(input []byte, args ...string) {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = sub, bytes.NewReader(input)
		cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + root}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
	}
	git(nil, "init", "..")

	names := []string{"plain", "two words", "副本", `"quo\te"`, "tab\t", "line\n::end", "##[x]"}
	random := rand.New(rand.NewPCG(1, 2))
	var changes []Change
	for i := range 300 {
		if before, after := randomEdit(random); before != after {
			path := filepath.Join(sub, fmt.Sprintf("%s%d.md", names[i%len(names)], i))
			require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
			changes = append(changes, Change{Absolute: path, Before: []byte(before), After: []byte(after)})
		}
	}
	linked := changes[0]
	linked.Absolute = filepath.Join(sub, "link.md")
	require.NoError(t, os.Symlink(changes[0].Absolute, linked.Absolute))

	patch, err := Patch(append(changes, linked), root)
	require.NoError(t, err)
	assert.False(t, escape.HoldsCommand(string(patch)))
	assert.True(t, strings.HasPrefix(string(patch), "diff --git a/sub/plain0.md b/sub/plain0.md\n"))
	git(patch, "apply")
	for _, change := range changes {
		data, err := os.ReadFile(change.Absolute)
		require.NoError(t, err)
		require.Equal(t, string(change.After), string(data), change.Absolute)
	}

	_, err = Patch(changes, t.TempDir())
	assert.ErrorContains(t, err, "which is outside")
}
