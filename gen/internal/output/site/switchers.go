package site

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// choice is an entry of the version or the language switcher.
type choice struct {
	link
	Current  bool        `json:"current"`
	Language string      `json:"language"`
	Age      outline.Age `json:"age"`
}

// counterpart returns the same page in another edition, else that edition's home.
func (p *sitePage) counterpart(e *edition) *sitePage {
	if p == p.edition.results {
		return e.results
	}
	return cmp.Or(e.bySource[p.source], e.byAddress[p.path()], e.home)
}

func (d *Draft) choiceOf(p *sitePage, e *edition, label string) choice {
	return choice{link{label, d.hrefOf(p.counterpart(e))}, e == p.edition, e.Language.ID, e.Age}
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
		params.Versions = append(params.Versions, d.choiceOf(p, e, e.Version.Label))
		if e.Age == "" && p.edition.Age != "" {
			params.Latest = &link{e.Version.Label, d.hrefOf(p.counterpart(e))}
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
