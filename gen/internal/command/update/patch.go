package update

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/docproof/docproof/gen/internal/util/escape"
)

// Patch writes changes as `git diff` would in the repository at root.
func Patch(changes []Change, root string) ([]byte, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	var patch bytes.Buffer
	seen := map[string]bool{}
	for _, change := range changes {
		// git patches a link's target only under the target's own name.
		target, err := filepath.EvalSymlinks(change.Absolute)
		if err != nil {
			return nil, err
		}
		name, err := filepath.Rel(root, target)
		if err != nil || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("a patch cannot name %s, which is outside %s; run the command from a folder above it", change.Path, root)
		}
		if seen[name] {
			continue
		}
		seen[name] = true
		diff, err := hunks(string(change.Before), string(change.After))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", change.Path, err)
		}
		diff.From, diff.To = quote("a/"+filepath.ToSlash(name)), quote("b/"+filepath.ToSlash(name))
		fmt.Fprintf(&patch, "diff --git %s %s\n%s", diff.From, diff.To, diff)
	}
	return patch.Bytes(), nil
}

// hunks removes and adds again each line of context that starts with "::", as an admonition does.
// Behind a space it could be a workflow command, and behind a sign it cannot.
func hunks(before, after string) (udiff.UnifiedDiff, error) {
	starts := []int{0}
	for line := range strings.Lines(before) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	edits := udiff.Lines(before, after)
	for {
		diff, err := udiff.ToUnifiedDiff("", "", before, edits, udiff.DefaultContextLines)
		known := len(edits)
		growth := 0
		for _, hunk := range diff.Hunks {
			// udiff miscounts this after a hunk that joins two edits.
			hunk.ToLine = hunk.FromLine + growth
			next := hunk.FromLine
			for _, line := range hunk.Lines {
				if line.Kind == udiff.Equal && escape.HoldsCommand(line.Content) && !escape.HoldsCommand("+"+line.Content) {
					edits = append(edits, udiff.Edit{Start: starts[next-1], End: starts[next], New: line.Content})
				}
				if line.Kind != udiff.Insert {
					next++
					growth--
				}
				if line.Kind != udiff.Delete {
					growth++
				}
			}
		}
		if err != nil || len(edits) == known {
			return diff, err
		}
	}
}

// quote writes a name in git's C style if it holds anything but plain ASCII.
func quote(name string) string {
	var out strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\#`, b) >= 0 {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	if out.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + out.String() + `"`
}
