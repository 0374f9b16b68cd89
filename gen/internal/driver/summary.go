package driver

import (
	"encoding/json"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// Tallies holds a tally by the name of each check.Tallied that has any result.
type Tallies map[string]check.Tally

func (t *Tallies) add(name string, more check.Tally) {
	if *t == nil {
		*t = Tallies{}
	}
	(*t)[name] = (*t)[name].Plus(more)
}

// Summary totals a report.
type Summary struct {
	Files int `json:"files"`
	check.Counts
	// Tallies are keys of the summary itself in JSON.
	Tallies   Tallies `json:"-"`
	Unchecked int     `json:"unchecked"`
	// Reasons counts what is unchecked by its code.
	Reasons  map[reason.Code]int `json:"reasons,omitempty"`
	Errors   int                 `json:"errors"`
	Warnings int                 `json:"warnings"`
}

// MarshalJSON puts the tallies after the other keys.
func (s Summary) MarshalJSON() ([]byte, error) {
	type fixedKeys Summary
	fixed, err := json.Marshal(fixedKeys(s))
	if err != nil || len(s.Tallies) == 0 {
		return fixed, err
	}
	tallies, err := json.Marshal(s.Tallies)
	if err != nil {
		return nil, err
	}
	return slices.Concat(fixed[:len(fixed)-1], []byte(","), tallies[1:]), nil
}

// Summary totals the report as it stands, so it follows any change to a file's findings.
func (r *Report) Summary() Summary {
	summary := Summary{Files: len(r.Files), Reasons: map[reason.Code]int{}}
	for _, file := range r.Files {
		summary.Add(file.Counts)
		for name, tally := range file.Tallies {
			summary.Tallies.add(name, tally)
		}
		for _, item := range file.Unchecked {
			summary.Unchecked++
			summary.Reasons[item.Code]++
		}
		for _, found := range file.Findings {
			if found.Severity == diag.Error {
				summary.Errors++
			} else {
				summary.Warnings++
			}
		}
	}
	return summary
}
