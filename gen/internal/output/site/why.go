package site

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/example"
)

// reason is one section of an explanation.
type reason struct {
	Heading string `json:"heading"`
	Detail  string `json:"detail"`
}

// reasonsOf explains the last row of a table, since the rows differ in little but their results.
func reasonsOf(evidence *example.Evidence) []reason {
	explanation := *explain.Of(evidence)
	explanation.Trials = explanation.Trials[max(len(explanation.Trials)-1, 0):]

	var reasons []reason
	for line := range strings.Lines(explanation.Text()) {
		if detail, indented := strings.CutPrefix(line, "  "); indented && len(reasons) > 0 {
			reasons[len(reasons)-1].Detail += detail
		} else if line != "\n" {
			reasons = append(reasons, reason{Heading: strings.TrimSpace(line)})
		}
	}
	// The first section lists the inputs, which the card shows already.
	return reasons[min(len(reasons), 1):]
}
