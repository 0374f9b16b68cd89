package catalog

import (
	"regexp"
	"strings"
	"sync"
)

// Description is what is kept of upstream's text about a field, a value, a flag or a gate.
type Description struct {
	// Summary is its opening sentences, and Default those that speak of a default.
	Summary, Default string
	// Deprecated is the sentence that starts "Deprecated:", without that word.
	Deprecated string
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!] +([A-Z"]|\d\. )`) })

// goesOn matches what has a full stop and is no sentence: an abbreviation, or the number of a list's item.
var goesOn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:e\.g|i\.e|^(?:Notes?: )?\d)$`) })

// Describe cuts a text down.
func Describe(text string) Description {
	const summaryLength = 240
	var d Description
	full := false
	for _, sentence := range sentences(strings.Join(strings.Fields(text), " ")) {
		full = full || d.Summary != "" && len(d.Summary)+len(sentence) > summaryLength
		if !full {
			d.Summary = strings.TrimSpace(d.Summary + " " + sentence)
		}
		if strings.Contains(strings.ToLower(sentence), "default") {
			d.Default = strings.TrimSpace(d.Default + " " + sentence)
		}
		_, note, found := strings.Cut(sentence, "Deprecated: ")
		if found && d.Deprecated == "" {
			d.Deprecated = note
		}
	}
	return d
}

func sentences(text string) (all []string) {
	start := 0
	for _, end := range sentenceEnd().FindAllStringSubmatchIndex(text, -1) {
		if !goesOn().MatchString(text[start:end[0]]) {
			all = append(all, text[start:end[0]+1])
			start = end[2]
		}
	}
	return append(all, text[start:])
}
