package prose

import (
	"regexp"
	"strings"
	"sync"
)

// phrase is a pattern that is compiled when it is first needed. In it, § stands for a code span.
func phrase(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.ReplaceAll(pattern, "§", `\x01+`)) })
}

// reach bounds how far from a term a phrase is looked for.
const reach = 100

func (s *Sentence) before(offset int) string { return s.masked[max(s.Start, offset-reach):offset] }
func (s *Sentence) after(offset int) string  { return s.masked[offset:min(s.End, offset+reach)] }

func (t *Term) before() string { return t.Sentence.before(t.Start) }
func (t *Term) after() string  { return t.Sentence.after(t.End) }

// termAt returns the term that starts at an offset, or nil.
func (s *Sentence) termAt(offset int) *Term {
	for _, term := range s.Terms {
		if term.Start == offset {
			return term
		}
	}
	return nil
}

// termAfter returns the term that follows a phrase which starts at an offset, or nil.
func (s *Sentence) termAfter(offset int, pattern *regexp.Regexp) *Term {
	match := pattern.FindStringIndex(s.after(offset))
	if match == nil {
		return nil
	}
	return s.termAt(offset + match[1])
}

// termBefore returns the term that comes before a phrase which ends at an offset, or nil.
func (s *Sentence) termBefore(offset int, pattern *regexp.Regexp) *Term {
	match := pattern.FindString(s.before(offset))
	for _, term := range s.Terms {
		if match != "" && term.End == offset-len(match) {
			return term
		}
	}
	return nil
}

var (
	fieldAfter  = phrase(`^\s*(fields?\b|字段)`)
	fieldBefore = phrase(`(\b[Ff]ield|字段)\s*$`)
	flagAfter   = phrase(`^\s*((command.line )?flag|标志|命令行参数|启动参数)`)
	gateAfter   = phrase(`(?i)^\s*(feature[ -]?gate\b|特性门控|特性开关|功能门|功能开关)`)
	gateBefore  = phrase(`(?i)(feature[ -]?gate|特性门控|特性开关|功能门控?|功能开关)[:：]?\s*$`)
	article     = phrase(`(?i)(\b(an?|the|each|every|one|per|any|this|that)( \w+)? |[个条项该此]\s*)$`)
	gateWord    = phrase(`(?i)gates?\b|门控|功能门|开关`)
	conjunction = phrase(`^"?\s*(\([^()]*\))?\s*(,|,? and|,? or|/|、|，|和|或者?|与|及)\s*"?`)
)

// IsCalledField reports whether the text calls a term a field.
func (t *Term) IsCalledField() bool {
	return fieldAfter().MatchString(t.after()) || fieldBefore().MatchString(t.before())
}

// IsCalledFlag reports whether the text calls a term a flag.
func (t *Term) IsCalledFlag() bool { return flagAfter().MatchString(t.after()) }

// IsCalledGate reports whether the text calls a term a feature gate.
func (t *Term) IsCalledGate() bool {
	return gateAfter().MatchString(t.after()) || t.Style != Plain && gateBefore().MatchString(t.before())
}

// HasArticle reports whether a term is used as a noun that can be counted.
func (t *Term) HasArticle() bool { return article().MatchString(t.before()) }

// SpeaksOfGates reports whether a sentence has a word for a feature gate.
func (s *Sentence) SpeaksOfGates() bool { return gateWord().MatchString(s.masked[s.Start:s.End]) }

// Joined returns the term that a comma, "and" or "or" joins to this one, or nil.
func (t *Term) Joined() *Term {
	match := conjunction().FindStringIndex(t.after())
	if match == nil {
		return nil
	}
	next := t.Sentence.termAt(t.End + match[1])
	if next != nil && (next.Text == "and" || next.Text == "or") {
		return next.Next()
	}
	return next
}

const partWord = `(?:(?:command.line )?(?:field|flag|option|parameter|argument)s? )?`

var (
	ownerAfter  = phrase(`^ ` + partWord + `(?:of|in|on) (?:(?:the|an?|your|each) )?`)
	ownerBefore = phrase(`(?:['’]s |\s*(?:对象|资源|组件)?中?的\s*|\s*(?:组件)?中(?:设置|配置|添加)\s*)$`)
	// What follows shows that a name is only part of a longer one, as in "the Pod template".
	ownerGoesOn = phrase(`^(?:['’]s\b| (?:template|controller|pod|[A-Z]))`)
)

// Owner returns the term that the grammar makes a term's owner, as in "`x` of a Pod" and "the Pod's `x`", or nil.
func (t *Term) Owner() *Term {
	owner := t.Sentence.termBefore(t.Start, ownerBefore())
	if owner != nil {
		return owner
	}
	last := t
	for next := t.Joined(); next != nil && next.Style == t.Style; next = next.Joined() {
		last = next
	}
	owner = t.Sentence.termAfter(last.End, ownerAfter())
	if owner == nil || ownerGoesOn().MatchString(owner.after()) && !strings.HasPrefix(owner.after(), " API") || owner.Joined() != nil && owner.Joined().Style == CodeSpan {
		return nil
	}
	return owner
}

var (
	assignment = phrase(`^\s*(?:(?:field|字段的?值?)\s*)?(?:(?:is|be|was) set (?:to|as)|set to|must be|should be|is|=|被?设置[为成]|设为|必须[为是]|为|是)\s*"?`)
	setBefore  = phrase(`\b[Ss]et(?:s|ting)? (?:the )?$`)
	toAfter    = phrase(`^(?: field)?(?: (?:of|in|on) (?:(?:the|an?|your) )?(?:\w+|§))? to "?`)
	choices    = phrase(`(?i)(?:\b(?:valid|possible|allowed|supported|available|accepted) (?:values|options)(?: (?:for|of) (?:the )?§(?: field)?)?(?: are| include|:)+|^(?:\w+ )?values:|\b(?:must|can) be (?:one of|either):?|\bcan be(?: set to)?|(?:可选值|取值|有效值)(?:有|为|是|包括)?[:：]?)\s*"?`)
)

// Assigned returns the values that the text gives a term, as in "`x` is set to `A` or `B`".
func (t *Term) Assigned() []*Term {
	value := t.Sentence.termAfter(t.End, assignment())
	if value == nil && setBefore().MatchString(t.before()) {
		value = t.Sentence.termAfter(t.End, toAfter())
	}
	return series(value)
}

// Choices returns the values of a phrase like "valid values are `A` and `B`".
func (s *Sentence) Choices() []*Term {
	text := s.masked[s.Start:s.End]
	if !containsAny(text, "alues", "ptions", "one of", "either", "can be", "值") {
		return nil
	}
	match := choices().FindStringIndex(text)
	if match == nil {
		return nil
	}
	values := series(s.termAt(s.Start + match[1]))
	if len(values) < 2 {
		return nil
	}
	return values
}

// series returns a term and those that are joined to it, as long as they are written alike.
func series(first *Term) (terms []*Term) {
	for term := first; term != nil && term.Style == first.Style; term = term.Joined() {
		terms = append(terms, term)
	}
	return terms
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

var (
	version = phrase(`(?i)(since |自\s*|从\s*)?(?:(?:[a-z]+ )?\b(?:v\d+\.\d+|1\.\d\d\b)|\b(?:karmada|kubernetes|version|release)[ -]?\d\.\d+)`)
	absence = phrase(`(?i)\b(no|not|without|omit\w*|absent|unset|nil|empty|missing)\b|[未不没]|省略|为空`)
	helm    = phrase(`(?i)\bhelm\b|\bcharts?\b|values\.ya?ml|--set\b`)
)

var otherTimes = []string{
	"deprecat", "been removed", "was removed", "were removed", "will be removed", "removed in ", "dropped", "renamed", "no longer",
	"formerly", "previously", "replaced by", "in favor of", "in favour of", "older ", "earlier ", "previous version", "previous release",
	"future ", "has no ", "have no ", "there is no ", "not have ", "not exist",
	"弃用", "废弃", "已移除", "已被移除", "已删除", "不再", "更名", "旧版本", "老版本", "未来",
}

// TellsOfAnotherTime reports whether a sentence speaks of what was, will be, or is not there.
func (s *Sentence) TellsOfAnotherTime() bool {
	return containsAny(strings.ToLower(s.masked[s.Start:s.End]), otherTimes...)
}

// TellsOfAnotherTime reports whether a passage's last sentence does, which is the one that introduces what follows.
func (p *Passage) TellsOfAnotherTime() bool {
	return len(p.Sentences) > 0 && p.Sentences[len(p.Sentences)-1].TellsOfAnotherTime()
}

// Releases counts the releases that a sentence names, and says whether it tells what has held since one.
func (s *Sentence) Releases() (count int, since bool) {
	text := s.masked[s.Start:s.End]
	if !strings.ContainsAny(text, "0123456789") {
		return 0, false
	}
	for _, match := range version().FindAllStringSubmatch(text, -1) {
		count++
		since = since || match[1] != ""
	}
	return count, since
}

// SpeaksOfAbsence reports whether a sentence speaks of something that is left out.
func (s *Sentence) SpeaksOfAbsence() bool { return absence().MatchString(s.masked[s.Start:s.End]) }

// SpeaksOfHelm reports whether a passage names Helm or its values, whose keys look like fields.
func (p *Passage) SpeaksOfHelm() bool { return helm().MatchString(p.Text) }
