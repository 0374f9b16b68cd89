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

	"github.com/evanw/esbuild/pkg/api"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/site"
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
}

type exportedPage struct {
	SchemaVersion int    `json:"schemaVersion"`
	Path          string `json:"path"`
	// Reads maps the other files that the results depend on to their SHA-256, or to "" for one that was absent.
	Reads map[string]string `json:"reads"`
	Marks []exportedMark    `json:"marks"`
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
		if source, inside := under(options.Project.Root, file.Absolute); inside && isPage(source) && slices.ContainsFunc(file.Results, func(result check.Result) bool { return result.Mark == check.CardMark || result.Mark == check.BlockMark }) {
			pages = append(pages, &sitePage{edition: &edition{}, file: file, source: source})
		}
	}
	for _, step := range []func(*sitePage) error{d.parse, d.render} {
		if err := forEach(ctx, pages, step); err != nil {
			return nil, err
		}
	}
	root, err := filepath.Rel(out, options.Project.Root)
	if err != nil {
		return nil, err
	}
	index := exportIndex{exportVersion, report.Engines, filepath.ToSlash(root), map[string]string{}}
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
	if err := made.addEmbeddedTheme(); err != nil {
		return nil, err
	}
	return made, made.addJSON("index.json", index)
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
		exported[i] = exportedPage{exportVersion, p.source, d.digestsOf(p), p.marks()}
		var body []string
		for _, mark := range exported[i].Marks {
			body = append(body, mark.HTML)
		}
		matter, err := json.Marshal(stagedMatter{Params: pageParams{Cards: p.cards, Blocks: p.blocks, Findings: p.findings}})
		if err != nil {
			return nil, err
		}
		staged[fmt.Sprintf("content/p%d.html", i)] = []byte(escapePlaceholders.Replace(string(matter) + "\n" + strings.Join(body, markSeparator)))
	}
	files, err := layOut(staged)
	if err != nil {
		return nil, err
	}
	for i, p := range exported {
		parts := strings.Split(string(files[fmt.Sprintf("p%d/index.html", i)].Data), markSeparator)
		if len(parts) != len(p.Marks) {
			return nil, fmt.Errorf("%s: internal error, please report it with this page: %d marks came out as %d", p.Path, len(p.Marks), len(parts))
		}
		for j := range p.Marks {
			p.Marks[j].HTML = strings.TrimSpace(parts[j])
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

// addEmbeddedTheme adds the theme's styles and scripts, confined to elements of the class docproof.
func (s *Site) addEmbeddedTheme() (err error) {
	join := func(names ...string) (text string) {
		for _, name := range names {
			data, failure := site.Theme.ReadFile("assets/" + name)
			if text += string(data); failure != nil {
				err = failure
			}
		}
		return text
	}
	styles := strings.ReplaceAll(join("css/tokens.css", "css/prose.css", "css/card.css", "css/embedded.css"), ":root", "&")
	// The minifiers of other generators cannot read nested rules.
	flat := api.Transform(".docproof {\n"+styles+"}\n", api.TransformOptions{
		Loader: api.LoaderCSS, Supported: map[string]bool{"nesting": false}, MinifyWhitespace: true,
	})
	if len(flat.Errors) > 0 {
		return fmt.Errorf("the theme's styles: %s", flat.Errors[0].Text)
	}
	s.Files[ownFolder+"cards.css"] = File{Data: flat.Code}
	s.Files[ownFolder+"cards.js"] = File{Data: []byte(join("js/dom.js", "js/card.js", "js/overflow.js", "js/embedded.js"))}
	return err
}
