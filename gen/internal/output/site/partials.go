package site

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
)

// maxPartials bounds what one page shows, since partials that import each other multiply.
const maxPartials = 200

// imports is the Markdown that a page imports. Each file is rendered as a page of its own, and its marks then join those
// of the page that shows it.
type imports struct {
	// importable holds each file by the path that imports it. One that cannot be shown has only a fault.
	importable map[string]imported
	// shownIn is the page that imports this one, if this is a partial.
	shownIn *sitePage
}

type imported struct {
	page            *sitePage
	absolute, fault string
}

// findImports follows a page's imports, and theirs.
func (d *Draft) findImports(p *sitePage) error {
	budget := maxPartials
	d.followImports(p, &budget)
	return nil
}

func (d *Draft) followImports(p *sitePage, budget *int) {
	for _, name := range p.document.ImportedMarkdown() {
		absolute := d.locateImport(p, name)
		if absolute == "" {
			continue
		}
		found := imported{absolute: absolute}
		file := d.importedFile(absolute)
		*budget--
		switch {
		case d.drafts[absolute]:
			found.fault = "is a draft"
		case file == nil:
			found.fault = "leads to no file that may be published"
		case p.isWithin(absolute):
			found.fault = "imports itself"
		case *budget < 0:
			found.fault = fmt.Sprintf("is past the %d files that a page may import", maxPartials)
		default:
			source, _ := under(cmp.Or(d.editionOf(absolute), p.edition).root, absolute)
			found.page = &sitePage{edition: p.edition, file: file, source: source, address: p.address, imports: imports{shownIn: p}}
			found.page.parsed = d.parseShared(file.Source)
			d.followImports(found.page, budget)
		}
		if p.importable == nil {
			p.importable = map[string]imported{}
		}
		p.importable[name] = found
	}
}

// locateImport follows webpack. It returns nothing for a file of a package.
func (d *Draft) locateImport(from *sitePage, name string) string {
	inSite, isAliased := strings.CutPrefix(name, "@site/")
	switch {
	case isAliased:
		return filepath.Join(d.siteRoot, inSite)
	case strings.HasPrefix(name, "/"):
		return filepath.Join(d.siteRoot, name)
	case strings.HasPrefix(name, "."):
		return filepath.Join(filepath.Dir(from.file.Absolute), name)
	}
	return ""
}

// importedFile returns a file with its results. One outside the content folders has none.
func (d *Draft) importedFile(absolute string) *driver.File {
	if d.options.Project.Excludes(absolute) || !d.mayPublish(absolute) {
		return nil
	}
	if d.checked[absolute] != nil {
		return d.checked[absolute]
	}
	source, err := d.files.ReadFile(absolute)
	if err != nil {
		return nil
	}
	return &driver.File{Path: d.options.Project.Display(absolute), Absolute: absolute, Source: source}
}

func (p *sitePage) isWithin(absolute string) bool {
	return p != nil && (p.file.Absolute == absolute || p.shownIn.isWithin(absolute))
}

// outermost returns the page on which a reader sees this one.
func (p *sitePage) outermost() *sitePage {
	if p.shownIn == nil {
		return p
	}
	return p.shownIn.outermost()
}

// hasAnchor also knows the anchors of a written page's partials.
func (p *sitePage) hasAnchor(id string) bool {
	for _, found := range p.importable {
		if found.page != nil && found.page.hasAnchor(id) {
			return true
		}
	}
	return p.document.HasAnchor(id)
}

// withPartials returns rendered pages, and then all that they show.
func withPartials(pages []*sitePage) []*sitePage {
	all := slices.Clone(pages)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].partials...)
	}
	return all
}

// notePartials lets each partial that is shown speak for its file in the report.
func (d *Draft) notePartials(shown []*sitePage) {
	unused := maps.Clone(d.partials)
	for _, p := range shown {
		for _, name := range slices.Sorted(maps.Keys(p.importable)) {
			d.Reads = append(d.Reads, p.importable[name].absolute)
		}
		if p.shownIn != nil && d.byPath[p.file.Absolute] == nil {
			d.byPath[p.file.Absolute] = p
			delete(unused, p.file.Absolute)
		}
	}
	d.noteLeftOut("left out as partials that no page shows", unused)
}

// Partial renders an imported file, and numbers its marks after those that the page has so far.
func (h *host) Partial(name string, at diag.Span) *markdown.Partial {
	p := h.page
	found := p.importable[name]
	if found.fault != "" && len(h.broken) < maxBrokenLinks {
		h.broken = append(h.broken, diag.Newf(diag.BrokenLink, at, "broken import: %q %s", name, found.fault))
	}
	if found.page == nil || len(withPartials([]*sitePage{p})) > maxPartials {
		return nil
	}
	part := *found.page
	err := h.draft.render(&part)
	if err != nil {
		p.partialErr = err
		return nil
	}
	before := markCounts{cards: len(p.results), blocks: len(p.blockResults), findings: len(p.findings)}
	for _, earlier := range p.partials {
		before.cards += len(earlier.cards)
		before.blocks += len(earlier.blocks)
		before.findings += len(earlier.findings)
	}
	part.renumber(before)
	p.partials = append(p.partials, &part)
	return &markdown.Partial{Title: part.document.OwnTitle, Body: part.body, Passages: part.sections}
}

type markCounts struct{ cards, blocks, findings int }

// A page's own text cannot match this, since its braces are escaped.
var numberedShortcode = regexp.MustCompile(`\{\{< (\w+) (\d+)`)

// renumber moves the indexes and the ids of a partial's marks past some others.
func (r *rendered) renumber(before markCounts) {
	r.body = numberedShortcode.ReplaceAllStringFunc(r.body, func(call string) string {
		match := numberedShortcode.FindStringSubmatch(call)
		index, _ := strconv.Atoi(match[2])
		switch match[1] {
		case "finding":
			index += before.findings
		case "manifest":
			index += before.blocks
		default:
			index += before.cards
		}
		return fmt.Sprintf("{{< %s %d", match[1], index)
	})
	ids := map[string]string{}
	rename := func(id *string, to string) {
		ids[*id] = to
		*id = to
	}
	for i := range r.cards {
		rename(&r.cards[i].ID, cardID(before.cards+i))
	}
	for i := range r.blocks {
		rename(&r.blocks[i].ID, blockID(before.blocks+i))
	}
	for i := range r.findings {
		rename(&r.findings[i].ID, findingID(before.findings+i))
	}
	for i := range r.findings {
		r.findings[i].Next = ids[r.findings[i].Next]
	}
	hrefs := []*string{&r.tally.FailedAt, &r.tally.ErrorsAt, &r.tally.WarningsAt}
	for i := range r.entries {
		hrefs = append(hrefs, &r.entries[i].Href)
	}
	for _, href := range hrefs {
		id := ids[strings.TrimPrefix(*href, r.at+"#")]
		if id != "" {
			*href = r.at + "#" + id
		}
	}
}

// joinPartials adds the marks of a page's partials to its own.
func (r *rendered) joinPartials() {
	for _, part := range r.partials {
		r.cards = append(r.cards, part.cards...)
		r.blocks = append(r.blocks, part.blocks...)
		r.findings = append(r.findings, part.findings...)
		r.entries = append(r.entries, part.entries...)
		r.tally.add(part.tally)
		r.tally.FailedAt = cmp.Or(r.tally.FailedAt, part.tally.FailedAt)
		r.tally.ErrorsAt = cmp.Or(r.tally.ErrorsAt, part.tally.ErrorsAt)
		r.tally.WarningsAt = cmp.Or(r.tally.WarningsAt, part.tally.WarningsAt)
		maps.Copy(r.files, part.files)
	}
}
