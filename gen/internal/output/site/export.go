package site

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
)

const (
	// exportVersion is the format that content/export.schema.json describes.
	exportVersion = 1
	// exportBase starts the links in an export's HTML. A site puts its own base path in its place.
	exportBase = "/docproof-base/"
	// pagesARun bounds Hugo's memory.
	pagesARun = 300
	// markSeparator cannot come from a page, whose comments are dropped and whose text is escaped.
	markSeparator = "<!--docproof-->"
)

type exportIndex struct {
	SchemaVersion int               `json:"schemaVersion"`
	Engines       []engine.Versions `json:"engines"`
	// Project is the path from the export's folder to the project's.
	Project string `json:"project"`
	// Pages maps each page's path in the project to its key.
	Pages map[string]string `json:"pages"`
	// Engine holds the paths in the export of the browser engine's files, if a card can be edited.
	Engine []string `json:"engine,omitempty"`
}

type exportedPage struct {
	SchemaVersion int    `json:"schemaVersion"`
	Path          string `json:"path"`
	// Reads maps the other files that the results depend on to their SHA-256, or to "" for one that was absent.
	Reads map[string]string `json:"reads"`
	Marks []exportedMark    `json:"marks"`
	// Findings are those that stand in no mark.
	Findings []exportedFinding `json:"findings,omitempty"`
}

// Export returns the files of `docproof export`, which is to be written to the absolute path out. They hold the
// marks and cards of every checked page, as data and as the theme's HTML, for another site generator to show.
func Export(ctx context.Context, options Options, report *driver.Report, out string) (*Site, error) {
	base, err := ParseBaseURL(exportBase)
	if err != nil {
		return nil, err
	}
	d := &Draft{options: options, cache: &Cache{}, base: base, isExport: true}
	if d.files, err = options.Project.Open(); err != nil {
		return nil, err
	}
	defer d.files.Close()

	var pages []*sitePage
	for _, file := range report.Files {
		source, inside := under(options.Project.Root, file.Absolute)
		if inside && isPage(source) && (len(file.Findings) > 0 || slices.ContainsFunc(file.Results, hasMark)) {
			pages = append(pages, &sitePage{edition: &edition{}, file: file, source: source})
		}
	}
	for _, step := range []func(*sitePage) error{d.parse, d.render} {
		if err := forEach(ctx, pages, step); err != nil {
			return nil, err
		}
	}
	pages = slices.DeleteFunc(pages, func(p *sitePage) bool { return len(p.cards)+len(p.blocks)+len(p.findings) == 0 })
	root, err := filepath.Rel(out, options.Project.Root)
	if err != nil {
		return nil, err
	}
	index := exportIndex{SchemaVersion: exportVersion, Engines: report.Engines, Project: filepath.ToSlash(root), Pages: map[string]string{}}
	made := &Site{Files: map[string]File{}, Pages: len(pages)}
	for batch := range slices.Chunk(pages, pagesARun) {
		exported, err := d.exportPages(batch)
		if err != nil {
			return nil, err
		}
		for i, p := range batch {
			key := fmt.Sprintf("%x", sha256.Sum256(slices.Concat([]byte(p.source+"\n"), p.file.Source)))
			if err := made.addJSON("pages/"+key+".json", exported[i]); err != nil {
				return nil, err
			}
			index.Pages[p.source] = key
			maps.Copy(made.Files, p.files)
		}
	}
	browser := options.Browser
	if !slices.ContainsFunc(pages, (*sitePage).hasEditableCard) {
		browser = nil // it is large
	}
	index.Engine, err = made.addEmbeddedTheme(browser)
	if err != nil {
		return nil, err
	}
	return made, made.addJSON("index.json", index)
}

func hasMark(result check.Result) bool {
	return result.Mark == check.CardMark || result.Mark == check.BlockMark
}

func (p *sitePage) hasEditableCard() bool {
	return slices.ContainsFunc(p.cards, func(shown shownCard) bool { return shown.Example != "" })
}

// html points at the HTML of each of a page's marks and findings.
func (p exportedPage) html() (all []*string) {
	for i := range p.Marks {
		all = append(all, &p.Marks[i].HTML)
	}
	for i := range p.Findings {
		all = append(all, &p.Findings[i].HTML)
	}
	return all
}

func (s *Site) addJSON(name string, value any) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	s.Files[name] = File{Data: out.Bytes()}
	return err
}

// exportPages has Hugo render the marks alone, with the templates of the theme.
func (d *Draft) exportPages(pages []*sitePage) ([]exportedPage, error) {
	staged, err := d.stageTheme([]byte(`{"disableKinds": ["home", "404", "sitemap", "taxonomy", "term", "rss"]}`))
	if err != nil {
		return nil, err
	}
	staged["layouts/all.html"] = []byte("{{ .Content }}")
	exported := make([]exportedPage, len(pages))
	for i, p := range pages {
		marks, blocks := p.marks(), p.document.Blocks()
		exported[i] = exportedPage{exportVersion, p.source, d.digestsOf(p), marks, p.findingsOutside(marks, blocks)}
		var body []string
		for _, html := range exported[i].html() {
			body = append(body, *html+markSeparator)
		}
		matter, err := json.Marshal(stagedMatter{Params: pageParams{Cards: p.cards, Blocks: p.blocks, Findings: p.quotedFindings(blocks)}})
		if err != nil {
			return nil, err
		}
		staged[fmt.Sprintf("content/p%d.html", i)] = []byte(escapePlaceholders.Replace(string(matter) + "\n" + strings.Join(body, "")))
	}
	files, err := layOut(staged)
	if err != nil {
		return nil, err
	}
	for i, p := range exported {
		parts := strings.Split(string(files[fmt.Sprintf("p%d/index.html", i)].Data), markSeparator)
		wanted := p.html()
		if len(parts)-1 != len(wanted) {
			return nil, fmt.Errorf("%s: internal error, please report it with this page: %d marks came out as %d", p.Path, len(wanted), len(parts)-1)
		}
		for j, html := range wanted {
			*html = strings.TrimSpace(parts[j])
		}
	}
	return exported, nil
}

func (d *Draft) digestsOf(p *sitePage) map[string]string {
	digests := map[string]string{}
	for _, absolute := range append(slices.Clip(p.file.Reads), filepath.Join(d.options.Project.Root, project.FileName)) {
		name, inside := under(d.options.Project.Root, absolute)
		if data, err := d.files.ReadFile(absolute); inside && err == nil {
			digests[name] = fmt.Sprintf("%x", sha256.Sum256(data))
		} else if inside {
			digests[name] = ""
		}
	}
	return digests
}
