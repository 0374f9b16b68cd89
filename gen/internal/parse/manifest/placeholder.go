package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Placeholder is a key or a value that the reader is meant to fill in, wholly or in part.
type Placeholder struct {
	Path jsontree.Path
	// Key is set when it is the last element of Path, and not the value there.
	Key bool
	// Text is the whole scalar, as written.
	Text string
	// StaysString is set for a template action in quotes, which can only render to a string.
	StaysString bool
	holes       *regexp.Regexp
}

const (
	// A run of x's, or dots inside a value, is how authors shorten a token or hide an address.
	// Between < and >, two ampersands make a comparison.
	holePattern   = `\{\{.*?\}\}|\$\{[^{}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Za-z_]\w*|<[^\s<>=](?:&?[^<>\n&])*>|\.{3,}|…+|\b(?:[xX]{3,}|x(?:\.x)+)\b|\*{3,}`
	choicePattern = `\[[\w-]+(?:\|[\w-]+)+\]`
	// In a script, a word in braces is code.
	bracedPattern  = `|\{[\pL_][\pL\d_ .-]*\}|` + choicePattern
	commandPattern = "\\$\\(.*\\)|\\$\\d|`[^`]*`|"
)

var (
	scriptHoles = regexp.MustCompile(holePattern)
	holes       = regexp.MustCompile(holePattern + bracedPattern)
	shellHoles  = regexp.MustCompile(commandPattern + holePattern + bracedPattern)
	notInName   = regexp.MustCompile(`[^a-z0-9]+`)
)

func (d *Document) notePlaceholder(path jsontree.Path, maskedText string, key bool) {
	text := reveal(maskedText)
	if !strings.ContainsAny(text, "{$<…*`|") && !strings.Contains(text, "...") && !strings.Contains(text, "x.x") && !strings.Contains(strings.ToLower(text), "xxx") {
		return
	}
	pattern := holes
	if d.parsed.expanded || strings.HasPrefix(text, "$(") && strings.Contains(text, " ") {
		pattern = shellHoles
	} else if strings.Contains(strings.TrimSpace(text), "\n") {
		pattern = scriptHoles
	}
	if pattern.MatchString(text) {
		d.Placeholders = append(d.Placeholders, Placeholder{
			Path: path, Key: key, Text: text, StaysString: strings.Contains(maskedText, "{{"), holes: pattern,
		})
	}
}

// IsUnknown reports whether the value at path is a placeholder.
func (d *Document) IsUnknown(path jsontree.Path) bool {
	return slices.ContainsFunc(d.Placeholders, func(p Placeholder) bool { return !p.Key && slices.Equal(p.Path, path) })
}

// Filled returns the text with word in each hole.
func (p Placeholder) Filled(word string) string { return p.holes.ReplaceAllLiteralString(p.Text, word) }

// Named returns the text with each hole turned into a word that is fit for a name. Equal holes give
// equal words, so a selector still matches what it names.
func (p Placeholder) Named() string {
	const longest = 30
	return p.holes.ReplaceAllStringFunc(p.Text, func(hole string) string {
		word := strings.Trim(notInName.ReplaceAllString(strings.ToLower(hole), "-"), "-")
		if word == "" || word[0] <= '9' {
			word = "x" + word
		}
		return strings.TrimRight(word[:min(len(word), longest)], "-")
	})
}

// IsWhole reports whether the scalar is one hole and nothing else.
func (p Placeholder) IsWhole() bool { return strings.TrimSpace(p.Filled("")) == "" }
