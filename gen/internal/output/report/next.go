package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Advice is what a report needs to say what to do next.
type Advice struct {
	// Paths are those of the command line.
	Paths []string
	// Baseline is the file that is in use, or a name for one.
	Baseline string
}

// namedFiles is how many files a suggested command may name.
const namedFiles = 3

// nextSteps says how to deal with a run's errors. IsLong is set if there were too many to print in full.
func (r Run) nextSteps(errors []diag.Finding, isLong bool) (steps []string) {
	if r.Advice == nil || len(errors) == 0 {
		return nil
	}
	left := len(errors)
	for _, kind := range []diag.FixKind{diag.FixResult, diag.FixProse} {
		fixable := slices.DeleteFunc(slices.Clone(errors), func(found diag.Finding) bool { return found.Fix == nil || found.Fix.Kind != kind })
		if len(fixable) > 0 {
			command := fixCommand(fixable[0].Fix, r.pathsFor(fixable))
			steps = append(steps, fmt.Sprintf("To correct %s, run: %s", count(len(fixable), "error", "errors"), command))
			left -= len(fixable)
		}
	}
	switch {
	case left == 0:
	case left < len(errors):
		steps = append(steps, fmt.Sprintf("Edit the pages to correct %s, and check again.", count(left, "other error", "other errors")))
	default:
		steps = append(steps, fmt.Sprintf("Edit the pages to correct %s, and check again.", count(left, "error", "errors")))
	}
	_, earlier := byAge(errors)
	switch {
	case len(earlier) > 0:
		steps = append(steps, fmt.Sprintf("%s there before the change. To accept what was, run this on the base branch: %s",
			count(len(earlier), "error was", "errors were"), r.baselineCommand()))
	case isLong && r.Baseline == nil && r.Since == nil:
		steps = append(steps, "Or accept today's errors, so that only new ones fail: "+r.baselineCommand(),
			"Then name that file under `baseline` in docproof.yaml.")
	}
	return steps
}

// pathsFor returns the files of some findings or, if they are many, the paths that were checked.
func (r Run) pathsFor(findings []diag.Finding) (files []string) {
	for _, found := range findings {
		files = appendNew(files, found.File)
		if len(files) > namedFiles {
			return r.Advice.Paths
		}
	}
	return files
}

func (r Run) baselineCommand() string {
	words := []string{"docproof check --write-baseline", shellWord(r.Advice.Baseline)}
	for _, path := range r.Advice.Paths {
		words = append(words, shellWord(path))
	}
	return strings.Join(words, " ")
}
