package site

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/verify"
)

// sitePage is a page of the site. It has no file if it is generated.
type sitePage struct {
	file *verify.File
	// source is the file's path under the site's root. A folder with no index page has its own path.
	source   string
	matter   frontMatter
	document *markdown.Document
	overrun  *int
	// layout names the layout of a generated page that is not a folder's.
	layout string

	// address is the page's path in the site. It ends with a slash, or is empty for the home page.
	address  string
	isFolder bool
	children []*sitePage
	parent   *sitePage

	rendered
}

func isPage(name string) bool {
	return slices.Contains([]string{".md", ".mdx"}, strings.ToLower(filepath.Ext(name)))
}

func (d *Draft) findPages() []*sitePage {
	var pages []*sitePage
	for _, file := range d.report.Files {
		switch source, ok := under(d.options.Root, file.Absolute); {
		case !ok || !isPage(source):
		case file.Source == nil:
			// A link that leads out of the project was never read.
		default:
			pages = append(pages, &sitePage{file: file, source: source})
		}
	}
	// The report's order depends on the working directory, and the site must not.
	slices.SortFunc(pages, func(a, b *sitePage) int { return cmp.Compare(a.source, b.source) })
	return pages
}

// under returns a path relative to a folder, with forward slashes, if it lies in that folder.
func under(folder, absolute string) (string, bool) {
	relative, err := filepath.Rel(folder, absolute)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (p *sitePage) parse() error {
	tree := page.ParseTree(p.file.Source)
	p.matter = parseFrontMatter(tree.FrontMatter, p.file.Source)
	p.document, p.overrun = markdown.New(tree), tree.Overrun
	p.document.SetTitle(p.matter.Title)
	return nil
}

func stem(source string) string { return strings.TrimSuffix(path.Base(source), path.Ext(source)) }

// title is the page's name in lists and in the browser's tab.
func (p *sitePage) title() string {
	if p.file == nil {
		return cmp.Or(p.matter.Title, inWords(path.Base(p.source)))
	}
	name := stem(p.source)
	if p.isFolder {
		name = path.Base(path.Dir(p.source))
	}
	return cmp.Or(p.matter.Title, p.document.Title.Text, inWords(name))
}

func (p *sitePage) label() string { return cmp.Or(p.matter.Label, p.title()) }

// inWords makes a title of a file's name.
func inWords(name string) string {
	words := []rune(strings.TrimSpace(strings.NewReplacer("-", " ", "_", " ").Replace(unnumbered(name))))
	if len(words) == 0 || name == "." {
		return "Documentation"
	}
	words[0] = unicode.ToUpper(words[0])
	return string(words)
}
