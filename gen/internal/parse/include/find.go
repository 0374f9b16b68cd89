package include

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Finder finds references in the blocks of one page, or in one file. Its zero value is ready.
type Finder struct {
	// inList is set between the scissors of a list of snippets, which may have blank lines.
	inList bool
}

// EndList is for a place that no list of snippets runs across.
func (f *Finder) EndList() { f.inList = false }

// Find yields the references of one syntax in a text, in order.
func (f *Finder) Find(syntax Syntax, text string) iter.Seq[Reference] {
	switch syntax {
	case Snippet:
		return f.snippets(text)
	case Shortcode:
		return matches(text, "{{", shortcodePattern, readShortcode)
	case Tag:
		return matches(text, "{%", tagPattern, readTag)
	case MdBook:
		return matches(text, "{{", bookPattern, readInBook)
	default:
		return matches(text, "raw-loader", requirePattern, func(groups []string) Reference { return readRequest(groups[0]) })
	}
}

// pattern compiles on first use, which most runs never come to.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	shortcodePattern = pattern(`(?s)\{\{[<%]\s*(include|read[fF]ile|code_sample|codenew)\s+(.*?)/?[>%]\}\}`)
	tagPattern       = pattern(`(?s)\{%[-+]?\s*(include(?:-markdown|_relative)?)\s+(.*?)[-+]?%\}`)
	bookPattern      = pattern(`\{\{\s*#include\s+([^}\s]+)[^}]*\}\}`)
	argumentPattern  = pattern(`(?:([\w-]+)\s*=\s*)?("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`" + `|\S+)`)
)

// matches reads each match of a pattern that no backslash escapes. Mark is in every match.
func matches(text, mark string, compiled func() *regexp.Regexp, read func(groups []string) Reference) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for done := 0; strings.Contains(text[done:], mark); {
			at := compiled().FindStringSubmatchIndex(text[done:])
			if at == nil {
				return
			}
			var groups []string
			for group := range slices.Chunk(at[2:], 2) {
				groups = append(groups, text[done+group[0]:done+group[1]])
			}
			found := read(groups)
			found.Span = diag.Span{Start: done + at[0], End: done + at[1]}
			done = found.Span.End
			before := text[:found.Span.Start]
			if found.Syntax == Tag {
				found.Indent = indentAtEnd(before)
			}
			if !strings.HasSuffix(before, `\`) && !yield(found) {
				return
			}
		}
	}
}

// indentAtEnd returns the last line of a text, if that is only white space.
func indentAtEnd(text string) string {
	rest := strings.TrimRight(text, " \t")
	if rest != "" && !strings.HasSuffix(rest, "\n") {
		return ""
	}
	return text[len(rest):]
}

type argument struct{ written, name, value string }

func readArguments(text string) (all []argument) {
	for _, match := range argumentPattern().FindAllStringSubmatch(text, -1) {
		value := match[2]
		if len(value) > 1 && strings.ContainsAny(value[:1], "\"'`") && value[0] == value[len(value)-1] {
			value = value[1 : len(value)-1]
		}
		all = append(all, argument{match[0], match[1], value})
	}
	return all
}

// shortcodeStyles are the arguments that change how a file looks, and not what is shown of it.
var shortcodeStyles = []string{"code", "draft", "markdown", "html", "title", "options", "type"}

func readShortcode(groups []string) Reference {
	found := Reference{Syntax: Shortcode, Name: strings.ToLower(groups[0])}
	for i, arg := range readArguments(groups[1]) {
		switch {
		case arg.name == "file" || arg.name == "path" || arg.name == "" && i == 0:
			found.Path = arg.value
		case arg.name == "lang" || arg.name == "language" || arg.name == "highlight" || arg.name == "" && i == 1:
			found.Language = strings.ToLower(arg.value)
		case !slices.Contains(shortcodeStyles, arg.name):
			found.Unknown = arg.written
		}
	}
	return found
}
