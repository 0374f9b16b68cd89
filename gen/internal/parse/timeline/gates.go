package timeline

import (
	"bytes"
	"regexp"
)

// Some gates are named like a kind or a plain word, so the name alone does not do.
var (
	gateAfter    = regexp.MustCompile("(?i)^(?:=true|[`*\"']*:? ?(?:true|(?:feature[ -]?)?gate|(?:特性|功能)?(?:门控|开关)))")
	gateBefore   = regexp.MustCompile("(?i)(?:\\bgates?|featuregates?|门控|开关)[`*\"':：= ]*$")
	featureAfter = regexp.MustCompile("^[`*\"']* ?(?:feature|特性|功能)")
	enables      = regexp.MustCompile(`(?i)enabl|启用|开启`)
)

// NamesGate reports whether a page speaks of a feature gate, so that its readers know that they need it.
func NamesGate(source []byte, gate string) bool {
	for line := range bytes.Lines(source) {
		for from := 0; bytes.Contains(line[from:], []byte(gate)); {
			start := from + bytes.Index(line[from:], []byte(gate))
			from = start + len(gate)
			before, after := line[max(start-maxGateLead, 0):start], line[from:]
			if start > 0 && isLetter(line[start-1]) || len(after) > 0 && isLetter(after[0]) {
				continue
			}
			if gateAfter.Match(after) || gateBefore.Match(before) || featureAfter.Match(after) && enables.Match(line) {
				return true
			}
		}
	}
	return false
}

// maxGateLead is how far before a gate's name the word "gate" may stand.
const maxGateLead = 30

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
