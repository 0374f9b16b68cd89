package pasted

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
)

// This file tells when two releases of a controller say the same in other words.

// sameMessage reports whether a pasted message says what the true one does.
func sameMessage(stated, actual string) bool {
	return sameScaling(squeezed(stated), actual) || sameShortage(stated, actual) ||
		slices.ContainsFunc(inAllWordings(actual, messageWordings), func(worded string) bool {
			return engine.Fits(worded, stated) || engine.Fits(withSortedShares(worded), withSortedShares(stated))
		})
}

// wording is what another release has for the part of a message that this one words in some way.
type wording struct {
	now   *regexp.Regexp
	other string
}

func inAllWordings(text string, wordings []wording) []string {
	all := []string{text}
	for _, w := range wordings {
		if w.now.MatchString(text) {
			all = append(all, w.now.ReplaceAllString(text, w.other))
		}
	}
	return all
}

var messageWordings = []wording{
	{regexp.MustCompile(`^(Successfully assigned )\S+/`), "$1"},
	{regexp.MustCompile(`^(Binding has been scheduled successfully\.) .*`), "$1"},
	{regexp.MustCompile(`^(Binding has been scheduled) .*`), "$1"},
}

var (
	shares = regexp.MustCompile(`\{[^{}]*\}`)
	// The groups are the direction, the ReplicaSet, the old count in one wording, the new count, and the old one in another.
	scaling = regexp.MustCompile(`^Scaled (up|down) replica set (\S+)(?: from (\d+))? to (\d+)(?: from (\d+))?$`)
)

// withSortedShares puts the clusters in a result of Karmada's in order.
func withSortedShares(text string) string {
	return shares.ReplaceAllStringFunc(text, func(list string) string {
		each := strings.Split(strings.Join(strings.Fields(strings.Trim(list, "{}")), ""), ",")
		return "{" + strings.Join(slices.Sorted(slices.Values(each)), ",") + "}"
	})
}

// isScalingOf reports whether a text tells of the same ReplicaSet as a message, and holds nothing else.
func isScalingOf(stated, actual string) bool {
	a, b := scaling.FindStringSubmatch(stated), scaling.FindStringSubmatch(actual)
	return a != nil && b != nil && engine.Fits(b[2], a[2])
}

func sameScaling(stated, actual string) bool {
	a, b := scaling.FindStringSubmatch(stated), scaling.FindStringSubmatch(actual)
	return a != nil && b != nil && a[1] == b[1] && engine.Fits(b[2], a[2]) && a[4] == b[4] && (a[3]+a[5] == "" || a[3]+a[5] == b[3]+b[5])
}

var (
	shortage = regexp.MustCompile(`0/(\d+) nodes are available: (.*?)(?:\.(?: |$)|$)`)
	// nextCause is the count before a cause.
	nextCause = regexp.MustCompile(`(?:^|, )(\d+) `)
	// remark is what may stand between two such counts, and after them.
	remark     = regexp.MustCompile(`^\s*(?:no new claims to deallocate,\s*)?(?:preemption:\s*)?`)
	namedTaint = regexp.MustCompile(`taint \{[^}]*\}`)
	// otherSchedulingFailure matches the messages that count no nodes. They come of volumes, of races, and from the oldest releases.
	otherSchedulingFailure = regexp.MustCompile(`^(?:no nodes available|No nodes are available|pod has unbound|persistentvolumeclaim|PersistentVolumeClaim|` +
		`skip schedule deleting pod|running \w+ plugin|Binding rejected|pod \(\S+\) failed to fit|Failed for reason)`)
	// causes holds the wordings of those that have had several.
	causes = []*regexp.Regexp{
		regexp.MustCompile(`^node\(s\) had (?:untolerated taint(?:\(s\)| \{[^}]*\})|taints? (?:\{[^}]*\}, )?that the pod didn't tolerate)$`),
		regexp.MustCompile(`^node\(s\) didn't match (?:node selector|Pod's node affinity(?:/selector)?)$`),
		regexp.MustCompile(`^(?:Too many|Insufficient) pods$`),
	}
)

// summedCause was once given as well as the cause that it sums up.
const summedCause = "node(s) didn't match pod affinity/anti-affinity"

// sameShortage compares kube-scheduler's counts of nodes by cause. What it says of preemption counts if the page has that.
func sameShortage(stated, actual string) bool {
	if !strings.HasPrefix(stated, "0/") {
		return false
	}
	a, b := shortage.FindAllStringSubmatch(squeezed(stated), -1), shortage.FindAllStringSubmatch(actual, -1)
	if len(a) == 0 || len(a) > len(b) {
		return false
	}
	for _, between := range shortage.Split(squeezed(stated), -1) {
		rest := remark.ReplaceAllString(between, "")
		if rest != "" && !strings.HasSuffix(actual, rest) && !elision.MatchString(rest) {
			return false
		}
	}
	return slices.EqualFunc(a, b[:len(a)], func(a, b []string) bool { return a[1] == b[1] && maps.Equal(countByCause(a[2]), countByCause(b[2])) })
}

// uncomparedIn returns why a message that agrees is not judged in full. Some releases name the taint that keeps a pod off a node.
func uncomparedIn(stated, actual string) reason.Reason {
	if namedTaint.MatchString(stated) && !namedTaint.MatchString(actual) {
		return reason.NotCompared.With("the taint that the scheduler names is not compared")
	}
	return reason.Reason{}
}

func countByCause(list string) map[string]int {
	counts := map[string]int{}
	texts := nextCause.Split(list, -1)
	for i, match := range nextCause.FindAllStringSubmatch(list, -1) {
		cause := texts[i+1]
		if at := slices.IndexFunc(causes, func(wordings *regexp.Regexp) bool { return wordings.MatchString(cause) }); at >= 0 {
			cause = causes[at].String()
		}
		count, _ := strconv.Atoi(match[1]) // too many digits count as a number that no cluster has
		counts[cause] += count
	}
	if texts[0] != "" {
		counts[texts[0]] = 0
	}
	maps.DeleteFunc(counts, func(cause string, _ int) bool { return strings.HasPrefix(cause, summedCause) })
	return counts
}
