package prose

import (
	"slices"
	"strings"
)

// Default is a sentence's statement that something has a value by default.
type Default struct {
	Value Value
	// Cue is the offset of the word "default".
	Cue int
	// Of holds the words that say whose default it is, as in "the default `x` is" and "the timeout defaults to".
	// With none, it is that of whatever the text is about.
	Of []*Term
	// Marked is set if the value is singled out among others, as in "`A` (default)". It cannot be rewritten.
	Marked bool
}

// Value is a value as prose writes it.
type Value struct {
	*Term
	// Unit is the word after a number, if that is a unit: s, m, h and ms for times, or else "?".
	Unit string
}

var (
	cue = phrase(`(?i)\bdefault(?:s|ing|ed)?\b|默认|缺省`)

	defaultsTo  = phrase(`^ to (?:be )?"?`)
	defaultIs   = phrase(`(?i)^(?: value| setting| state)?(?: is set to | is | will be |\s*[:：=]\s*| of )"?`)
	inBrackets  = phrase(`^ "?`)
	nounIs      = phrase(`^(?: value)?(?: of| for)?(?: the)?(?: (?:[\w.-]+|§)){1,3}?(?: (?:of|in|on|for) (?:an?|the) (?:\w+|§))?(?: is set to | is |: )"?`)
	byDefault   = phrase(`^,? (?:the )?(?:[\w.-]+|§)(?: field| flag)? is (?:set to )?"?`)
	chinese     = phrase(`^(?:值|状态|情况下)?[，,]?\s*(?:设置为|设为|为|是|[:：])?\s*["“]?`)
	by          = phrase(`(?i)\bby $`)
	valueBy     = phrase(`"?(?: (?:second|minute|hour)s?)? by $`)
	isBefore    = phrase(`(?:\bis|['’]s|\bbe|\bset to) "?$|\("?$`)
	opensMark   = phrase(`"?\s*[(（](?:the )?$`)
	closesMark  = phrase(`^(?: value|值)?[)）]`)
	isThe       = phrase(`"?(?:,? which)? is (?:also )?the $`)
	chineseThis = phrase(`这是(?:\s*§\s*的)?$`)
	endsClaim   = phrase(`^(?: value| option| setting|值)?(?:(?: of| for)?(?: the)? §)?(?: field)?\s*(?:[.,;)。，]|$)`)
)

// Defaults returns the defaults that a sentence states.
func (s *Sentence) Defaults() (all []Default) {
	text := s.masked[s.Start:s.End]
	if !containsAny(text, "efault", "默认", "缺省") {
		return s.fallback()
	}
	for _, match := range cue().FindAllStringIndex(text, -1) {
		start := s.Start + match[0]
		end := s.Start + match[1]
		word := s.termAt(start)
		isChinese := text[match[0]] > 'z'
		if !isChinese && (word == nil || word.End != end) {
			continue
		}
		stated := s.markedDefault(start, end)
		if stated.Value.Term == nil {
			stated = s.givenDefault(start, end, isChinese)
		}
		if stated.Value.Term != nil {
			stated.Cue = start
			stated.Value.Unit = unitAfter(stated.Value.Term)
			stated.Of = slices.DeleteFunc(slices.Clone(stated.Of), isFiller)
			all = append(all, stated)
		}
	}
	return all
}

const (
	ifOmitted  = `^(?:If|When) (?:(?:[\w ]*§(?: field)? is |it is )?(?:omitted|unset|unspecified|left out|not (?:set|specified))|you (?:omit|leave out|do not set) (?:the )?§(?: field)?)`
	valueTaken = `, (?:then )?(?:(§) (?:is|will be) (?:used|assumed)|it is (§)\.?$)`
)

var usedIfOmitted = phrase(ifOmitted + valueTaken)

// fallback reads "If `x` is omitted, `A` is used" and "If you omit `x`, it is `A`".
func (s *Sentence) fallback() []Default {
	match := usedIfOmitted().FindStringSubmatchIndex(s.after(s.Start))
	if match == nil {
		return nil
	}
	value := s.termAt(s.Start + max(match[2], match[4]))
	named := slices.DeleteFunc(s.termsIn(s.Start, value.Start), func(term *Term) bool { return term.Style != CodeSpan })
	return []Default{{Value: Value{Term: value}, Cue: value.Start, Of: named}}
}

// markedDefault reads "`A` (default)", "`A` is the default `x`" and "`A`: … This is the default".
func (s *Sentence) markedDefault(start, end int) Default {
	if closesMark().MatchString(s.after(end)) {
		value := s.termBefore(start, opensMark())
		if value != nil {
			return Default{Value: Value{Term: value}, Marked: true}
		}
	}
	rest := endsClaim().FindString(s.after(end))
	if rest == "" && end < s.End {
		return Default{}
	}
	value := s.termBefore(start, isThe())
	this := chineseThis().FindString(s.before(start))
	if this != "" || value != nil && value.Style == Plain && slices.Contains([]string{"this", "it"}, strings.ToLower(value.Text)) {
		value = s.Lead()
	}
	return Default{Value: Value{Term: value}, Marked: true, Of: s.termsIn(start-len(this), end+len(rest))}
}

func (s *Sentence) givenDefault(start, end int, isChinese bool) Default {
	given := func(value *Term, of []*Term) Default { return Default{Value: Value{Term: value}, Of: of} }
	if isChinese {
		return given(s.termAfter(end, chinese()), nil)
	}
	if by().MatchString(s.before(start)) {
		value := s.termBefore(start, valueBy())
		if value != nil && isBefore().MatchString(value.before()) {
			return given(value, s.subjectBefore(value.Start))
		}
		value = s.termAfter(end, byDefault())
		if value == nil {
			return Default{}
		}
		return given(value, s.termsIn(end, value.Start))
	}
	value := s.termAfter(end, defaultsTo())
	if value != nil {
		return given(value, s.subjectBefore(start))
	}
	value = s.termAfter(end, nounIs())
	direct := s.termAfter(end, defaultIs())
	if value != nil && (direct == nil || strings.HasSuffix(direct.before(), " of ")) {
		return given(value, s.termsIn(end, value.Start))
	}
	// "(default 5)", or a sentence that is only "Default false."
	isAlone := len(s.Terms) > 1 && s.Terms[len(s.Terms)-2].Start == start && (start == s.Start || strings.HasSuffix(s.before(start), ". "))
	if direct == nil && (isAlone || strings.HasSuffix(s.before(start), "(")) {
		direct = s.termAfter(end, inBrackets())
	}
	return given(direct, nil)
}

// subjectBefore returns the word that a verb follows directly, if there is one.
func (s *Sentence) subjectBefore(verb int) []*Term {
	for _, term := range slices.Backward(s.termsIn(s.Start, verb)) {
		if strings.Trim(s.masked[term.End:verb], ` "`) != "" {
			return nil
		}
		if !slices.Contains([]string{"is", "be", "will", "set", "to", "field", "flag", "option", "parameter"}, term.Text) {
			return []*Term{term}
		}
		verb = term.Start
	}
	return nil
}

func (s *Sentence) termsIn(start, end int) (terms []*Term) {
	for _, term := range s.Terms {
		if start <= term.Start && term.End <= end {
			terms = append(terms, term)
		}
	}
	return terms
}

var fillers = strings.Fields("and but default field flag for is it of option or parameter s set setting that the this to value which")

func isFiller(term *Term) bool {
	return term.Style == Plain && slices.Contains(fillers, strings.ToLower(term.Text))
}

var unit = phrase(`(?i)^\s*(?:(sec(?:ond)?s?\b|秒)|(min(?:ute)?s?\b|分钟)|(hours?\b|小时)|(milliseconds?\b|ms\b|毫秒)|` +
	`((?:days?|years?|[kmg]i?b?|\w*bytes?|times|percent)\b|[天年倍*×]|,\d))`)

func unitAfter(value *Term) string {
	for i, word := range unit().FindStringSubmatch(value.after()) {
		if i > 0 && word != "" {
			return []string{"s", "m", "h", "ms", "?"}[i-1]
		}
	}
	return ""
}
