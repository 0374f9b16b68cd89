package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// The types here are what layouts receive. Their keys are in lower case, as Hugo makes those of parameters.

// staging is a Hugo project, by the paths of its files.
type staging map[string][]byte

type stagedConfig struct {
	BaseURL string     `json:"baseURL"`
	Title   string     `json:"title"`
	Locale  string     `json:"locale"`
	Params  siteParams `json:"params"`
}

type siteParams struct {
	Engines []engine.Versions `json:"engines"`
	// Root is the link to the whole site's home, where Hugo's is that of the edition.
	Root       string         `json:"root"`
	Search     string         `json:"search"`
	Mermaid    string         `json:"mermaid"`
	Results    *link          `json:"ledger"`
	Playground *link          `json:"playground"`
	Beside     []link         `json:"beside"`
	Preview    bool           `json:"preview"`
	Browser    *browserParams `json:"browser"`
	// Small is set when the sidebar has room for every page.
	Small bool `json:"small"`
	// HomeFolder is Hugo's path of the folder under which the sidebar lists the home page, if it does.
	HomeFolder string      `json:"homefolder"`
	Language   string      `json:"language"`
	Version    string      `json:"version"`
	Age        outline.Age `json:"age"`
	// Home is what the sidebar and the breadcrumbs call the edition's first page.
	Home string `json:"home"`
	// Unlisted holds the addresses that belong in the sitemap, and that Hugo does not list.
	Unlisted []string `json:"unlisted"`
}

const smallSite = 40

// stagedMatter is the only front matter that Hugo sees.
type stagedMatter struct {
	Title       string      `json:"title"`
	LinkTitle   string      `json:"linkTitle"`
	Description string      `json:"description"`
	Weight      int         `json:"weight"`
	URL         string      `json:"url,omitempty"`
	Layout      string      `json:"layout,omitempty"`
	Build       buildOption `json:"build,omitzero"`
	// Href is where an entry of the sidebar leads that is no page of its own.
	Href   string     `json:"href,omitempty"`
	Params pageParams `json:"params,omitzero"`
}

type buildOption struct {
	List   string `json:"list,omitempty"`
	Render string `json:"render,omitempty"`
}

type pageParams struct {
	Heading  markdown.Heading   `json:"heading"`
	Contents []markdown.Heading `json:"contents,omitempty"`
	Edit     string             `json:"edit,omitempty"`
	Previous *link              `json:"previous,omitempty"`
	Next     *link              `json:"next,omitempty"`
	Actions  []action           `json:"actions,omitempty"`
	Tally    tally              `json:"tally"`
	Cards    []shownCard        `json:"cards,omitempty"`
	Blocks   []mark             `json:"blocks,omitempty"`
	Findings []shownFinding     `json:"findings,omitempty"`
	Results  *resultList        `json:"ledger,omitempty"`
	// Children is what a folder holds, where the sidebar groups its pages in another way.
	Children  []link   `json:"children,omitempty"`
	Versions  []choice `json:"versions,omitempty"`
	Languages []choice `json:"languages,omitempty"`
	// Latest leads to the page in the latest release, from any other.
	Latest *choice `json:"latest,omitempty"`
	// Untranslated is the language of a page that stands in for its translation.
	Untranslated string `json:"untranslated,omitempty"`
	// Moved is a list, since Hugo would put the keys of a mapping in lower case.
	Moved []movedSection `json:"moved,omitempty"`
}

type link struct {
	Title string `json:"title"`
	Href  string `json:"href"`
}

func (d *Draft) linkTo(p *sitePage) *link {
	if p == nil {
		return nil
	}
	return &link{p.label(), d.hrefOf(p)}
}

// stagedPage is a file of Hugo's content folder. Its params hold only what depends on other pages.
type stagedPage struct {
	*sitePage
	name   string
	matter stagedMatter
	params pageParams
}

func (d *Draft) configOf(e *edition, pages []stagedPage) stagedConfig {
	params := siteParams{
		Engines: d.Report.Engines, Root: d.href(""), Search: d.href(e.Prefix + searchIndexPath),
		Results: d.linkTo(e.results), Playground: d.linkTo(d.playgroundHolder(e).playground), Beside: d.sectionsBeside(e),
		Preview: d.options.Preview, Browser: d.browserParams(), Small: len(e.listed) <= smallSite, Language: e.Language.ID, Version: e.Version.Label, Age: e.Age,
	}
	params.Home = cmp.Or(e.Section, "Home")
	if d.mermaid != "" {
		params.Mermaid = d.href(mermaidPath)
	}
	if entry := e.homeEntry(); entry != nil {
		folder := pages[slices.Index(e.listed, entry.parent)].name
		params.HomeFolder = cmp.Or(strings.TrimSuffix(strings.TrimPrefix(folder, "content"), "/_index.html"), "/")
	}
	for _, p := range e.unlisted {
		params.Unlisted = append(params.Unlisted, d.absoluteURL(e.Prefix+p.address))
	}
	for i := 1; i < len(d.editions) && e == d.editions[0] && !d.options.Preview; i++ {
		for _, p := range d.editions[i].pages() {
			params.Unlisted = append(params.Unlisted, d.absoluteURL(p.edition.Prefix+p.address))
		}
	}
	return stagedConfig{d.absoluteURL(e.Prefix), d.title, e.Language.ID, params}
}

// stagePages starts with the sidebar's entries, in their order.
func (d *Draft) stagePages(e *edition) []stagedPage {
	var staged []stagedPage
	order, position := e.readingOrder(), map[*sitePage]int{}
	for i, p := range order {
		position[p] = i
	}
	// Pages are staged under numbers, since Hugo reads meaning into names such as index.md and a.fr.md.
	folders := map[*sitePage]string{e.home: "content"}
	for i, p := range slices.Concat(e.listed, e.unlisted, []*sitePage{e.results, e.playground}) {
		if p == nil {
			continue
		}
		s := stagedPage{sitePage: p, name: fmt.Sprintf("%s/p%d", folders[cmp.Or(p.parent, e.home)], i)}
		if p == e.home || len(p.children) > 0 {
			folders[p] = cmp.Or(folders[p], s.name)
			s.name = folders[p] + "/_index"
		}
		s.name += ".html"
		s.matter = stagedMatter{Title: p.title(), LinkTitle: p.label(), Description: strings.TrimSpace(p.matter.Description), Weight: i + 1, Layout: p.layout}
		switch {
		case p.alias != nil:
			s.matter.Href, s.matter.Build.Render = d.hrefOf(p.alias), "never"
		case p.href != "":
			s.matter.Href, s.matter.Build.Render = p.href, "never"
		case p != e.home:
			s.matter.URL = "/" + p.address
		}
		if at, isListed := position[p]; isListed {
			if at > 0 {
				s.params.Previous = d.linkTo(order[at-1])
			}
			if at+1 < len(order) {
				s.params.Next = d.linkTo(order[at+1])
			}
		} else if p.parent == nil && p.layout == "" {
			s.matter.Build.List = "never"
			for _, child := range p.contents {
				s.params.Children = append(s.params.Children, *d.linkTo(child))
			}
		}
		if p == e.results {
			s.params.Results = d.listResults(e)
		}
		if p.file != nil {
			s.params.Edit = d.editLink(p.file.Absolute)
		}
		if p.untranslated {
			s.params.Untranslated = e.original.Language.ID
		}
		if !p.isLink() {
			d.addSwitchers(p, &s.params)
		}
		staged = append(staged, s)
	}
	return staged
}

// encode writes the page's file. A stub has the page's name and place, and Hugo does not lay it out.
func (s stagedPage) encode(stub bool) ([]byte, error) {
	matter, body := s.matter, ""
	if stub {
		matter.Build.Render = cmp.Or(matter.Build.Render, "link")
	} else if matter.Params = s.params; s.file != nil {
		params := &matter.Params
		params.Actions, params.Cards, params.Blocks, params.Findings, params.Tally = s.actions, s.cards, s.blocks, s.findings, s.tally
		params.Heading, body = s.document.Title, s.body
		params.Moved = s.moved
		for _, heading := range s.headings() {
			if heading.Level <= 3 {
				params.Contents = append(params.Contents, heading)
			}
		}
	}
	encoded, err := json.Marshal(matter)
	return []byte(escapePlaceholders.Replace(string(encoded) + "\n" + body)), err
}
