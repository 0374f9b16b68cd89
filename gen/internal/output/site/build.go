// Package site turns checked pages into a site.
//
// Pages are rendered and their links resolved here. Hugo, linked as a library, lays them out with the
// theme. It works on a file system in memory that holds nothing but what was staged for it.
package site

import (
	"context"
	"fmt"
	"net/url"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/project"
)

// Options say what to publish and how.
type Options struct {
	Project *project.Project
	// Root is the absolute path of the folder whose pages make the site.
	Root string
	// BaseURL is where the site is hosted: a URL, a path, or empty for the root of any host.
	BaseURL string
	// Strict makes a broken link an error.
	Strict bool
	// Preview shows warnings as well as errors, and adds the playground and live reloading.
	Preview bool
}

// Draft is a site whose pages are rendered and have yet to be laid out.
type Draft struct {
	// Notices tell the author of files that were left out or moved. They are not findings.
	Notices []string

	options Options
	base    *url.URL
	report  *driver.Report
	// assets maps paths in the site to the absolute paths of the files that are copied there.
	assets map[string]string
	tree   *tree
}

// Prepare renders the pages of a report that was made with driver.KeepEvidence. It adds the
// broken-link findings to that report.
func Prepare(ctx context.Context, options Options, report *driver.Report) (*Draft, error) {
	base, err := ParseBaseURL(options.BaseURL)
	if err != nil {
		return nil, err
	}
	draft := &Draft{options: options, base: base, report: report, assets: map[string]string{}}
	if err := draft.findAssets(); err != nil {
		return nil, err
	}
	pages := draft.findPages()
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s holds no .md or .mdx page to publish", options.Project.Display(options.Root))
	}
	if err := forEach(ctx, pages, (*sitePage).parse); err != nil {
		return nil, err
	}
	draft.arrange(pages)

	highlighter := &markdown.Highlighter{}
	if err := forEach(ctx, pages, func(p *sitePage) error { return draft.render(p, highlighter) }); err != nil {
		return nil, err
	}
	return draft, nil
}

// Build lays the pages out.
func (d *Draft) Build(ctx context.Context) (*Site, error) {
	staged, err := d.stage()
	if err != nil {
		return nil, err
	}
	laidOut, err := layOut(staged)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return d.assemble(laidOut)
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

func (d *Draft) notice(format string, args ...any) {
	d.Notices = append(d.Notices, fmt.Sprintf(format, args...))
}

func forEach(ctx context.Context, pages []*sitePage, do func(*sitePage) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range pages {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%s: internal error, please report it with this page: %v", p.file.Path, cause)
				}
			}()
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(p)
		})
	}
	return group.Wait()
}
