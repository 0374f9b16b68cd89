package plan

import (
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

// SkippedAt returns the reason of the `skip` that stands before the block, table or prose in which a span starts.
// It is zero if there is none.
func (p *Page) SkippedAt(span diag.Span) reason.Reason {
	for _, claim := range p.Claims {
		if claim.Verb.Role == Exempt && claim.Fault == nil && (claim.Target().Contains(span.Start) || claim.Prose.Contains(span.Start)) {
			return reason.Skipped.With(claim.Args.Reason)
		}
	}
	return reason.Reason{}
}
