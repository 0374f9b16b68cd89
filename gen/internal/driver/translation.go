package driver

import (
	"github.com/docproof/docproof/gen/internal/check/translation"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// compareWithSource checks a page that is a translation against the page that it was translated from.
func (c *checker) compareWithSource() {
	if c.scope.Severity(diag.Translation) == diag.Off || len(c.page.Diagnostics) > 0 {
		return
	}
	for _, path := range c.Project.SourcePages(c.file.Absolute) {
		c.file.Reads = append(c.file.Reads, path)
		source, err := c.files.ReadFile(path)
		if err != nil || path == c.file.Absolute || c.Project.Excludes(path) {
			continue // the translation has no source that can be read, and the source's own check says why
		}
		original := c.Cache.parse(source)
		ours, readable := c.objectsOf(c.page)
		if theirs, alsoReadable := c.objectsOf(original); readable && alsoReadable && len(original.Diagnostics) == 0 {
			c.reportIn(0, translation.Compare(translation.Page{Page: c.page, Objects: ours},
				translation.Page{Page: original, Objects: theirs, Name: c.Project.Display(path)})...)
		}
		return
	}
}

// maxTranslatedObjects bounds a comparison, whose time grows with the square of the count.
const maxTranslatedObjects = 200

// objectsOf reports false if some of a page's YAML cannot be read, since any object could be in that.
func (c *checker) objectsOf(p *page.Page) (objects []translation.Object, readable bool) {
	for _, fence := range p.Fences {
		form := manifest.FormOf(fence.Language)
		if fence.QuotesMarkup() || !manifest.MayHoldObjects(fence.Text.String, form) {
			continue
		}
		held := c.Cache.read(fence.Text.String, form, "")
		if len(held.Diagnostics) > 0 {
			return nil, false
		}
		for _, document := range held.Documents {
			objects = append(objects, translation.Object{Document: document, Text: fence.Text})
		}
		for _, fragment := range held.Fragments {
			if fragment.MayBePart() {
				document, _ := fragment.Place(engine.Match{})
				objects = append(objects, translation.Object{Document: document, Text: fence.Text})
			}
		}
	}
	return objects, len(objects) <= maxTranslatedObjects
}
