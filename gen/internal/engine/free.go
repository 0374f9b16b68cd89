package engine

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// In a Reply, these stand for free values that have a form. Masked itself stands for one word, and after a hyphen for a suffix.
const (
	MaskedTime    = "(generated:time)"
	MaskedID      = "(generated:id)"
	MaskedCount   = "(generated:count)"
	MaskedAddress = "(generated:address)"
	MaskedPort    = "(generated:port)"
	MaskedSuffix  = "(generated:suffix)"
	// MaskedUnknown is no free value, but a part of a message that cannot be compared.
	MaskedUnknown = "(generated:unknown)"
)

const maskStart = "(generated"

var anyMask = regexp.MustCompile(`\(generated(?::[a-z]+)?\)`)

// HasMask reports whether Masked, or one of its forms, stands in a text.
func HasMask(text string) bool { return strings.Contains(text, maskStart) && anyMask.MatchString(text) }

// ReplaceMasks puts one word in the place of each mask.
func ReplaceMasks(text, word string) string {
	if !strings.Contains(text, maskStart) {
		return text
	}
	return anyMask.ReplaceAllLiteralString(text, word)
}

// Authors write x for the digits that do not matter, and a number may be quoted inside JSON.
var (
	timeForm    = regexp.MustCompile(`^[\dxX]{4}(?:-[\dxX]{2}){2}T[\dxX]{2}(?::[\dxX]{2}){2}(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$`)
	idForm      = regexp.MustCompile(`^(?i)[\da-fx]{8}(?:-[\da-fx]{4}){3}-[\da-fx]{12}$`)
	countForm   = regexp.MustCompile(`^"?[\dxX]+"?$`)
	addressForm = regexp.MustCompile(`^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d|[xXyYzZ*]{1,3})(?:\.|$)){4}$`)
	// Kubernetes draws five characters, which once could be vowels, or encodes a hash in up to ten. Authors make up the like.
	suffixForm = regexp.MustCompile(`^(?:[a-z\d]{5}|[a-hj-np-tv-z]{1,4}|[b-df-hj-np-tv-z]{6,10}|[a-f]{6,10})$`)
	hashForm   = regexp.MustCompile(`^[a-z]*\d[a-z\d]*$`)
	variable   = regexp.MustCompile(`^\$(?:\w+|\{\w+\})$`)
	ageForm    = regexp.MustCompile(`^(?:(?:(?:\d+(?:\.\d+)?|[xXN]+)(?:ms|[ydhms]))+|[A-Z][a-z]{2}, \d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d:\d\d \S+|` +
		`<(?:unknown|invalid|unset|none)>|)$`)
)

// The range from which an API server draws node ports, unless it is told otherwise.
const (
	firstNodePort = 30000
	lastNodePort  = 32767
)

// maxHash is the length of the longest suffix.
const maxHash = 10

// HasForm reports whether a word is a value that a mask could stand for.
func HasForm(mask, word string) bool {
	if strings.HasPrefix(word, "$") && variable.MatchString(word) {
		return true
	}
	switch mask {
	case MaskedTime:
		return timeForm.MatchString(word)
	case MaskedID:
		return idForm.MatchString(word)
	case MaskedCount:
		return countForm.MatchString(word)
	case MaskedAddress:
		_, err := netip.ParseAddr(word)
		return err == nil || addressForm.MatchString(word)
	case MaskedPort:
		port, _ := strconv.Atoi(strings.Trim(word, `"`))
		return firstNodePort <= port && port <= lastNodePort
	case MaskedSuffix:
		return suffixForm.MatchString(word) || len(word) <= maxHash && hashForm.MatchString(word)
	}
	return word != ""
}

// IsAge reports whether a text is a time, or the time since one, as the tools print it.
func IsAge(text string) bool {
	return ageForm.MatchString(text) || HasForm(MaskedTime, text) || HasPlaceholder(text)
}
