package reference

import (
	"regexp"
	"sync"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
)

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var pastHeading = pattern(`(?i)^v?\d+\.\d+(\.[\dx]+)?$|\bv\d+\.\d+|v1(alpha|beta)\d.* to v1|deprecat|removed|removal|breaking change|change ?log|release notes|what'?s new|` +
	`^upgrad(e|ing) (from|to)\b|^future|弃用|废弃|变更日志|发布说明`)

// isPastSection reports whether a heading, its own or one above, says that a section tells of other releases.
func isPastSection(section *prose.Section) bool {
	for ; section != nil; section = section.Parent {
		if pastHeading().MatchString(section.Heading.Text) {
			return true
		}
	}
	return false
}

// isPastSentence reports whether a sentence tells of other releases, or stands in a list that does.
func isPastSentence(sentence *prose.Sentence) bool {
	releases, since := sentence.Releases()
	if sentence.TellsOfAnotherTime() || releases > 1 || releases == 1 && !since {
		return true
	}
	for item := sentence.Item; item != nil; item = item.List.Parent {
		if item.List.Intro.TellsOfAnotherTime() {
			return true
		}
	}
	return false
}
