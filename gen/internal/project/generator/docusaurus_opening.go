package generator

import (
	"bytes"
	"regexp"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Docusaurus takes a title and a description from a page's first lines with regular expressions, which know no comments.
var (
	titleKey       = regexp.MustCompile(`(?m)^["']?title["']?\s*:`)
	descriptionKey = regexp.MustCompile(`(?m)^["']?description["']?\s*:`)

	onlyImports  = regexp.MustCompile(`^\s*(import\s.*\s*)*$`)
	titleFollows = regexp.MustCompile(`^\s*(#[ \t]|.+\n=+\s*(\n|$))`)
	// passedOver matches a line that gives no description.
	passedOver = regexp.MustCompile(`^\s*(#[^#]+|=+|import\s.*|(<[^>]*>\s*)*)$`)
)

func hidesTitle(p *page.Page, d *page.Directive) bool {
	if d != p.Directives[0] || titleKey.MatchString(p.FrontMatter.YAML) || !onlyImports.Match(p.Source[p.BodyStart:d.Span.Start]) {
		return false
	}
	end := d.Span.End
	for _, next := range p.Directives[1:] {
		if len(bytes.TrimSpace(p.Source[end:max(end, next.Span.Start)])) > 0 {
			break
		}
		end = next.Span.End
	}
	return titleFollows.Match(p.Source[end:])
}

func becomesDescription(p *page.Page, d *page.Directive) bool {
	if !d.Alone || descriptionKey.MatchString(p.FrontMatter.YAML) {
		return false
	}
	offset, inCode := p.BodyStart, false
	for line := range bytes.Lines(p.Source[offset:d.Span.End]) {
		offset += len(line)
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("```")) {
			inCode = !inCode
		} else if !inCode && !passedOver.Match(line) {
			return offset > d.Span.Start
		}
	}
	return false
}
