package timeline

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// This file reports the commands that the tool itself would refuse.

// UnknownWord is a subcommand or a flag that a tool lacks.
type UnknownWord struct {
	diag.Diagnostic
	Tool     engine.Tool
	Misspelt bool
}

// otherwiseMeant is how a page says that a command is for another release, or shows a mistake.
var otherwiseMeant = regexp.MustCompile(`(?i)\b(?:older|earlier|previous|newer|later) (?:\w+ )?(?:versions?|releases?|clients?)|\b(?:deprecated|no longer|wrong|incorrect|mistake|typo)\b|` +
	`\b(?:was|been) removed|(?:kubectl|karmadactl|kubernetes|karmada|version|before|until|since)[\s\x60<>=≤≥]+v?1\.\d+|旧版本|废弃|错误的`)

func (r *reader) reportFaults(c *command) {
	if c.in.held.Skipped || c.output != nil && isError(c.output.Text()) {
		return
	}
	words := c.Calls[c.call].Words
	for _, fault := range c.Faults {
		word := words[min(fault.Word, len(words)-1)]
		// Those of a code span are checked with the page's other references.
		if c.in.inSentence || word.Unknown && !strings.HasPrefix(word.Text, "--") || r.namesPlugin(word.Text) {
			continue
		}
		found := diag.Newf(diag.Command, c.in.Text.Span(word.Span), "%s", fault.Message).WithHelp(fault.Help)
		found.Uncertain = fault.Uncertain || !fault.Misspelt && otherwiseMeant.MatchString(c.Comment+"\n"+c.in.lead)
		r.UnknownWords = append(r.UnknownWords, UnknownWord{Diagnostic: found, Tool: c.Invocation.Command.Tool, Misspelt: fault.Misspelt})
	}
	// A block of the page has its own finding.
	if c.inProject {
		at := slices.IndexFunc(words, func(word shell.Word) bool { return strings.Contains(word.Text, c.missing) })
		r.Diagnostics = append(r.Diagnostics, diag.Newf(diag.Syntax, c.in.Text.Span(words[max(at, 0)].Span), "%s", c.unreadable))
	}
	if c.meantFile != "" && !r.isNamedElsewhere(c.missing) {
		at := slices.IndexFunc(words, func(word shell.Word) bool { return strings.Contains(word.Text, c.missing) })
		found := diag.Newf(diag.Command, c.in.Text.Span(words[max(at, 0)].Span), "the page has no file %s", c.missing).WithHelp("did you mean " + c.meantFile + "?")
		found.Uncertain = r.fetchesFilesBefore(c)
		r.Diagnostics = append(r.Diagnostics, found)
	}
}

func (r *reader) namesPlugin(word string) bool {
	return bytes.Contains(r.Page.Source, []byte("kubectl-"+word)) || bytes.Contains(r.Page.Source, []byte("krew install "+word))
}

// isNamedElsewhere reports whether prose or another program speaks of a file, which the reader may then have.
func (r *reader) isNamedElsewhere(name string) bool {
	names := func(text string) bool {
		return slices.ContainsFunc(fileName.FindAllString(text, -1), func(other string) bool { return path.Base(other) == path.Base(name) })
	}
	return slices.ContainsFunc(r.items, func(it *item) bool {
		if it.Fence == nil {
			return names(it.prose())
		}
		return names(it.Fence.Title) || names(it.summary) || slices.ContainsFunc(it.files, func(f *file) bool { return names(f.name) }) ||
			slices.ContainsFunc(it.commands, func(c *command) bool { return !c.isTool() && names(c.Text) })
	})
}

func (r *reader) fetchesFilesBefore(last *command) bool {
	for c := range r.commands() {
		if c == last {
			break
		}
		if slices.ContainsFunc(c.Calls, func(call shell.Call) bool { return slices.Contains([]string{"git", "tar", "unzip"}, call.Program()) }) {
			return true
		}
	}
	return false
}

// fileMeantBy returns the file of the page that a name is a slip for, or "".
func fileMeantBy(name string, shown []*file) string {
	for _, f := range slices.Backward(shown) {
		inSameFolder := path.Dir(name) == path.Dir(f.name) || path.Dir(name) == "."
		if f.name != "" && inSameFolder && !cmdline.IsPlaceholder(name) && isMisspeltFile(path.Base(name), path.Base(f.name), f.used) {
			return f.name
		}
	}
	return ""
}

// isMisspeltFile goes by words, since files that belong together differ by a short one: pod-a.yaml and pod-b.yaml.
func isMisspeltFile(written, right string, rightIsUsed bool) bool {
	wordsOf := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(strings.Replace(name, ".yml", ".yaml", 1)), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	}
	ours := wordsOf(written)
	theirs := wordsOf(right)
	if strings.Join(ours, "") == strings.Join(theirs, "") {
		return written != right
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours = ours[1:]
		theirs = theirs[1:]
	}
	if len(ours) == 0 || len(theirs) == 0 || !slices.Equal(ours[1:], theirs[1:]) || strings.ContainsAny(ours[0]+theirs[0], "0123456789") {
		return false
	}
	switch a, b := ours[0], theirs[0]; {
	case spelling.IsSwap(a, b):
		return len(a) >= 3
	case len(a) == len(b):
		return len(a) >= 5 && spelling.IsSlip(a, b)
	case rightIsUsed && (a == b+"s" || b == a+"s"):
		return false
	default:
		return max(len(a), len(b)) >= 4 && spelling.IsSlip(a, b)
	}
}
