package flagtext

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Text is a stretch of a block.
type Text struct {
	Text string
	Span diag.Span
}

// Help is what a block shows of a program's --help.
type Help struct {
	// Usage is the program that a line such as "Usage: x [flags]" names.
	Usage string
	Flags []ListedFlag
	Gates []ListedGate
}

// ListedFlag is a flag's entry. Default is empty if the entry gives none.
type ListedFlag struct{ Name, Default Text }

// ListedGate is a line of the entry for --feature-gates.
type ListedGate struct{ Name, Stage, Default Text }

var (
	entry       = pattern(`^\s*(?:-\w, )?--([a-zA-Z][\w-]*)(?:(?: [^\s-]\S*(?: \S+>)?)?\s{2,}[^\s\\#]|='.*':$|=\S*:$)`)
	bareEntry   = pattern(`^\s*(?:-\w, )?--([a-zA-Z][\w-]*)(?: \w+)?$`)
	listedValue = pattern(`\(default "?([^\s"]+)"?\)$`)
	gateEntry   = pattern(`(\w+)=true\|false \((\w+) - default=(true|false)\)`)
	usage       = pattern(`(?m)^(?:Usage:)?\s*([a-z][a-z -]+?) \[flags\]`)
	// Kubernetes' reference pages have a table in HTML.
	htmlEntry = pattern(`^<td colspan="2">(?:-\w, )?--([a-zA-Z][\w-]*)(?:.*Default: "?([^\s"<&]+)"?</td>)?`)
)

// ReadHelp returns the entries of a block. It has none unless it is laid out as --help does it.
func ReadHelp(text string) (help Help) {
	lines := split(text)
	for i, l := range lines {
		at := func(match []int, group int) Text {
			start := max(match[2*group], 0)
			end := max(match[2*group+1], 0)
			return Text{l.text[start:end], diag.Span{Start: l.start + start, End: l.start + end}}
		}
		if strings.Contains(l.text, "=true|false") {
			for _, match := range gateEntry().FindAllStringSubmatchIndex(l.text, -1) {
				help.Gates = append(help.Gates, ListedGate{at(match, 1), at(match, 2), at(match, 3)})
			}
		}
		if strings.HasPrefix(l.text, "<td") {
			match := htmlEntry().FindStringSubmatchIndex(l.text)
			if match != nil {
				help.Flags = append(help.Flags, ListedFlag{at(match, 1), at(match, 2)})
			}
			continue
		}
		match := entryAt(lines, i)
		if match != nil {
			help.Flags = append(help.Flags, ListedFlag{Name: at(match, 1)})
		}
		tail := strings.LastIndex(l.text, "(default ")
		if tail >= 0 && len(help.Flags) > 0 {
			l = line{l.text[tail:], l.start + tail}
			match = listedValue().FindStringSubmatchIndex(l.text)
			if match != nil {
				help.Flags[len(help.Flags)-1].Default = at(match, 1)
			}
		}
	}
	if len(help.Flags) > 0 && strings.Contains(text, "[flags]") {
		match := usage().FindStringSubmatch(text)
		if match != nil {
			help.Usage = match[1]
		}
	}
	return help
}

// entryAt matches a line that starts an entry, whose text stands beside it or is indented below.
func entryAt(lines []line, i int) []int {
	text := lines[i].text
	if !strings.HasPrefix(strings.TrimSpace(text), "-") || i > 0 && strings.HasSuffix(lines[i-1].text, `\`) {
		return nil
	}
	match := entry().FindStringSubmatchIndex(text)
	if match != nil || i+1 == len(lines) {
		return match
	}
	below := strings.TrimLeft(lines[i+1].text, " \t")
	if below == "" || below[0] == '-' || len(lines[i+1].text)-len(below) <= strings.Index(text, "--") {
		return nil
	}
	return bareEntry().FindStringSubmatchIndex(text)
}
