// Package site turns checked pages into a site.
//
// Pages are rendered and their links resolved here. Hugo, linked as a library, lays them out with the
// theme. It works on a file system in memory that holds nothing but what was staged for it, and runs once for
// each edition, so that memory does not grow with the number of versions and languages.
package site

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/project"
)

// Options say what to publish and how.
type Options struct {
	Project *project.Project
	// Root is the absolute path of the folder whose pages make the site's first edition.
	Root string
	// BaseURL is where the site is hosted: a URL, a path, or empty for the root of any host.
	BaseURL string
	// Strict makes a broken link an error.
	Strict bool
	// Preview also shows the warnings that concern only authors, and adds the playground and live reloading.
	Preview bool
	// Verbose names every file that is left out.
	Verbose bool
	// Browser, if set, is published with the playground, which then needs no server.
	Browser *BrowserEngine
	// Cache, if set, lets a build redo only what has changed since the one before.
	Cache *Cache
}

// Draft is a site whose pages are rendered and have yet to be laid out.
type Draft struct {
	// Report is the check's report, with the findings that only publishing can make, such as broken links.
	Report *driver.Report
	// Notices tell the author of files that were left out or moved. They are not findings.
	Notices []string
	// Reads lists the absolute paths outside the published folders that the site depends on. They need not exist.
	Reads []string

	options  Options
	cache    *Cache
	files    *project.FS
	base     *url.URL
	title    string
	editions []*edition
	// static maps paths in the site to the absolute paths of the files that are copied there, and layouts holds
	// the project's templates.
	static  map[string]string
	layouts staging
	// linked is like static, for the files that pages link to. drafts holds the absolute paths of the pages that are kept back.
	linked map[string]string
	drafts map[string]bool
	// checked holds the checked Markdown that is no draft, and partials that of it which is no page, by absolute path.
	checked  map[string]*driver.File
	partials map[string]bool
	// siteRoot is the folder that an import calls @site.
	siteRoot string
	// mermaid is the absolute path of the project's copy of Mermaid, if it has one.
	mermaid string
	// isExport is set if another generator publishes the pages, and so decides where links lead.
	isExport bool
	// byPath holds the pages by the absolute paths of their files.
	byPath map[string]*sitePage
}

// Prepare renders the pages of a report that was made with driver.KeepEvidence.
func Prepare(ctx context.Context, options Options, report *driver.Report) (*Draft, error) {
	base, err := ParseBaseURL(options.BaseURL)
	if err != nil {
		return nil, err
	}
	d := &Draft{options: options, cache: cmp.Or(options.Cache, &Cache{}), base: base, byPath: map[string]*sitePage{}}
	if d.files, err = options.Project.Open(options.Root); err != nil {
		return nil, err
	}
	defer d.files.Close()

	pages, err := d.findEditions(report)
	if err != nil {
		return nil, err
	}
	if err := d.findAssets(); err != nil {
		return nil, err
	}
	d.cache.begin()
	if err := forEach(ctx, pages, d.parse); err != nil {
		return nil, err
	}
	d.arrange()
	for _, step := range []func(*sitePage) error{d.findImports, d.render} {
		err := forEach(ctx, pages, step)
		if err != nil {
			return nil, err
		}
	}
	d.cache.keep(pages)
	d.noteLeftOut("left out as drafts", d.drafts)
	shown := withPartials(pages)
	d.notePartials(shown)
	d.findLinked(shown)

	d.Report = &driver.Report{Engines: report.Engines, Files: slices.Clone(report.Files)}
	for i, file := range report.Files {
		if p := d.byPath[file.Absolute]; p != nil {
			d.Report.Files[i] = p.published
			d.Notices = append(d.Notices, MissingDownloads(file)...)
			for _, target := range p.links {
				if target.tried != "" {
					d.Reads = append(d.Reads, target.tried)
				}
			}
		}
	}
	return d, nil
}

// Build lays the pages out.
func (d *Draft) Build(ctx context.Context) (*Site, error) {
	site := &Site{Files: map[string]File{}}
	for _, e := range d.editions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		files, err := d.layOutEdition(e)
		if err != nil {
			return nil, err
		}
		for name, p := range e.redirects {
			site.Files[e.Prefix+name] = d.redirectTo(p)
		}
		site.add(e, files)
		if d.mermaid != "" && slices.ContainsFunc(e.written, func(p *sitePage) bool { return p.hasDiagram }) {
			site.Files[mermaidPath] = File{Path: d.mermaid}
		}
	}
	if e := d.options.Browser; e != nil {
		e.addTo(site)
	}
	for _, copied := range []map[string]string{d.linked, d.static} {
		for name, absolute := range copied {
			site.Files[name] = File{Path: absolute}
		}
	}
	for _, found := range d.unpublishedErrors() {
		site.Unpublished = append(site.Unpublished, found.Title)
	}
	return site, ctx.Err()
}

// ParseBaseURL reads where a site is hosted. The result's path starts and ends with a slash.
func ParseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(text)
	if err == nil {
		isPath := base.Scheme == "" && base.Host == "" && (text == "" || text[0] == '/')
		isURL := (base.Scheme == "http" || base.Scheme == "https") && base.Host != "" && base.User == nil
		if (isPath || isURL) && base.RawQuery == "" && base.Fragment == "" {
			return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: strings.TrimRight(base.Path, "/") + "/"}, nil
		}
	}
	return nil, fmt.Errorf("the base URL %q must look like https://example.com/docs/ or /docs/", text)
}

// href is the link to a path of the site.
func (d *Draft) href(path string) string { return (&url.URL{Path: d.base.Path + path}).EscapedPath() }

func (d *Draft) hrefOf(p *sitePage) string { return d.href(p.edition.Prefix + p.address) }

// absoluteURL is href with the host, where that is known.
func (d *Draft) absoluteURL(path string) string {
	return (&url.URL{Scheme: d.base.Scheme, Host: d.base.Host, Path: d.base.Path + path}).String()
}

func (d *Draft) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(d.Notices, text) {
		d.Notices = append(d.Notices, text)
	}
}

func forEach(ctx context.Context, pages []*sitePage, do func(*sitePage) error) error {
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() (err error) {
			i := worker
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%s: internal error, please report it with this page: %v", pages[i].file.Path, cause)
				}
			}()
			for ; i < len(pages) && err == nil; i += workers {
				err = cmp.Or(ctx.Err(), do(pages[i]))
			}
			return err
		})
	}
	return group.Wait()
}
