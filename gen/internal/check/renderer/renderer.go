// Package renderer warns of the directives that docproof can read, and that would break the page's own site.
package renderer

import (
	"sync"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project/generator"
)

// Check asks which generator publishes a page only if the answer matters.
var Check = &check.Check{Name: "renderer", Cases: cases}

func cases(p *plan.Page) []check.Case {
	if len(p.Parsed.Directives) == 0 || !p.Wants(diag.Renderer) {
		return nil
	}
	generatorOf := sync.OnceValue(func() generator.Generator { return generator.Above(p.Files, p.Absolute).Generator })
	return []check.Case{check.Reporting(diag.Span{End: len(p.Source)}, func(*check.Pass) []diag.Diagnostic {
		return generator.Hazards(p.Parsed, generatorOf)
	})}
}
