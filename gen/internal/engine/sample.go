package engine

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
)

// Sample is a reply as one run prints it, with a value in the place of each mask. It is for writing into a page, and no
// verdict rests on it.
type Sample struct {
	// Tables, Documents and Lines are parallel to those of the reply, and have a text for what is unknown there too.
	Tables    []Table    `json:"tables,omitempty"`
	Documents []Document `json:"documents,omitempty"`
	Lines     []Line     `json:"lines,omitempty"`
	// Described is what describe prints, and Events are those of the reply, each with its age.
	Described string  `json:"described,omitempty"`
	Events    []Event `json:"events,omitempty"`
	// Failure is the error with which the command ends. Masked stands in it for the file that -f names.
	Failure string `json:"failure,omitempty"`
	// Incomplete is set if a real cluster lists objects of its own too.
	Incomplete bool `json:"incomplete,omitempty"`
	// Named holds the command's own names for generated ones, and Nodes where the pods are. Both go by the names in samples.
	Named map[string]string `json:"named,omitempty"`
	Nodes map[string]string `json:"nodes,omitempty"`
}

// suffixLetters are those that Kubernetes makes a name's suffix of, but for x, which authors write for any letter.
const suffixLetters = "bcdfghjklmnpqrstvwz2456789"

// Draw returns a value of a mask's form that depends on some words alone. Masked gets the suffix of a name. It returns ""
// for a mask that has no form.
func Draw(mask string, words ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(words, "\x00")))
	number := int(sum[0])<<8 | int(sum[1])
	switch mask {
	case Masked, MaskedSuffix:
		suffix := make([]byte, 5)
		for i := range suffix {
			suffix[i] = suffixLetters[int(sum[i])%len(suffixLetters)]
		}
		return string(suffix)
	case MaskedID:
		sum[6] = sum[6]&0x0f | 0x40
		sum[8] = sum[8]&0x3f | 0x80
		return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	case MaskedAddress:
		return fmt.Sprintf("10.96.%d.%d", sum[0], 2+sum[1]%250)
	case MaskedPort:
		return strconv.Itoa(firstNodePort + number%(lastNodePort-firstNodePort+1))
	case MaskedCount:
		return "1"
	case MaskedTime:
		return SampleStart
	}
	return ""
}

// SampleStart is the time at which the first command of every page is run.
const SampleStart = "2026-03-10T09:14:27Z"

// MapMasks puts in the place of each mask what a function makes of it, and of the text before it.
func MapMasks(text string, replace func(mask, before string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range anyMask.FindAllStringIndex(text, -1) {
		out.WriteString(text[done:at[0]])
		out.WriteString(replace(text[at[0]:at[1]], out.String()))
		done = at[1]
	}
	return out.String() + text[done:]
}
