package block

import (
	"bytes"
	"slices"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
)

// requireWhole marks the objects of a block that a command applies as no excerpts, and reports whether it has
// any. Few blocks hold an excerpt, so a page's commands are read only when one does.
func (c *checker) requireWhole(b *plan.Block) (changed bool) {
	for _, source := range b.Sources {
		if source.MayBeExcerpt && slices.Contains(c.applied(), source.Document) {
			source.MayBeExcerpt, changed = false, true
		}
	}
	return changed
}

func appliedBy(p *plan.Page) []*manifest.Document {
	if !bytes.Contains(p.Source, []byte("ctl ")) {
		return nil
	}
	return timeline.Applied(timeline.Page{
		Source: p.Source,
		File:   func(string, bool) ([]*manifest.Document, error) { return nil, nil },
		Text:   func(string) (string, bool) { return "", false },
		Block: func(fence *page.Fence) (held timeline.Block) {
			for _, b := range p.Blocks {
				if b.Fence.Span == fence.Span && b.Include == nil {
					held.Documents = b.Documents
				}
			}
			return held
		},
	})
}
