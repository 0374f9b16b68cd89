package site

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

var (
	keyAndValue = regexp.MustCompile(`^["']?(\w+)["']?[ \t]*[:=][ \t]*(.*)`)
	// opensBlock matches a value that the indented lines below it belong to.
	opensBlock = regexp.MustCompile(`^$|^[|>#&]|[\[{,]$`)
)

// salvage reads broken front matter one key at a time, so that a slip in one does not cost a page its address.
func salvage(text string, isTOML bool) (matter frontMatter) {
	decode := yaml.Unmarshal
	if isTOML {
		decode = toml.Unmarshal
		text, _, _ = strings.Cut(text, "\n[") // the keys of a table are not the page's
	}
	// The first of two entries with one key counts.
	for _, entry := range slices.Backward(entriesOf(text)) {
		if decode([]byte(entry), &matter) == nil {
			continue
		}
		// A value that needed quotes is taken as it is written.
		match := keyAndValue.FindStringSubmatch(entry)
		if match != nil && !opensBlock.MatchString(strings.TrimSpace(match[2])) {
			_ = yaml.Unmarshal([]byte(match[1]+": "+strconv.Quote(strings.Trim(match[2], "\"' \t\r"))), &matter)
		}
	}
	return matter
}

// entriesOf cuts front matter before each of its own keys. One that is indented by mistake counts too.
func entriesOf(text string) []string {
	var entries []string
	start, end := 0, 0
	inBlock := false
	for line := range strings.Lines(text) {
		match := keyAndValue.FindStringSubmatch(strings.TrimSpace(line))
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if match != nil && (indent == 0 || !inBlock) {
			entries = append(entries, text[start:end])
			start = end + indent
			inBlock = opensBlock.MatchString(match[2])
		}
		end += len(line)
	}
	return append(entries, text[start:])
}

// maxTriedLines bounds the search for a fault, which reads the text again for each line.
const maxTriedLines = 200

// firstBadLine returns the number of the line after the longest start of some YAML that is well formed. The parser's own
// number is often that of the line before, or of the start of the enclosing list.
func firstBadLine(text string) int {
	lines := slices.Collect(strings.Lines(text))
	good := min(len(lines)-1, maxTriedLines)
	for good > 0 && yaml.Unmarshal([]byte(strings.Join(lines[:good], "")), new(yaml.Node)) != nil {
		good--
	}
	return good + 1
}
