package flagtext

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

type word struct {
	text  string
	start int
}

var (
	wordPattern = pattern(`(?:"[^"]*"|'[^']*'|<[^<>]*>|\$\([^()]*\)|[^\s"'])+`)
	flagName    = pattern(`^--([a-zA-Z](?:[\w-]*[a-zA-Z\d])?)(=|$)`)
)

// words splits a line from a column on, and says whether the command ends on it.
func words(l line, column int) (all []word, ended bool) {
	for _, at := range wordPattern().FindAllStringIndex(l.text[column:], -1) {
		text := l.text[column+at[0] : column+at[1]]
		switch {
		case text[0] == '#':
			return all, false
		case text == "--" || strings.ContainsAny(text[:1], "|&;>"):
			return all, true
		}
		bare := strings.TrimLeft(text, `["'`)
		start := l.start + column + at[0] + len(text) - len(bare)
		bare = strings.TrimRight(bare, `]"',;\`)
		if bare != "" && bare != "-" {
			all = append(all, word{bare, start})
		}
		if strings.HasSuffix(text, ";") {
			return all, true
		}
	}
	return all, false
}

func flags(words []word) (all []Flag) {
	for i, w := range words {
		match := flagName().FindStringSubmatch(w.text)
		if match == nil {
			continue
		}
		flag := Flag{Name: match[1], Span: diag.Span{Start: w.start + 2, End: w.start + 2 + len(match[1])}}
		if match[2] != "" {
			flag.Value = w.text[len(match[0]):]
			flag.ValueStart = w.start + len(match[0])
		} else if i+1 < len(words) && !strings.HasPrefix(words[i+1].text, "-") {
			flag.Value = words[i+1].text
			flag.ValueStart = words[i+1].start
		}
		all = append(all, flag)
	}
	return all
}

// InLine returns the flags of one line.
func InLine(text string) []Flag {
	found, _ := words(line{text: text}, 0)
	return flags(found)
}

// Gate is the name of a feature gate that is set.
type Gate struct {
	Name string
	Span diag.Span
}

var gateSetting = pattern(`(?:^|[,"':])\s*([A-Z]\w+)=(?:true|false)\b`)

// Gates returns the gates that a flag sets. It returns none for any other flag than --feature-gates.
func (f Flag) Gates() (gates []Gate) {
	if f.Name != "feature-gates" {
		return nil
	}
	for _, match := range gateSetting().FindAllStringSubmatchIndex(f.Value, -1) {
		gates = append(gates, Gate{f.Value[match[2]:match[3]], diag.Span{Start: f.ValueStart + match[2], End: f.ValueStart + match[3]}})
	}
	return gates
}
