package pasted

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file tells when two releases of a controller say the same in other words.

// sameMessage reports whether a pasted message says what the true one does.
func sameMessage(stated, actual string) bool {
	return sameWords(stated, actual) || sameScaling(stated, actual) || sameShortage(stated, actual)
}

var wordOrShare = regexp.MustCompile(`[^\s,{}]+`)

// sameWords ignores the order of the clusters in a result of Karmada's.
func sameWords(stated, actual string) bool {
	sorted := func(text string) []string { return slices.Sorted(slices.Values(wordOrShare.FindAllString(text, -1))) }
	return !strings.Contains(actual, "nodes are available") && slices.Equal(sorted(stated), sorted(actual)) ||
		engine.MatchesMasked(actual, stated) || fitsHole(stated, actual) ||
		engine.MatchesMasked(assignedNamespace.ReplaceAllString(actual, "$1"), stated)
}

var (
	assignedNamespace = regexp.MustCompile(`^(Successfully assigned )\S+/`)
	// The groups are the direction, the ReplicaSet, the old count in one wording, the new count, and the old one in another.
	scaling = regexp.MustCompile(`^Scaled (up|down) replica set (\S+)(?: from (\d+))? to (\d+)(?: from (\d+))?$`)
)

func sameScaling(stated, actual string) bool {
	a, b := scaling.FindStringSubmatch(stated), scaling.FindStringSubmatch(actual)
	return a != nil && b != nil && a[1] == b[1] && engine.MatchesMasked(b[2], a[2]) && a[4] == b[4] && (a[3]+a[5] == "" || a[3]+a[5] == b[3]+b[5])
}

var (
	shortage = regexp.MustCompile(`0/(\d+) nodes are available: (.*?)(?:\.(?: |$)|$)`)
	// nextCause is the count before a cause.
	nextCause = regexp.MustCompile(`(?:^|, )(\d+) `)
	// causes holds the wordings of those that have had several.
	causes = []*regexp.Regexp{
		regexp.MustCompile(`^node\(s\) had (?:untolerated )?taint`),
		regexp.MustCompile(`^node\(s\) didn't match (?:node selector|Pod's node affinity)`),
		regexp.MustCompile(`^(?:Too many|Insufficient) pods`),
	}
)

// summedCause was once given as well as the cause that it sums up.
const summedCause = "node(s) didn't match pod affinity/anti-affinity"

// sameShortage compares kube-scheduler's counts of nodes by cause. What it says of preemption counts if the page has that.
func sameShortage(stated, actual string) bool {
	a, b := shortage.FindAllStringSubmatch(squeezed(stated), -1), shortage.FindAllStringSubmatch(actual, -1)
	if len(a) == 0 || len(a) > len(b) || !strings.HasPrefix(stated, "0/") {
		return false
	}
	return slices.EqualFunc(a, b[:len(a)], func(a, b []string) bool { return a[1] == b[1] && maps.Equal(countByCause(a[2]), countByCause(b[2])) })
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
