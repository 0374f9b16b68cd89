package site

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// edition is one version of the docs in one language. It has its own navigation, search and list of results.
type edition struct {
	outline.Edition
	// root is the absolute path of its folder.
	root     string
	original *edition
	// written holds the pages that have a file, by source.
	written []*sitePage
	// assets maps paths under root to the absolute paths of the files that are no pages, and that a page may link to.
	assets map[string]string
	tree
}

// findEditions shares a report's pages among the editions, and returns them all. An edition with no page is dropped.
func (d *Draft) findEditions(report *driver.Report) ([]*sitePage, error) {
	d.describeEditions(report.Files)
	d.checked = map[string]*driver.File{}
	d.partials = map[string]bool{}
	d.drafts = draftsAmong(report.Files)
	for _, file := range report.Files {
		// A link that leads out of the project was never read.
		if !isPage(file.Absolute) || file.Source == nil || d.drafts[file.Absolute] {
			continue
		}
		d.checked[file.Absolute] = file
		e := d.editionOf(file.Absolute)
		if e == nil {
			continue
		}
		source, _ := under(e.root, file.Absolute)
		if e.isPartial(source) {
			d.partials[file.Absolute] = true
			continue
		}
		d.byPath[file.Absolute] = &sitePage{file: file, source: source, edition: e}
		e.written = append(e.written, d.byPath[file.Absolute])
	}
	first := d.editions[0]
	if len(first.written) == 0 {
		return nil, fmt.Errorf("%s holds no .md or .mdx page to publish, drafts and partials aside", d.options.Project.Display(d.options.Root))
	}
	d.editions = slices.DeleteFunc(d.editions, func(e *edition) bool { return len(e.written) == 0 })

	var pages []*sitePage
	for _, e := range d.editions {
		if at := slices.IndexFunc(d.editions, func(other *edition) bool { return other.Folder == e.Original }); at >= 0 && e.Original != "" {
			e.original = d.editions[at]
			e.addUntranslated()
		}
		// The report's order depends on the working directory, and the site must not.
		slices.SortFunc(e.written, func(a, b *sitePage) int { return cmp.Compare(a.source, b.source) })
		pages = append(pages, e.written...)
	}
	return pages, nil
}

// editionOf returns the edition with the innermost folder that holds a path.
func (d *Draft) editionOf(absolute string) (found *edition) {
	for _, e := range d.editions {
		if strings.HasPrefix(absolute, e.root+string(filepath.Separator)) && (found == nil || len(e.root) > len(found.root)) {
			found = e
		}
	}
	return found
}

func (e *edition) addUntranslated() {
	translated := map[string]bool{}
	for _, p := range e.written {
		translated[withoutExtension(p.source)] = true
	}
	for _, p := range e.original.written {
		if !translated[withoutExtension(p.source)] {
			e.written = append(e.written, &sitePage{file: p.file, source: p.source, edition: e, untranslated: true})
		}
	}
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// generatorFolders are where a generator's configuration and its node_modules may be.
func (d *Draft) generatorFolders() []string {
	return slices.Compact([]string{filepath.Dir(d.options.Root), d.options.Project.Root})
}

// describeEditions takes them from docproof.yaml, else from the configuration of the project's own generator.
func (d *Draft) describeEditions(files []*driver.File) {
	settings := d.options.Project.Config.Site
	var found *outline.Outline
	folder := d.options.Root
	d.siteRoot = d.options.Project.Root
	for _, candidate := range d.generatorFolders() {
		docs, _ := under(candidate, d.options.Root)
		found = outline.Read(recordingFS{d, candidate}, docs)
		if found != nil {
			folder, d.siteRoot = candidate, candidate
			break
		}
	}
	if found == nil {
		found = &outline.Outline{Editions: []outline.Edition{{Naming: d.guessNaming(files)}}}
	}
	for _, notice := range found.Notices {
		d.notice("%s", notice)
	}
	d.title = cmp.Or(settings.Title, found.Title)
	for _, described := range found.Editions {
		d.editions = append(d.editions, &edition{Edition: described, root: filepath.Join(folder, described.Folder)})
	}
	if len(settings.Editions) > 0 {
		d.configureEditions(settings.Editions)
	}
	for _, e := range d.editions {
		e.Language.ID = cmp.Or(e.Language.ID, "en")
		if tag, err := language.Parse(e.Language.ID); err == nil && e.Language.Label == "" && len(d.editions) > 1 {
			e.Language.Label = display.Self.Name(tag)
		}
		e.Language.Label = cmp.Or(e.Language.Label, e.Language.ID)
	}
}

// configureEditions follows site.editions, which lists the newest version first.
func (d *Draft) configureEditions(configured []project.Edition) {
	first := d.editions[0]
	d.editions = d.editions[:1]
	latest := configured[max(slices.IndexFunc(configured, func(c project.Edition) bool { return c.Version != unreleased }), 0)].Version
	for _, c := range configured {
		e := first
		if root := filepath.Join(d.options.Project.Root, c.Content); root != first.root {
			e = &edition{root: root, Edition: outline.Edition{Naming: first.Naming}}
			d.editions = append(d.editions, e)
		}
		e.Folder, e.Version, e.Language, e.Age = c.Content, outline.Name{ID: c.Version, Label: c.Version}, outline.Name{ID: c.Language}, ""
		if c.Version == unreleased && latest != unreleased {
			e.Age = outline.Unreleased
		} else if c.Version != latest {
			e.Age = outline.Old
		}
	}
	for _, e := range d.editions[1:] {
		if e.Language.ID = cmp.Or(e.Language.ID, first.Language.ID); e.Language.ID != first.Language.ID {
			e.Prefix = e.Language.ID + "/"
		}
		if e.Version != first.Version {
			e.Prefix += e.Version.ID + "/"
		}
	}
	for _, e := range d.editions {
		for _, other := range d.editions {
			if other.Version == e.Version && other.Language == first.Language && e.Language != first.Language {
				e.Original = other.Folder
			}
		}
	}
}

const unreleased = "next"

// recordingFS reads a folder of the project, and notes in Draft.Reads what was looked for.
type recordingFS struct {
	draft  *Draft
	folder string
}

func (r recordingFS) Open(name string) (fs.File, error) {
	absolute := filepath.Join(r.folder, name)
	if _, inside := under(r.draft.options.Project.Root, absolute); name == "." || !inside {
		return nil, fs.ErrNotExist
	}
	r.draft.Reads = append(r.draft.Reads, absolute)
	file, err := r.draft.files.Open(absolute)
	if err != nil {
		return nil, err
	}
	return file, nil
}
