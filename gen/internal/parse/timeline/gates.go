package timeline

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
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

// maxNamed bounds the settings that are read from a page. One that has more lists them, and asks for none.
const maxNamed = 20

// The groups are a gate that is turned on, and a flag that enables something.
var turnedOn = regexp.MustCompile(`\b([A-Z][A-Za-z]+)=true\b|--((?:enable|allow)-[a-z-]+)(?:=true|[^=a-z-])`)

// TurnedOn returns the gates and flags that a page tells its reader to turn on, each by itself. Not all need exist.
func TurnedOn(source []byte) (each []engine.Settings) {
	for _, match := range turnedOn.FindAllSubmatch(linesWith(source, "=true", "--enable-", "--allow-"), maxNamed) {
		if len(match[1]) > 0 {
			each = append(each, engine.Settings{Gates: map[string]bool{string(match[1]): true}})
		} else {
			each = append(each, engine.Settings{Flags: map[string]string{string(match[2]): "true"}})
		}
	}
	return each
}

var (
	gateName = regexp.MustCompile(`\b[A-Z][A-Za-z0-9]{5,}\b`)
	// A flag stands with its dashes, or else in a code span.
	switchName = regexp.MustCompile("(?:--|`)((?:enable|allow)-[a-z-]+)(=[\"']?false)?")
)

// NamedGates returns the words that a page speaks of as feature gates. Not all need be any.
func NamedGates(source []byte) (gates []string) {
	for line := range bytes.Lines(linesWith(source, "true", "eature", " gate", "-gate", "Gate", "门控", "开关", "特性", "功能")) {
		for _, word := range gateName.FindAll(line, maxNamed) {
			if !slices.Contains(gates, string(word)) && NamesGate(line, string(word)) {
				gates = append(gates, string(word))
			}
		}
	}
	return gates
}

// NamedSwitches returns the flags that enable something, and that a page names other than to turn them off.
func NamedSwitches(source []byte) (flags []string) {
	for _, match := range switchName.FindAllSubmatch(linesWith(source, "enable-", "allow-"), -1) {
		if len(match[2]) == 0 && !slices.Contains(flags, string(match[1])) {
			flags = append(flags, string(match[1]))
		}
	}
	return flags
}

// linesWith spares a pattern the rest of a page, on which it would be slow.
func linesWith(source []byte, texts ...string) (lines []byte) {
	for line := range bytes.Lines(source) {
		if slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(line, []byte(text)) }) {
			lines = append(lines, line...)
		}
	}
	return lines
}
