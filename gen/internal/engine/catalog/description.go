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

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!] +[A-Z"]`) })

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
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if !strings.HasSuffix(text[:end[0]], "e.g") && !strings.HasSuffix(text[:end[0]], "i.e") {
			all = append(all, text[start:end[0]+1])
			start = end[1] - 1
		}
	}
	return append(all, text[start:])
}
