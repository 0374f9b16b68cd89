package site

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/card"
)

// mark says how far a result or a block can be trusted.
type mark struct {
	ID     string       `json:"id"`
	Status check.Status `json:"status"`
	// Reason is in readers' words. The preview also has it in the author's, as Detail.
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	engine.Versions
}

// The verbs whose results are marked where they stand, and get no card.
const outputVerb, sentenceVerb = "output", "says"

// verifiedInPart tells a stated result from a manifest, which is never more than accepted.
const verifiedInPart check.Status = "verified-in-part"

func isTutorial(result check.Result) bool {
	return result.Verb == outputVerb || result.Verb == sentenceVerb
}

func (d *Draft) markOf(id string, result check.Result) mark {
	made := mark{ID: id, Status: result.Status, Reason: result.Reason.ForReaders(), Versions: result.Versions}
	if d.options.Preview && made.Reason != result.Reason.Text {
		made.Detail = result.Reason.Text
	}
	if isTutorial(result) && result.Status != check.Skipped {
		made.Reason = card.Comparison(result)
		if card.HoldsInPart(result) {
			made.Status = verifiedInPart
		}
	}
	return made
}

// blockMark gives a wrong block the message of its error, unless that stands at its line.
func (d *Draft) blockMark(p *sitePage, index int, block check.Result) mark {
	made := d.markOf(blockID(index), block)
	if block.Status != check.Failed {
		return made
	}
	made.Reason = ""
	if len(p.findingsIn(block.Span)) == 0 {
		made.Reason = block.Why()
	}
	return made
}
