package tutorial

import (
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// Applied returns the manifests that a page's commands apply or create.
func Applied(p Page) (documents []*manifest.Document) {
	r := &reader{Page: p, Tutorial: &Tutorial{}, lines: diag.NewLines(p.Source)}
	r.readItems()
	r.findClusters()
	r.parseCommands()
	r.resolveFiles()
	for _, it := range r.items {
		for _, c := range it.commands {
			if c.isTool() && creates(c.Invocation.Command) {
				documents = append(documents, c.documents...)
			}
		}
	}
	return documents
}
