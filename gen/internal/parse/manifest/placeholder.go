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
	variablePattern = markedPattern + `|\{\{.*?\}\}|\$\{[^{}]*\}|\$\([A-Za-z_]\w*\)|\$[A-Za-z_]\w*|<[^\s<>=](?:&?[^<>\n&])*>|\.{3,}|…+|\b(?:[xX]{3,}|x(?:\.x)+)\b|\*{3,}`
	markedPattern   = `@[A-Za-z_][\w-]*@|\[(?:\.{3,}|…+)\]`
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

	// upperCase matches MY_NAME, the _ID_ of job_ID_, and YOUR-BUCKET.
	upperCase = regexp.MustCompile(`_?[A-Z][A-Z\d]*(?:_[A-Z\d]+)+_?|_+[A-Z][A-Z\d]*_+|\b[A-Z]{2,}(?:-[A-Z]{2,})+\b`)
	// unknownNumber matches the x's of xx or XXGi.
	unknownNumber = regexp.MustCompile(`^[xX]{1,2}`)
	numberOfXs    = regexp.MustCompile(`^[xX]{1,2}(?:[KMGT]i?|[smh%])?$`)
	alternatives  = regexp.MustCompile(`^["']?[\w./-]+["']?(?: *\| *["']?[\w./-]+["']?)+$`)
	anyText       = regexp.MustCompile(`.+`)
	// typeNames stand for values in a reference of fields.
	typeNames = []string{"array", "bool", "boolean", "duration", "int", "int32", "int64", "integer", "number", "object", "string"}
)

func (d *Document) notePlaceholder(path jsontree.Path, maskedText string, key bool) {
	text := unmask(maskedText)
	found := Placeholder{Path: path, Key: key, Text: text, StaysString: strings.Contains(maskedText, "{{")}
	if found.regex = d.variablesIn(text); found.regex != nil {
		d.Placeholders = append(d.Placeholders, found)
	} else if found.regex = suspectVariablesIn(found); found.regex != nil {
		d.Suspects = append(d.Suspects, found)
	}
}

// variablesIn returns the pattern of the variables in a scalar, or nil if it has none.
func (d *Document) variablesIn(text string) *regexp.Regexp {
	if !strings.ContainsAny(text, "{$<…*`|@") && !strings.Contains(text, "...") && !strings.Contains(text, "x.x") && !strings.Contains(strings.ToLower(text), "xxx") {
		return nil
	}
	pattern := variables
	if d.parsed.expanded || strings.HasPrefix(text, "$(") && strings.Contains(text, " ") {
		pattern = shellVariables
	} else if strings.Contains(strings.TrimSpace(text), "\n") {
		pattern = scriptVariables
	}
	if !pattern.MatchString(text) {
		return nil
	}
	return pattern
}

// suspectVariablesIn is variablesIn for the forms that a real value can have too.
func suspectVariablesIn(scalar Placeholder) *regexp.Regexp {
	text := scalar.Text
	switch {
	case len(text) > maxVariable:
		return nil
	case strings.Contains(text, "|") && alternatives.MatchString(text):
		return anyText
	case scalar.Key:
		return nil
	case slices.Contains(typeNames, text), standsForField(text, scalar.Path):
		return anyText
	case len(text) <= len("xxGi") && numberOfXs.MatchString(text):
		return unknownNumber
	case strings.ContainsAny(text, "_-") && strings.ToLower(text) != text && upperCase.MatchString(text):
		return upperCase
	}
	return nil
}

// standsForField recognises `containerPort: PORT`, and any word in capitals for an object's name or namespace.
// Elsewhere such a word is more likely a mistake, as in `protocol: HTTP`.
func standsForField(text string, path jsontree.Path) bool {
	if len(path) == 0 || text != strings.ToUpper(text) || text == strings.ToLower(text) {
		return false
	}
	key := path[len(path)-1]
	return key == "namespace" || slices.Equal(path, jsontree.Path{"metadata", "name"}) || len(text) >= len("NAME") && strings.HasSuffix(strings.ToUpper(key), text)
}

// noteLetterN records a number that is written as n, which kubectl reads as false.
func (d *Document) noteLetterN(path jsontree.Path) {
	if !path.HasPrefix(d.at) {
		return
	}
	node := d.root
	for _, element := range path[len(d.at):] {
		if _, node = childOf(node, element); node == nil {
			return
		}
	}
	if strings.EqualFold(node.Value, "n") {
		d.Suspects = append(d.Suspects, Placeholder{Path: path, Text: node.Value, regex: anyText})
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
