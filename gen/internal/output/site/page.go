package site

import (
	"cmp"
	"crypto/sha256"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site/markdown"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project/generator/outline"
)

// sitePage is a page of the site. It has no file if it is generated.
type sitePage struct {
	edition *edition
	file    *driver.File
	// source is the file's path under the edition's root. A folder with no index page has its own path.
	source string
	// untranslated is set if the file is that of the edition's original.
	untranslated bool
	// matter starts as the file's own, and takes the names and positions that the navigation gives.
	matter frontMatter
	// layout names the layout of a generated page that is not a folder's.
	layout string

	// address is the page's path in its edition. It ends with a slash, or is empty for the home page.
	address  string
	isFolder bool
	// contents is what a folder holds, and children what stands under the page in the sidebar.
	contents, children []*sitePage
	parent             *sitePage
	// An entry of the sidebar that is no page of its own has an alias or an href.
	alias *sitePage
	href  string
	// category is the key of the sidebar's category that the page stands for, which is the same in all languages.
	category string

	imports
	*parsed
	*rendered
}

// parsed is shared by the pages that have the same text.
type parsed struct {
	document   *markdown.Document
	ownMatter  frontMatter
	unreadable []diag.Diagnostic
}

func (d *Draft) parse(p *sitePage) error {
	if before := d.cache.previous(p); before != nil {
		p.parsed = before.parsed
	} else {
		p.parsed = d.parseShared(p.file.Source)
	}
	p.matter = p.ownMatter
	return nil
}

func (d *Draft) parseShared(source []byte) *parsed {
	return d.cache.documents.get(sha256.Sum256(source), func() *parsed { return parseSource(source) })
}

func parseSource(source []byte) *parsed {
	tree := page.ParseTree(source)
	made := &parsed{document: markdown.New(tree)}
	made.ownMatter, made.unreadable = parseFrontMatter(tree.FrontMatter, source)
	made.document.SetTitle(made.ownMatter.Title)
	if at := tree.Overrun; at != nil {
		made.unreadable = append(made.unreadable, diag.Newf(diag.Limit, diag.Span{Start: *at, End: *at + 1},
			"the page has too much inline markup in very long paragraphs to be rendered; split them"))
	}
	return made
}

func isPage(name string) bool {
	return slices.Contains([]string{".md", ".mdx"}, strings.ToLower(filepath.Ext(name)))
}

// under returns a path relative to a folder, with forward slashes, if it lies in that folder.
func under(folder, absolute string) (string, bool) {
	relative, err := filepath.Rel(folder, absolute)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func stem(source string) string { return withoutExtension(path.Base(source)) }

// path is the address without its slash.
func (p *sitePage) path() string { return strings.TrimSuffix(p.address, "/") }

// title is the page's name in lists and in the browser's tab.
func (p *sitePage) title() string {
	if p.file == nil {
		return cmp.Or(p.matter.Title, inWords(path.Base(p.source)))
	}
	if title := cmp.Or(p.matter.Title, p.document.Title.Text); title != "" {
		return title
	}
	if p.isFolder {
		return inWords(path.Base(path.Dir(p.source)))
	}
	return inWords(stem(p.source))
}

// headings are those of the rendered body, with its partials'.
func (p *sitePage) headings() []markdown.Heading {
	var headings []markdown.Heading
	for i := 0; p.rendered != nil && i < len(p.sections); i++ {
		if p.sections[i].Heading.ID != "" {
			headings = append(headings, p.sections[i].Heading)
		}
	}
	return headings
}

func (p *sitePage) label() string { return cmp.Or(p.matter.Label, p.title()) }

const defaultTitle = "Documentation"

// inWords makes a title of a file's name.
func inWords(name string) string {
	words := []rune(strings.TrimSpace(strings.NewReplacer("-", " ", "_", " ").Replace(outline.Unnumbered(name))))
	if len(words) == 0 || name == "." {
		return defaultTitle
	}
	words[0] = unicode.ToUpper(words[0])
	return string(words)
}
