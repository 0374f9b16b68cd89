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
func (j *judge) isPastSection(section *prose.Section) bool {
	if section == nil {
		return false
	}
	isPast, isKnown := j.pastSections[section]
	if !isKnown {
		isPast = pastHeading().MatchString(section.Heading.Text) || j.isPastSection(section.Parent)
		j.pastSections[section] = isPast
	}
	return isPast
}

// isPastSentence reports whether a sentence tells of other releases, or stands in a list that does.
func (j *judge) isPastSentence(sentence *prose.Sentence) bool {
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
