package project

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/docproof/docproof/gen/internal/project/generator"
)

// SourcePages returns the absolute paths at which the page may be that another is a translation of, the likeliest first.
func (p *Project) SourcePages(absolute string) (candidates []string) {
	name := p.Relative(absolute)
	editions := p.Config.Site.Editions
	for _, edition := range editions {
		rest, inside := strings.CutPrefix(name, path.Clean(edition.Content)+"/")
		for _, original := range editions {
			if inside && edition.Language != "" && edition.Language != editions[0].Language && original.Version == edition.Version && original.Language == editions[0].Language {
				candidates = append(candidates, filepath.Join(p.Root, original.Content, rest))
			}
		}
	}
	for _, source := range generator.SourcesOf(name) {
		candidates = append(candidates, filepath.Join(p.Root, source))
	}
	return candidates
}
