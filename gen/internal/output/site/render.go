package site

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// rendered is a page's body, and the data for the shortcodes in it.
type rendered struct {
	body     string
	passages []markdown.Passage
	actions  []action
	// cards is parallel to the file's proofs, and blocks to its blocks.
	cards    []card
	blocks   []mark
	findings []shownFinding
	// files are what the page links to beyond the site's assets, by their paths in the site.
	files map[string]File
}

type shownFinding struct {
	Severity diag.Severity `json:"severity"`
	Rule     diag.Rule     `json:"rule"`
	Line     int           `json:"line"`
	Message  string        `json:"message"`
	Stated   string        `json:"stated"`
	Actual   string        `json:"actual"`
	Help     string        `json:"help"`
}

func (d *Draft) render(p *sitePage, highlighter *markdown.Highlighter) error {
	p.files = map[string]File{}
	for i, proof := range p.file.Proofs {
		made, err := d.card(p, i, proof)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", p.file.Path, proof.Line, err)
		}
		p.cards = append(p.cards, made)
	}
	for _, block := range p.file.Blocks {
		p.blocks = append(p.blocks, markOf(block.Status, block.Reason, block.Versions))
	}

	if at := p.overrun; at != nil {
		p.file.Add(d.options.Project, d.options.Strict, diag.Limit, diag.Span{Start: *at, End: *at + 1},
			"the page has too much inline markup in very long paragraphs to be rendered; split them")
	}
	first := d.renderBody(p, highlighter)
	for _, broken := range first.broken {
		p.file.Add(d.options.Project, d.options.Strict, diag.BrokenLink, broken.Span, broken.Message)
	}
	// Rendering is what finds broken links, so it takes a second pass to show them.
	if len(d.findingsToShow(p)) > len(p.findings) {
		d.renderBody(p, highlighter)
	}
	for i, proof := range p.file.Proofs {
		if !first.placed[i] {
			return fmt.Errorf("%s:%d: this result has no place on the published page; is it in a footnote that nothing refers to?", p.file.Path, proof.Line)
		}
	}
	return nil
}

func (d *Draft) renderBody(p *sitePage, highlighter *markdown.Highlighter) *host {
	p.findings, p.actions = d.findingsToShow(p), nil
	host := &host{draft: d, page: p, lines: diag.NewLines(p.file.Source), seen: map[diag.Diagnostic]bool{}, placed: map[int]bool{}}
	p.body, p.passages = p.document.Render(host, highlighter)
	for i, proof := range p.file.Proofs {
		// A code span in raw HTML or in the title is not rendered as one, and a directive may lack its table.
		if !host.placed[i] && (isInline(proof) || slices.Contains(p.file.Directives, proof.Target)) {
			p.body, host.placed[i] = p.body+fmt.Sprintf("{{< result %d />}}", i), true
		}
	}
	p.body += host.notesThrough(len(p.file.Source) + 1)
	for _, written := range p.matter.Actions {
		start := max(bytes.Index(p.file.Source, []byte(written.Link)), 0)
		if link, ok := markdown.Address(host, written.Link, diag.Span{Start: start, End: start + len(written.Link)}); ok {
			p.actions = append(p.actions, action{written.Text, link})
		}
	}
	return host
}

// findingsToShow leaves warnings to the author's preview.
func (d *Draft) findingsToShow(p *sitePage) []shownFinding {
	var shown []shownFinding
	for _, f := range p.file.Findings {
		if f.Severity == diag.Error || d.options.Preview {
			shown = append(shown, shownFinding{f.Severity, f.Rule, f.Line, f.Message, f.Stated, f.Actual, f.Help})
		}
	}
	return shown
}

// host answers the Markdown renderer's questions about one page.
type host struct {
	draft *Draft
	page  *sitePage
	lines *diag.Lines
	// noted counts the findings that have been placed.
	noted  int
	broken []diag.Diagnostic
	seen   map[diag.Diagnostic]bool
	// placed holds the indexes of the results that have their card.
	placed map[int]bool
}

// maxBrokenLinks bounds the findings for one page, each of which quotes a line that may be long.
const maxBrokenLinks = 500

func (h *host) Link(destination string, at diag.Span) (string, bool) {
	return h.resolve("link", destination, at)
}

func (h *host) Image(destination string, at diag.Span) (string, bool) {
	return h.resolve("image", destination, at)
}

func (h *host) resolve(what, destination string, at diag.Span) (string, bool) {
	link, fault := h.draft.resolve(h.page, destination)
	if fault != "" && len(h.broken) < maxBrokenLinks {
		if note := diag.Newf(diag.BrokenLink, at, "broken %s: %s", what, fault); !h.seen[note] {
			h.seen[note] = true
			h.broken = append(h.broken, note)
		}
	}
	return link, link != ""
}

func (h *host) Frame(target markdown.Target, offset int) (before, after string) {
	wrap := func(shortcode string, index int) {
		before = fmt.Sprintf("{{< %s %d >}}", shortcode, index) + before
		after += fmt.Sprintf("{{< /%s >}}", shortcode)
	}
	var computed string
	for i, proof := range h.page.file.Proofs {
		switch {
		case !covers(proof.Target, offset) || !fits(proof, target):
			continue
		case target == markdown.CodeSpan:
			wrap("value", i)
		case proof.Verb == "":
			computed += fmt.Sprintf("{{< result %d />}}", i)
		default:
			wrap("result", i)
		}
		h.placed[i] = true
	}
	if target == markdown.Fence && before == "" {
		for i, block := range h.page.file.Blocks {
			if covers(block.Span, offset) {
				wrap("manifest", i)
			}
		}
	}
	return before, after + computed
}

func covers(span diag.Span, offset int) bool { return span.Start <= offset && offset < span.End }

// fits keeps a table's proof off the code spans in that table.
func fits(proof claim.Proof, target markdown.Target) bool {
	return isInline(proof) == (target == markdown.CodeSpan)
}

func (h *host) Flagged(offset int) bool {
	if len(h.page.findings) == 0 {
		return false
	}
	_, found := slices.BinarySearchFunc(h.page.findings, h.lines.Number(offset), func(f shownFinding, line int) int { return f.Line - line })
	return found
}

func (h *host) Diagnostics(offset int) string {
	if h.noted == len(h.page.findings) {
		return ""
	}
	return h.notesThrough(h.lines.Number(offset - 1))
}

func (h *host) notesThrough(line int) string {
	var notes bytes.Buffer
	for ; h.noted < len(h.page.findings) && h.page.findings[h.noted].Line <= line; h.noted++ {
		fmt.Fprintf(&notes, "{{< finding %d >}}", h.noted)
	}
	return notes.String()
}
