package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// listing holds a run's findings in the parts that a report for people has.
type listing struct {
	errors, warnings []diag.Finding
	// advisory are the warnings that are only counted.
	advisory []diag.Finding
}

// listing puts what a change has brought before what was there. Such a warning is shown wherever it is.
func (r Run) listing() (l listing) {
	for _, file := range r.Files {
		isAdvisory := !r.All && r.Advisory != nil && len(file.Findings) > 0 && r.Advisory(file.Absolute)
		for _, found := range file.Findings {
			switch {
			case found.Severity == diag.Error:
				l.errors = append(l.errors, found)
			case isAdvisory && (found.Earlier || !r.isOfChange()):
				l.advisory = append(l.advisory, found)
			default:
				l.warnings = append(l.warnings, found)
			}
		}
	}
	l.errors = slices.Concat(byAge(l.errors))
	l.warnings = slices.Concat(byAge(l.warnings))
	return l
}

// isOfChange reports whether the run knows what its files were like before a change.
func (r Run) isOfChange() bool { return r.Since != nil && r.Since.Unreadable == "" }

func byAge(findings []diag.Finding) (brought, earlier []diag.Finding) {
	for _, found := range findings {
		if found.Earlier {
			earlier = append(earlier, found)
		} else {
			brought = append(brought, found)
		}
	}
	return brought, earlier
}

// byRule counts findings, the commonest rule first.
func byRule(findings []diag.Finding) string {
	counts := map[diag.Rule]int{}
	for _, found := range findings {
		counts[found.Rule]++
	}
	var items []string
	for _, rule := range slices.SortedFunc(maps.Keys(counts), func(a, b diag.Rule) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		items = append(items, fmt.Sprint(counts[rule], " ", rule))
	}
	return strings.Join(items, ", ")
}

// advisoryCount heads the warnings that are only counted.
func advisoryCount(findings []diag.Finding) string {
	return count(len(findings), "warning", "warnings") + " in advisory folders"
}
