package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
)

// lookalike is a character that word processors and web pages put in place of a plain one.
type lookalike struct{ characters, name, fix string }

var (
	specialSpaces = lookalike{"\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", "a non-breaking or other special space", "replace it with a plain space"}
	curlyQuotes   = lookalike{"“”‘’„", "a curly quote", `replace it with a straight " or '`}
	zeroWidth     = lookalike{"\u200b\ufeff", "a zero-width character", "delete it"}
	lookalikes    = []lookalike{
		specialSpaces, curlyQuotes, zeroWidth,
		{"–—", "a typographic dash", "replace it with a hyphen"},
		{"：", "a full-width colon", "replace it with a plain colon and a space"},
		{"\t", "a tab", "indent with spaces"},
	}
)

// NameLookalike returns advice about the first character of text that only looks like a plain one.
func NameLookalike(text string) (advice string, found bool) {
	for _, kind := range lookalikes {
		if strings.ContainsAny(text, kind.characters) {
			return "the line has " + kind.name + ": " + kind.fix, true
		}
	}
	return "", false
}

var (
	curlyKey     = regexp.MustCompile(`^[“‘][\w./-]+[”’]\s*:`)
	typeLineHead = regexp.MustCompile(`^["']?(apiVersion|kind)["']?:\s*$`)
	keyHead      = regexp.MustCompile(`^\s*(- +)*([\w./-]+:|-)$`)
)

// lookalikeAt reports a character, outside any quotes, that changes the structure of the line while the
// text may still parse.
func lookalikeAt(l line, i int, atStart bool) *diag.Diagnostic {
	if l.text[i] < utf8.RuneSelf {
		return nil
	}
	r, size := utf8.DecodeRuneInString(l.text[i:])
	before := l.text[:i]
	var kind lookalike
	switch {
	case strings.ContainsRune(specialSpaces.characters, r) && (strings.Trim(before, " -") == "" || i < maxVariable && keyHead.MatchString(before)):
		kind = specialSpaces
	case strings.ContainsRune(curlyQuotes.characters, r) && atStart && (curlyKey.MatchString(l.text[i:]) || typeLineHead.MatchString(before)):
		kind = curlyQuotes
	default:
		return nil
	}
	note := diag.Newf(diag.Syntax, diag.Span{Start: l.offset + i, End: l.offset + i + size}, "%s (%U) breaks the YAML", kind.name, r).
		WithHelp(kind.fix)
	return &note
}

// misspeltTypeKey reports the key that keeps a manifest from having a type: apiVersion or kind in the
// wrong case, or with an invisible character.
func (p *parsed) misspeltTypeKey() (note diag.Diagnostic, found bool) {
	if _, metadata := childOf(cmp.Or(p.root, &yaml.Node{}), "metadata"); metadata == nil {
		return note, false
	}
	for _, name := range []string{"kind", "apiVersion"} {
		at := slices.IndexFunc(p.root.Content, func(key *yaml.Node) bool {
			return key.Column == p.root.Column && strings.EqualFold(strings.Trim(key.Value, zeroWidth.characters), name)
		})
		if at < 0 {
			return note, false
		}
		if key := p.root.Content[at]; key.Value != name {
			note, found = diag.Newf(diag.UnknownField, p.span(key), "unknown field %+q, and so the manifest has no %s", key.Value, name), true
			note.Help = "did you mean " + strconv.Quote(name) + "?"
			note.Fix = &diag.Fix{Kind: diag.FixSuggestion, Edits: []diag.Edit{{Span: note.Span, Text: name}}}
		}
	}
	return note, found
}
