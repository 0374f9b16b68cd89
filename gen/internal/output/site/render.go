package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/plan"
)

// rendered is a page's body, and the data for the shortcodes in it. It does not change once it is made.
type rendered struct {
	// results are those that get a card, and blockResults those of the fenced blocks.
	results, blockResults []check.Result
	// tips holds the results that have one, by their offsets.
	tips map[int]*check.Result
	// published is the page's file, with the findings that rendering adds.
	published *driver.File
	// at is the link to the page, and links holds where each of its destinations led. It stays good while these do.
	at    string
	links map[string]target

	body       string
	hasDiagram bool
	// passages is the page's text as the search index has it.
	passages json.RawMessage
	// sections is the same text before it is encoded. Only a partial keeps more than the headings.
	sections []markdown.Passage
	actions  []action
	moved    []movedSection
	// partials are the imported files that the body shows, and partialErr is why one could not be rendered.
	partials   []*sitePage
	partialErr error
	// cards is parallel to results, and blocks to blockResults.
	cards    []shownCard
	blocks   []mark
	findings []shownFinding
	tally    tally
	entries  []listedResult
	// files are what the page's cards link to, by their paths in the site.
	files map[string]File
}

func (d *Draft) render(p *sitePage) error {
	if before := d.cache.previous(p); before != nil && len(p.importable) == 0 && p.shownIn == nil && d.stillHolds(before.rendered, p) {
		p.rendered = before.rendered
		return nil
	}
	published := *p.file
	published.Findings = slices.Clone(published.Findings)
	p.rendered = &rendered{
		published: &published, at: d.hrefOf(p), links: map[string]target{}, files: map[string]File{},
		results: p.file.Marked(check.CardMark), blockResults: p.file.Marked(check.BlockMark), tips: tipsOf(p.file),
	}
	add := func(found []diag.Diagnostic) {
		if len(found) > 0 {
			published.Add(d.options.Project.Scope(p.file.Absolute), d.options.Strict, found...)
		}
	}
	add(p.unreadable)
	first, err := d.renderBody(p)
	if err != nil {
		return err
	}
	// Rendering is what finds broken links, so it takes a second pass to show them.
	if add(first.broken); len(d.findingsToShow(p)) > len(p.findings) {
		if _, err := d.renderBody(p); err != nil {
			return err
		}
	}
	for i, result := range p.results {
		if !first.placed[i] {
			return fmt.Errorf("%s:%d: this result has no place on the published page; is it in a footnote that nothing refers to?", p.file.Path, result.Line)
		}
		made, err := d.card(p, i, result)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", p.file.Path, result.Line, err)
		}
		p.cards = append(p.cards, made)
	}
	for i, block := range p.blockResults {
		p.blocks = append(p.blocks, d.blockMark(p, i, block))
	}
	p.tally, p.entries = p.summarise()
	p.joinPartials()
	return p.partialErr
}

func (d *Draft) stillHolds(before *rendered, p *sitePage) bool {
	for destination, led := range before.links {
		if d.resolve(p, destination) != led {
			return false
		}
	}
	return before.at == d.hrefOf(p)
}

func (d *Draft) renderBody(p *sitePage) (_ *host, err error) {
	p.findings, p.actions = d.findingsToShow(p), nil
	p.partials = nil
	host := &host{draft: d, page: p, seen: map[diag.Diagnostic]bool{}, placed: map[int]bool{}}
	body, passages := p.document.Render(host, &d.cache.highlighter)
	for i, result := range p.results {
		// Text in raw HTML or in the title is not rendered as Markdown, a directive may lack its table, and an included file may be hidden.
		isIncluded := slices.ContainsFunc(p.file.Includes, func(included plan.Included) bool { return included.Span == result.Span })
		if !host.placed[i] && (result.Inline || isIncluded || slices.Contains(p.file.Directives, result.Span)) {
			body, host.placed[i] = body+fmt.Sprintf("{{< result %d />}}", i), true
		}
	}
	p.body, p.hasDiagram = body+host.Messages(len(p.file.Source)+1), strings.Contains(body, markdown.DiagramStart)
	for _, written := range p.matter.Actions {
		link, ok := host.frontMatterLink(written.Link)
		if ok {
			p.actions = append(p.actions, action{written.Text, link})
		}
	}
	p.moved = host.movedSections()
	p.passages, err = encodePassages(p.matter.Description, passages)
	p.sections = passages
	for i := 0; i < len(passages) && p.shownIn == nil; i++ {
		p.sections[i].Text = ""
	}
	return host, err
}

func tipsOf(file *driver.File) map[int]*check.Result {
	tips := map[int]*check.Result{}
	for result := range check.All(file.Results) {
		if result.Mark == check.TipMark {
			tips[result.Span.Start] = result
		}
	}
	return tips
}
