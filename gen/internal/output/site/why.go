package site

import (
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/example"
)

// reasonsOf explains the last row of a table, since the rows differ in little but their results.
func reasonsOf(evidence *example.Evidence) []*explain.Node {
	explanation := *explain.Of(evidence)
	explanation.Trials = explanation.Trials[max(len(explanation.Trials)-1, 0):]
	return explanation.Outline(false)
}
