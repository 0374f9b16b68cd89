package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/site"
)

// staging is a Hugo project, by the paths of its files.
type staging map[string][]byte

type stagedConfig struct {
	BaseURL string     `json:"baseURL"`
	Title   string     `json:"title"`
	Params  siteParams `json:"params"`
}

type siteParams struct {
	Engines    []engine.Versions `json:"engines"`
	Search     string            `json:"search"`
	Results    *link             `json:"ledger"`
	Playground *link             `json:"playground"`
	Preview    bool              `json:"preview"`
	// Small is set when the sidebar has room for every page.
	Small bool `json:"small"`
}

const smallSite = 40

// stagedMatter is the only front matter that Hugo sees.
type stagedMatter struct {
	Title       string     `json:"title"`
	LinkTitle   string     `json:"linkTitle"`
	Description string     `json:"description"`
	Weight      int        `json:"weight"`
	URL         string     `json:"url,omitempty"`
	Layout      string     `json:"layout,omitempty"`
	Params      pageParams `json:"params"`
}

type pageParams struct {
	Heading  markdown.Heading   `json:"heading"`
	Contents []markdown.Heading `json:"contents,omitempty"`
	Edit     string             `json:"edit,omitempty"`
	Previous *link              `json:"previous,omitempty"`
	Next     *link              `json:"next,omitempty"`
	Actions  []action           `json:"actions,omitempty"`
	Tally    tally              `json:"tally"`
	Cards    []card             `json:"cards,omitempty"`
	Blocks   []mark             `json:"blocks,omitempty"`
	Findings []shownFinding     `json:"findings,omitempty"`
	Results  *resultList        `json:"ledger,omitempty"`
}

type link struct {
	Title string `json:"title"`
	Href  string `json:"href"`
}

func (d *Draft) linkTo(p *sitePage) *link {
	if p == nil {
		return nil
	}
	return &link{p.label(), d.href(p.address)}
}

func (d *Draft) stage() (staging, error) {
	staged := staging{}
	if err := d.stageTheme(staged); err != nil {
		return nil, err
	}
	config, err := json.Marshal(stagedConfig{d.base.String(), d.siteTitle(), siteParams{
		Engines: d.report.Engines, Search: d.href(searchIndexPath),
		Results: d.linkTo(d.tree.results), Playground: d.linkTo(d.tree.playground),
		Preview: d.options.Preview, Small: len(d.tree.pages) <= smallSite,
	}})
	if err != nil {
		return nil, err
	}
	staged[projectConfig] = []byte(escapePlaceholders.Replace(string(config)))

	// Pages are staged under numbers, since Hugo reads meaning into names such as index.md and a.fr.md.
	folders := map[*sitePage]string{d.tree.home: "content"}
	for i, p := range d.tree.all() {
		name := fmt.Sprintf("%s/p%d", folders[cmp.Or(p.parent, d.tree.home)], i)
		if p.isFolder {
			folders[p] = cmp.Or(folders[p], name)
			name = folders[p] + "/_index"
		}
		matter, err := json.Marshal(d.matterOf(p, i))
		if err != nil {
			return nil, err
		}
		staged[name+".html"] = []byte(escapePlaceholders.Replace(string(matter) + "\n" + p.body))
	}
	return staged, nil
}

// stageTheme lays the project's layouts over the theme's.
func (d *Draft) stageTheme(staged staging) error {
	err := fs.WalkDir(site.Theme, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			staged[name], err = site.Theme.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return err
	}
	layouts, err := d.projectFiles("site.layouts", d.options.Project.Config.Site.Layouts)
	if err != nil {
		return err
	}
	for name, absolute := range layouts {
		if staged[path.Join("layouts", name)], err = os.ReadFile(absolute); err != nil {
			return err
		}
	}
	return nil
}

func (d *Draft) matterOf(p *sitePage, index int) stagedMatter {
	matter := stagedMatter{
		Title: p.title(), LinkTitle: p.label(), Description: strings.TrimSpace(p.matter.Description),
		Weight: index + 1, Layout: p.layout,
		Params: pageParams{Actions: p.actions, Cards: p.cards, Blocks: p.blocks, Findings: p.findings},
	}
	params := &matter.Params
	params.Tally.add(p)
	if p != d.tree.home {
		matter.URL = "/" + p.address
	}
	if p == d.tree.results {
		params.Results = d.listResults()
	}
	if p.file != nil {
		params.Heading, params.Edit = p.document.Title, d.editLink(p.file.Absolute)
		for _, heading := range p.document.Headings {
			if heading.Level <= 3 {
				params.Contents = append(params.Contents, heading)
			}
		}
	}
	if pages := d.tree.pages; index < len(pages) {
		if index > 0 {
			params.Previous = d.linkTo(pages[index-1])
		}
		if index+1 < len(pages) {
			params.Next = d.linkTo(pages[index+1])
		}
	}
	return matter
}
