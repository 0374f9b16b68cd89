package since

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
)

// lineNumber matches where a message names a line, which any edit above that line moves.
var lineNumber = regexp.MustCompile(`\blines? \d+(?:(?:, | and | to )\d+)*|\.(?:mdx?|ya?ml):\d+`)

func withoutLines(text string) string { return lineNumber.ReplaceAllString(text, "") }

// placed is a finding in one version of its file.
type placed struct {
	diag.Finding
	lines []string
}

func placeAll(file *driver.File) (all []placed) {
	lines := strings.Split(strings.ReplaceAll(string(file.Source), "\r\n", "\n"), "\n")
	for _, found := range file.Findings {
		all = append(all, placed{found, lines})
	}
	return all
}

// saying is what a finding says, wherever it stands.
func (p placed) saying() string {
	return strings.Join([]string{string(p.Rule), string(p.Severity), withoutLines(p.Message), p.Stated, p.Actual}, "\x00")
}

func (p placed) amid(distance int) string {
	return p.Fingerprint + strings.Join(p.lines[min(max(p.Line-1-distance, 0), len(p.lines)):min(p.Line+distance, len(p.lines))], "\n")
}

func (p placed) textAtFault() string {
	line := []rune(p.Source)
	start := min(max(p.Column-1, 0), len(line))
	return string(line[start:min(start+p.Width, len(line))])
}

// likenesses tell which of the findings that say the same are the same, surest first. The last holds when the rest of
// the line is reworded.
var likenesses = []func(placed) string{
	func(p placed) string { return p.amid(12) },
	func(p placed) string { return p.amid(2) },
	func(p placed) string { return p.Fingerprint },
	func(p placed) string {
		about, _, _ := strings.Cut(p.Subject, "\x00")
		return about + "\x00" + p.textAtFault()
	},
}

// markEarlier marks the findings that a file had before the change, and counts those that it no longer has.
func markEarlier(before, after *driver.File) (gone int) {
	after.Findings = slices.Clone(after.Findings)
	olds, news := placeAll(before), placeAll(after)
	for _, likeness := range likenesses {
		waiting := map[string][]int{}
		for i, now := range news {
			if !after.Findings[i].Earlier {
				key := now.saying() + likeness(now)
				waiting[key] = append(waiting[key], i)
			}
		}
		olds = slices.DeleteFunc(olds, func(old placed) bool {
			key := old.saying() + likeness(old)
			if len(waiting[key]) == 0 {
				return false
			}
			after.Findings[waiting[key][0]].Earlier = true
			waiting[key] = waiting[key][1:]
			return true
		})
	}
	// A fault that now comes out another way is a new finding, and is not gone.
	return len(slices.DeleteFunc(olds, func(old placed) bool {
		return slices.ContainsFunc(after.Findings, func(now diag.Finding) bool { return !now.Earlier && now.Fingerprint == old.Fingerprint })
	}))
}

// newGaps returns what a file leaves unchecked only since the change, unless a finding says so.
func newGaps(before, after *driver.File) []driver.Unchecked {
	olds, news := slices.Clone(before.Unchecked), slices.Clone(after.Unchecked)
	oldLines, newLines := trimmedLines(before), trimmedLines(after)
	for _, needsSameLine := range []bool{true, false} {
		news = slices.DeleteFunc(news, func(now driver.Unchecked) bool {
			at := slices.IndexFunc(olds, func(old driver.Unchecked) bool {
				return old.Code == now.Code && (!needsSameLine || oldLines[old.Line] == newLines[now.Line]) && withoutLines(old.Reason) == withoutLines(now.Reason)
			})
			if at >= 0 {
				olds = slices.Delete(olds, at, at+1)
			}
			return at >= 0
		})
	}
	return slices.DeleteFunc(news, func(gap driver.Unchecked) bool {
		return gap.Code == reason.FaultyExample || slices.ContainsFunc(after.Findings, func(found diag.Finding) bool {
			const fenceAndPrompt = 2
			isNear := max(gap.Line-found.Line, found.Line-gap.Line) <= fenceAndPrompt
			// A reason that names its line is about one place, however far that is from the finding.
			isQuoted := lineNumber.MatchString(gap.Reason) && strings.Contains(found.Message, gap.Reason)
			return found.Rule == diag.Unverified && strings.HasSuffix(found.Message, "["+string(gap.Code)+"]") && (isNear || isQuoted)
		})
	})
}

func trimmedLines(file *driver.File) map[int]string {
	lines := map[int]string{}
	for line := range strings.Lines(string(file.Source)) {
		lines[len(lines)+1] = strings.TrimSpace(line)
	}
	return lines
}
