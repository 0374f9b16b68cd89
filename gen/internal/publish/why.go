package publish

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/explain"
)

// reason is one section of an explanation.
type reason struct {
	Heading string `json:"heading"`
	Detail  string `json:"detail"`
}

func reasonsOf(evidence *example.Evidence) []reason {
	var reasons []reason
	for line := range strings.Lines(explain.Of(evidence).Text()) {
		if detail, indented := strings.CutPrefix(line, "  "); indented && len(reasons) > 0 {
			reasons[len(reasons)-1].Detail += detail
		} else if line != "\n" {
			reasons = append(reasons, reason{Heading: strings.TrimSpace(line)})
		}
	}
	return reasons
}
