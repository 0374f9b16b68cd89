package page

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/include"
)

// Include is a place where a site generator shows the text of another file. Its Span is in the page, and its
// Language is what the page calls the text, else the file's extension.
type Include struct {
	include.Reference
	Section *Section
	// Fence is the block that it stands in, if any, and InFence its span in that block's text.
	Fence   *Fence
	InFence diag.Span
}

// includeFinder collects a page's includes.
type includeFinder struct {
	include.Finder
	found []*Include
	// imports holds the files that MDX has bound to names. Those may be used above their imports.
	imports map[string]*Include
	uses    []*Include
}

func (w *walker) findIncludes(node ast.Node, fence *Fence) {
	finder := w.includes
	if finder == nil || fence != nil && fence.QuotesMarkup() {
		return
	}
	block := w.text(node.Lines())
	if fence != nil {
		finder.EndList()
		defer finder.EndList()
	} else if _, isComment := commentAt(strings.TrimSpace(block.String)); isComment {
		return
	}
	// Docusaurus unwraps this fence.
	if fence != nil && fence.Language == "mdx-code-block" {
		fence = nil
	}
	place := func(references iter.Seq[include.Reference]) (placed []*Include) {
		code := codeSpans{text: block.String}
		for found := range references {
			if fence == nil && code.cover(found.Span.Start) {
				continue
			}
			made := &Include{Reference: found, Section: w.section, Fence: fence, InFence: found.Span}
			made.Span = block.Span(found.Span)
			placed = append(placed, made)
		}
		return placed
	}
	for _, syntax := range []include.Syntax{include.Shortcode, include.Tag, include.Snippet, include.MdBook} {
		finder.found = append(finder.found, place(finder.Find(syntax, block.String))...)
	}
	if fence != nil {
		return
	}
	finder.found = append(finder.found, place(finder.Find(include.RawLoader, block.String))...)
	finder.uses = append(finder.uses, place(include.Uses(block.String))...)
	for _, imported := range place(include.Imports(block.String)) {
		finder.imports[imported.Name] = imported
	}
}

// all returns the includes in page order. An import counts where the page shows it.
func (f *includeFinder) all() []*Include {
	if f == nil {
		return nil
	}
	shown := map[string]bool{}
	for _, use := range f.uses {
		if imported := f.imports[use.Name]; imported != nil {
			use.Path, use.Unknown, shown[use.Name] = imported.Path, imported.Unknown, true
			f.found = append(f.found, use)
		}
	}
	for name, imported := range f.imports {
		if !shown[name] {
			imported.Unknown = "an import that no {" + name + "} shows"
			f.found = append(f.found, imported)
		}
	}
	slices.SortStableFunc(f.found, func(a, b *Include) int { return a.Span.Start - b.Span.Start })
	var apart []*Include
	for _, found := range f.found {
		if len(apart) > 0 && found.Span.Start < apart[len(apart)-1].Span.End {
			continue // it is in the arguments of the last one
		}
		if found.Fence != nil {
			found.Language = cmp.Or(found.Language, found.Fence.Language)
			found.Fence.Includes = append(found.Fence.Includes, found)
		}
		found.Language = cmp.Or(found.Language, found.Extension())
		apart = append(apart, found)
	}
	return apart
}

// codeSpans is asked about rising offsets in a text.
type codeSpans struct {
	text   string
	done   int
	inside bool
}

// cover reports whether an offset follows an odd number of backticks on its line.
func (c *codeSpans) cover(offset int) bool {
	for ; c.done < offset; c.done++ {
		switch c.text[c.done] {
		case '`':
			c.inside = !c.inside
		case '\n':
			c.inside = false
		}
	}
	return c.inside
}
