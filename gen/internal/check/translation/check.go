package translation

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Check compares a page that is a translation with the page that it was translated from.
var Check = &check.Check{Name: "translation", Cases: cases}

func cases(p *plan.Page) []check.Case {
	if p.IsYAML || p.Scope.Severity(diag.Translation) == diag.Off || len(p.Parsed.Diagnostics) > 0 {
		return nil
	}
	for _, path := range p.Project.SourcePages(p.Absolute) {
		p.Reads = append(p.Reads, path)
		source, err := p.Files.ReadFile(path)
		if err != nil || path == p.Absolute || p.Project.Excludes(path) {
			continue // the translation has no source that can be read, and the source's own check says why
		}
		return []check.Case{check.Reporting(diag.Span{End: len(p.Source)}, func(*check.Pass) []diag.Diagnostic {
			return compareWith(p, p.Parse(source), p.Project.Display(path))
		})}
	}
	return nil
}

func compareWith(p *plan.Page, original *page.Page, name string) []diag.Diagnostic {
	ours, readable := objectsOf(p.Planner, p.Parsed)
	theirs, alsoReadable := objectsOf(p.Planner, original)
	if !readable || !alsoReadable || len(original.Diagnostics) > 0 {
		return nil
	}
	return Compare(Page{Page: p.Parsed, Objects: ours}, Page{Page: original, Objects: theirs, Name: name})
}

// maxTranslatedObjects bounds a comparison, whose time grows with the square of the count.
const maxTranslatedObjects = 200

// objectsOf reports false if some of a page's YAML cannot be read, since any object could be in that.
func objectsOf(planner *plan.Planner, p *page.Page) (objects []Object, readable bool) {
	for _, fence := range p.Fences {
		form := manifest.FormOf(fence.Language)
		if fence.QuotesMarkup() || !manifest.MayHoldObjects(fence.Text.String, form) {
			continue
		}
		held := planner.Read(fence.Text.String, form, "")
		if len(held.Diagnostics) > 0 {
			return nil, false
		}
		for _, document := range held.Documents {
			objects = append(objects, Object{Document: document, Text: fence.Text})
		}
		for _, fragment := range held.Fragments {
			if fragment.MayBePart() {
				document, _ := fragment.Place(engine.Match{})
				objects = append(objects, Object{Document: document, Text: fence.Text})
			}
		}
	}
	return objects, len(objects) <= maxTranslatedObjects
}
