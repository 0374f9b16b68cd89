package site

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// choice is an entry of the version or the language switcher.
type choice struct {
	link
	Current  bool        `json:"current"`
	Language string      `json:"language"`
	Age      outline.Age `json:"age"`
	// Absent is set if the edition lacks the page. The link then leads to the nearest that it has.
	Absent bool `json:"absent,omitempty"`
	// Sections maps the anchors of the page to those of its translation, as JSON, where they differ.
	Sections string `json:"sections,omitempty"`
}

// absentFragment names the note that tells a reader why a switcher led to another page.
const absentFragment = "#docproof-absent"

// counterpart returns the same page in another edition, or nil.
func (p *sitePage) counterpart(e *edition) *sitePage {
	switch p {
	case p.edition.home:
		return e.home
	case p.edition.results:
		return e.results
	case p.edition.playground:
		return cmp.Or(e.playground, e.home)
	}
	if p.file == nil && e.categories[p.category] != nil {
		return e.categories[p.category]
	}
	return cmp.Or(e.bySource[p.source], e.byAddress[p.path()], e.categories[p.category])
}

func (d *Draft) choiceOf(p *sitePage, e *edition, label string) choice {
	made := choice{link: link{Title: label}, Current: e == p.edition, Language: e.Language.ID, Age: e.Age}
	same := p.counterpart(e)
	if same != nil {
		made.Href = d.hrefOf(same)
		if e.Language != p.edition.Language {
			made.Sections = translatedAnchors(p.headings(), same.headings())
		}
		return made
	}
	var nearest *sitePage
	for above := p.parent; above != nil && nearest == nil; above = above.parent {
		nearest = above.counterpart(e)
	}
	made.Absent = true
	made.Href = d.hrefOf(cmp.Or(nearest, e.home)) + absentFragment
	return made
}

// translatedAnchors pairs the headings of two pages that have the same outline. It gives up if an anchor that both have
// stands in another place.
func translatedAnchors(own, other []markdown.Heading) string {
	if !slices.EqualFunc(own, other, func(a, b markdown.Heading) bool { return a.Level == b.Level }) {
		return ""
	}
	pairs := map[string]string{}
	for i, heading := range own {
		if heading.ID != other[i].ID {
			pairs[heading.ID] = other[i].ID
		}
	}
	if len(pairs) == 0 || slices.ContainsFunc(other, func(heading markdown.Heading) bool { return pairs[heading.ID] != "" }) {
		return ""
	}
	encoded, _ := json.Marshal(pairs)
	return string(encoded)
}

// alternatives returns an edition for each value of a key, in order. It prefers one that is alike to the given one.
func (d *Draft) alternatives(of *edition, key, alike func(*edition) string) []*edition {
	var found []*edition
	for _, e := range d.editions {
		switch at := slices.IndexFunc(found, func(other *edition) bool { return key(other) == key(e) }); {
		case e.Section != of.Section:
		case at < 0:
			found = append(found, e)
		case alike(e) == alike(of):
			found[at] = e
		}
	}
	if len(found) == 1 {
		return nil
	}
	return found
}

func versionOf(e *edition) string  { return e.Version.ID }
func languageOf(e *edition) string { return e.Language.ID }

// addSwitchers fills in where else a page can be read.
func (d *Draft) addSwitchers(p *sitePage, params *pageParams) {
	for _, e := range d.alternatives(p.edition, versionOf, languageOf) {
		version := d.choiceOf(p, e, e.Version.Label)
		params.Versions = append(params.Versions, version)
		if e.Age == "" && p.edition.Age != "" {
			params.Latest = &version
		}
	}
	for _, e := range d.alternatives(p.edition, languageOf, versionOf) {
		params.Languages = append(params.Languages, d.choiceOf(p, e, e.Language.Label))
	}
}

// sectionsBeside links to the parts of the site that are no version or translation of an edition, such as a blog.
func (d *Draft) sectionsBeside(from *edition) []link {
	var links []link
	for _, e := range d.editions {
		isListed := slices.ContainsFunc(links, func(l link) bool { return l.Title == cmp.Or(e.Section, defaultTitle) })
		if e.Section != from.Section && languageOf(e) == languageOf(from) && !isListed {
			links = append(links, link{cmp.Or(e.Section, defaultTitle), d.href(e.Prefix)})
		}
	}
	return links
}
