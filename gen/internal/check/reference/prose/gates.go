package prose

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Switch is a statement that something is on or off by default.
type Switch struct {
	On bool
	// Span holds the words that say so, and Opposite is what would say the reverse, if one word does.
	Span     diag.Span
	Opposite string
}

var (
	switched = phrase(`(?i)(not |n't )?\b(?:turned |switched )?(enabled|disabled|on|off) by default|` +
		`\bdefault(?: state| value)?(?: is|s to|[:：=]),? ?()(enabled|disabled|on|off|true|false|§)|` +
		`默认(?:值|状态|情况下)?[，,:：]?\s*(?:是|为|处于|已)?\s*([不未])?被?(开启|启用|打开|关闭|禁用|true|false|§)`)
	// switchCues spare the pattern the other uses of the word. Each of its matches has one.
	switchCues = []string{"by default", "default is", "defaults to", "default state", "default value", "default:", "default：", "default=", "默认"}
	opposites  = map[string]string{
		"enabled": "disabled", "on": "off", "true": "false", "开启": "关闭", "启用": "禁用", "打开": "关闭",
		"disabled": "enabled", "off": "on", "false": "true", "关闭": "开启", "禁用": "启用",
	}
	onWords = []string{"enabled", "on", "true", "开启", "启用", "打开"}
)

// Switch returns the one statement of a sentence that something is on or off by default.
func (s *Sentence) Switch() (Switch, bool) {
	text := s.masked[s.Start:s.End]
	if !containsAny(text, "efault", "默认") || !containsAny(strings.ToLower(text), switchCues...) {
		return Switch{}, false
	}
	matches := switched().FindAllStringSubmatchIndex(text, -1)
	if len(matches) != 1 {
		return Switch{}, false
	}
	groups := matches[0][2:]
	for groups[2] < 0 {
		groups = groups[4:]
	}
	start := s.Start + groups[2]
	end := s.Start + groups[3]
	written := s.Text[start:end]
	word := strings.ToLower(written)
	stated := Switch{On: slices.Contains(onWords, word) != (groups[1] > groups[0]), Span: s.span(start, end), Opposite: opposites[word]}
	if stated.Opposite != "" && written != word {
		stated.Opposite = strings.ToUpper(stated.Opposite[:1]) + stated.Opposite[1:]
	}
	return stated, stated.Opposite != ""
}

// Stage returns the one stage that a sentence names, as Alpha, Beta or GA, with its term.
func (s *Sentence) Stage() (stage string, at *Term) {
	for _, term := range s.Terms {
		named := stageOf(term)
		if named != "" && stage != "" && named != stage {
			return "", nil
		}
		if named != "" && stage == "" {
			stage = named
			at = term
		}
	}
	return stage, at
}

func stageOf(term *Term) string {
	switch term.Text {
	case "alpha", "Alpha", "ALPHA":
		return "Alpha"
	case "beta", "Beta", "BETA":
		return "Beta"
	case "GA", "Stable":
		return "GA"
	}
	return ""
}

var continues = phrase(`(?i)^\s*(it\b|th(is|e) (feature|gate)|stage:|default( \w+)?:|目前|当前|它|[该此](特性|功能)|默认|阶段)`)

// Continues reports whether a sentence opens as one does that goes on about the last subject.
func (s *Sentence) Continues() bool { return continues().MatchString(s.masked[s.Start:s.End]) }
