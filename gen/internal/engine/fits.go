package engine

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	placeholder = regexp.MustCompile(`[xX]{3,}|\.{3,}|…+|\*{3,}|<[\pL\d_ -]+>|` + anyMask.String())
	// The tools print these themselves.
	printedMarks = []string{"<none>", "<nil>", "<pending>", "<unknown>", "<unset>", "<invalid>"}
)

func placeholdersIn(text string) [][]int {
	if !strings.ContainsAny(text, "xX.…*<(") {
		return nil
	}
	return slices.DeleteFunc(placeholder.FindAllStringIndex(text, -1), func(at []int) bool { return slices.Contains(printedMarks, text[at[0]:at[1]]) })
}

// HasPlaceholder reports whether an author has written something like <name>, xxx or ... for a part of a text.
func HasPlaceholder(pasted string) bool { return len(placeholdersIn(pasted)) > 0 }

// IsJudged reports whether Fits has more to go by than the forms of free values.
func IsJudged(printed, pasted string) bool {
	if printed == pasted && !HasMask(printed) {
		return true
	}
	rest := pasted
	for _, at := range slices.Backward(placeholdersIn(pasted)) {
		rest = rest[:at[0]] + rest[at[1]:]
	}
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return (rest == pasted || strings.ContainsFunc(rest, isWord)) && (!HasMask(printed) || strings.ContainsFunc(ReplaceMasks(printed, ""), isWord))
}

// Fits reports whether a pasted text could be the printed one. Each mask of the printed text takes a value of its form, and
// each placeholder of the pasted one takes any. All the rest is compared, however it is spaced and wrapped.
func Fits(printed, pasted string) bool {
	if printed == pasted || printed == Masked {
		return true
	}
	if differAtOnce(printed, pasted) {
		return false
	}
	p := patternOf(strings.TrimSpace(pasted))
	at, before := p.reach([]int{0}), ' '
	for rest := strings.TrimSpace(printed); rest != "" && len(at) > 0; {
		r, size := utf8.DecodeRuneInString(rest)
		switch mask := maskAt(rest); {
		case mask != "":
			r, size = 'a', len(mask)
			if mask == Masked && before == '-' {
				mask = MaskedSuffix
			}
			at = p.afterMask(at, mask)
		case unicode.IsSpace(r):
			size = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
			next, _ := utf8.DecodeRuneInString(rest[size:])
			at = p.afterSpace(at, strings.Contains(rest[:size], "\n"), separates(before) || separates(next) && maskAt(rest[size:]) == "")
		default:
			at = p.after(at, func(unit rune) bool { return unit == r }, isHole)
		}
		rest, before = rest[size:], r
	}
	return slices.Contains(at, len(p))
}

// differAtOnce reports whether two texts have other letters or digits before any mask or placeholder. Most pairs of lines do.
func differAtOnce(printed, pasted string) bool {
	isPlain := func(b byte) bool {
		return (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) && b < utf8.RuneSelf && b != 'x' && b != 'X'
	}
	for i := range min(len(printed), len(pasted)) {
		b := pasted[i]
		switch {
		case printed[i] != b:
			return isPlain(printed[i]) && isPlain(b)
		case b == '<', b == '(', b >= utf8.RuneSelf, i > 0 && b == pasted[i-1] && strings.IndexByte("xX.*", b) >= 0:
			return false
		}
	}
	return false
}

func maskAt(text string) string {
	if !strings.HasPrefix(text, maskStart) {
		return ""
	}
	mask := anyMask.FindString(text)
	if !strings.HasPrefix(text, mask) {
		return ""
	}
	return mask
}

// separates reports whether a mark ends a word by itself, so that a space beside it says nothing.
func separates(r rune) bool { return strings.ContainsRune(`,:;{}[]()|="`, r) }

// pattern is a pasted text, with one unit for each placeholder and each run of spaces. Fits follows all the places
// in it that the printed text so far can have led to.
type pattern []rune

const (
	// optionalSpace may or may not be in the printed text.
	optionalSpace rune = -1 - iota
	// wordHole stands for a part of a word, lineHole for a part of a line, and textHole for anything.
	wordHole
	lineHole
	textHole
)

func isHole(unit rune) bool { return unit <= wordHole }

// wrapWidth is the least at which a terminal breaks a line inside a word.
const wrapWidth = 60

func patternOf(pasted string) (p pattern) {
	holes, lineStart := placeholdersIn(pasted), 0
	for i := 0; i < len(pasted); {
		r, size := utf8.DecodeRuneInString(pasted[i:])
		switch {
		case len(holes) > 0 && holes[0][0] == i:
			size, holes = holes[0][1]-i, holes[1:]
			switch {
			case r == '.' || r == '…':
				r = textHole
			case len(p) == 0 || p[len(p)-1] == ' ' || p[len(p)-1] == optionalSpace || separates(p[len(p)-1]):
				r = lineHole
			default:
				r = wordHole
			}
		case unicode.IsSpace(r):
			r, size = ' ', len(pasted[i:])-len(strings.TrimLeftFunc(pasted[i:], unicode.IsSpace))
			if strings.Contains(pasted[i:i+size], "\n") {
				if i-lineStart >= wrapWidth {
					r = optionalSpace
				}
				lineStart = i + size
			}
		}
		p, i = append(p, r), i+size
	}
	for i, unit := range p {
		if unit == ' ' && (separates(p[i-1]) || separates(p[i+1]) || p[i-1] == textHole || p[i+1] == textHole) {
			p[i] = optionalSpace
		}
	}
	return p
}

// reach adds the places behind the units that may stand for nothing.
func (p pattern) reach(at []int) (all []int) {
	slices.Sort(at)
	for _, i := range at {
		if len(all) > 0 && i <= all[len(all)-1] {
			continue
		}
		all = append(all, i)
		for ; i < len(p) && p[i] < 0; i++ {
			all = append(all, i+1)
		}
	}
	return all
}

// after passes the units that are a printed character, and stays in those that may hold it and more.
func (p pattern) after(at []int, is, holds func(unit rune) bool) []int {
	var next []int
	for _, i := range at {
		switch {
		case i == len(p):
		case is(p[i]):
			next = append(next, i+1)
		case holds(p[i]):
			next = append(next, i)
		}
	}
	return p.reach(next)
}

func (p pattern) afterSpace(at []int, endsLine, isOptional bool) []int {
	next := p.after(at,
		func(unit rune) bool { return unit == ' ' || unit == optionalSpace },
		func(unit rune) bool { return unit == textHole || unit == lineHole && !endsLine })
	if isOptional {
		return p.reach(append(next, at...))
	}
	return next
}

// maxFree bounds the length of a free value.
const maxFree = 256

// afterMask passes a word of the mask's form, or one that a placeholder completes.
func (p pattern) afterMask(at []int, mask string) []int {
	var next []int
	if mask == MaskedUnknown {
		for i := at[0]; i <= len(p); i++ {
			next = append(next, i)
		}
		return next
	}
	for _, start := range at {
		var word []rune
		inHole := false
		for end := start; end <= len(p) && end-start <= maxFree; end++ {
			inHole = inHole || end < len(p) && isHole(p[end])
			if inHole || HasForm(mask, string(word)) {
				next = append(next, end)
			}
			if end == len(p) || p[end] == ' ' || p[end] == '-' && mask == MaskedSuffix {
				break
			}
			if p[end] >= 0 {
				word = append(word, p[end])
			}
		}
	}
	return p.reach(next)
}
