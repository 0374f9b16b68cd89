package include

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

var (
	// tagStyles and jinjaWords have no bearing on which lines are shown.
	tagStyles  = []string{"comments", "rewrite-relative-urls", "heading-offset", "trailing-newlines", "preserve-includer-indent"}
	jinjaWords = []string{"ignore", "missing", "with", "without", "context"}
	escapes    = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, "'", `\\`, `\`)
)

func readTag(groups []string) Reference {
	found := Reference{Syntax: Tag, Name: groups[0]}
	for i, arg := range readArguments(groups[1]) {
		switch {
		case arg.name == "" && i == 0:
			found.Path = arg.value
		case arg.name == "start":
			found.After = escapes.Replace(arg.value)
		case arg.name == "end":
			found.Before = escapes.Replace(arg.value)
		case arg.name == "dedent":
			found.Dedent = arg.value == "true"
		case !slices.Contains(tagStyles, arg.name) && !slices.Contains(jinjaWords, arg.written):
			found.Unknown = arg.written
		}
	}
	return found
}

// selectBetween follows the include-markdown plugin: with both marks, every part between them is shown.
func selectBetween(text, after, before string) (parts []diag.Span) {
	for done := 0; ; {
		skipped, rest, found := strings.Cut(text[done:], after)
		if !found {
			return parts
		}
		part := diag.Span{Start: done + len(skipped) + len(after), End: len(text)}
		length := strings.Index(rest, before)
		if before == "" || length < 0 {
			return extend(parts, part)
		}
		part.End = part.Start + length
		parts = extend(parts, part)
		if after == "" {
			return parts
		}
		done = part.End + len(before)
	}
}
