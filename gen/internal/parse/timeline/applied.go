package timeline

import (
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// Applied returns the manifests that a page's commands apply or create.
func Applied(p Page) (documents []*manifest.Document) {
	for c := range parse(p, nil).commands() {
		if c.isTool() && creates(c.Invocation.Command) {
			documents = append(documents, c.documents...)
		}
	}
	return documents
}
