package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Placeholder is a key or a value with variables in it, such as <name>, that the reader is meant to fill in.
type Placeholder struct {
	Path jsontree.Path
	// Key is set when it is the last element of Path, and not the value there.
	Key bool
	// Text is the whole scalar, as written.
	Text string
	// StaysString is set for a template action in quotes, which can only render to a string.
	StaysString bool
	regex       *regexp.Regexp
}

const (
	// A run of x's, or dots inside a value, is how authors shorten a token or hide an address.
	// Between < and >, two ampersands make a comparison.
	variablePattern = `\{\{.*?\}\}|\$\{[^{}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Za-z_]\w*|<[^\s<>=](?:&?[^<>\n&])*>|\.{3,}|…+|\b(?:[xX]{3,}|x(?:\.x)+)\b|\*{3,}`
	choicePattern   = `\[[\w-]+(?:\|[\w-]+)+\]`
	// In a script, a word in braces is code.
	bracedPattern  = `|\{[\pL_][\pL\d_ .-]*\}|` + choicePattern
	commandPattern = "\\$\\(.*\\)|\\$\\d|`[^`]*`|"
)

var (
	scriptVariables = regexp.MustCompile(variablePattern)
	variables       = regexp.MustCompile(variablePattern + bracedPattern)
	shellVariables  = regexp.MustCompile(commandPattern + variablePattern + bracedPattern)
	notInName       = regexp.MustCompile(`[^a-z0-9]+`)
)

func (d *Document) notePlaceholder(path jsontree.Path, maskedText string, key bool) {
	text := unmask(maskedText)
	if !strings.ContainsAny(text, "{$<…*`|") && !strings.Contains(text, "...") && !strings.Contains(text, "x.x") && !strings.Contains(strings.ToLower(text), "xxx") {
		return
	}
	pattern := variables
	if d.parsed.expanded || strings.HasPrefix(text, "$(") && strings.Contains(text, " ") {
		pattern = shellVariables
	} else if strings.Contains(strings.TrimSpace(text), "\n") {
		pattern = scriptVariables
	}
	if pattern.MatchString(text) {
		d.Placeholders = append(d.Placeholders, Placeholder{
			Path: path, Key: key, Text: text, StaysString: strings.Contains(maskedText, "{{"), regex: pattern,
		})
	}
}

// IsUnknown reports whether the value at path is a placeholder.
func (d *Document) IsUnknown(path jsontree.Path) bool {
	return slices.ContainsFunc(d.Placeholders, func(p Placeholder) bool { return !p.Key && slices.Equal(p.Path, path) })
}

// Filled returns the text with word in each variable.
func (p Placeholder) Filled(word string) string { return p.regex.ReplaceAllLiteralString(p.Text, word) }

// Named returns the text with each variable turned into a word that is fit for a name. Equal variables give
// equal words, so a selector still matches what it names.
func (p Placeholder) Named() string {
	const longest = 30
	return p.regex.ReplaceAllStringFunc(p.Text, func(variable string) string {
		word := strings.Trim(notInName.ReplaceAllString(strings.ToLower(variable), "-"), "-")
		if word == "" || word[0] <= '9' {
			word = "x" + word
		}
		return strings.TrimRight(word[:min(len(word), longest)], "-")
	})
}

// IsWhole reports whether the scalar is one variable and nothing else.
func (p Placeholder) IsWhole() bool { return strings.TrimSpace(p.Filled("")) == "" }
