// Package page holds docproof's one Markdown grammar. Parse finds a page's fenced blocks, directives and
// tables for checking, and ParseTree gives the same blocks with their inline content for publishing.
package page

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/include"
)

// Page is a parsed Markdown file. All spans are in the bytes that Parse was given.
type Page struct {
	Source      []byte
	FrontMatter FrontMatter
	// BodyStart is the offset after any BOM and front matter.
	BodyStart int
	// Fences has every one that may hold an example or that a directive stands before, and may lack others.
	Fences     []*Fence
	Directives []*Directive
	Captions   []*Caption
	Includes   []*Include
	// Unfenced holds a line of each manifest that stands in no fence, such as in indented code or a shortcode.
	Unfenced []diag.Span
	// Diagnostics are the faults of the Markdown itself.
	Diagnostics []diag.Diagnostic
}

// FrontMatter is the metadata that opens a page. Its span is empty if there is none.
type FrontMatter struct {
	// Span includes the lines that open and close it.
	Span diag.Span
	// YAML is empty for TOML front matter.
	YAML string
	// YAMLStart is the offset of YAML in the page.
	YAMLStart int
}

// Section is the part of a page between one heading and the next.
type Section struct {
	Heading string
}

// Parse reads a page.
func (v Verbs) Parse(source []byte) *Page {
	if include.MayBeIn(source) {
		return v.parseWith(fullBlockParser(), source)
	}
	return v.parseWith(blockParser(), source)
}

func (v Verbs) parseWith(blocks parser.Parser, source []byte) *Page {
	page := &Page{Source: source}
	if note, refused := Refuse(source); refused {
		page.Diagnostics = append(page.Diagnostics, note)
		return page
	}
	walker := walker{verbs: v, page: page, source: withLineFeeds(source), section: &Section{}}
	if include.MayBeIn(source) {
		walker.includes = &includeFinder{imports: map[string]*Include{}}
	}
	// goldmark is given the body alone, and walker.base moves its offsets back.
	page.FrontMatter, walker.base = splitFrontMatter(walker.source)
	page.BodyStart = walker.base
	_ = ast.Walk(blocks.Parse(text.NewReader(walker.source[walker.base:])), walker.visit)
	page.Includes = walker.includes.all()
	return page
}

const typeKey = "apiVersion"

// withLineFeeds turns each carriage return that ends a line alone into a line feed. CommonMark counts
// it as a line end and goldmark does not. Offsets are unchanged.
func withLineFeeds(source []byte) []byte {
	if bytes.Count(source, []byte("\r")) == bytes.Count(source, []byte("\r\n")) {
		return source
	}
	fed := bytes.Clone(source)
	for i, b := range fed {
		if b == '\r' && (i+1 == len(fed) || fed[i+1] != '\n') {
			fed[i] = '\n'
		}
	}
	return fed
}

// splitFrontMatter also returns the offset at which the page's body starts.
func splitFrontMatter(source []byte) (FrontMatter, int) {
	start := len(source) - len(bytes.TrimPrefix(source, []byte(diag.BOM)))
	end, body, mark := start, start, ""
	for line := range bytes.Lines(source[start:]) {
		trimmed := string(bytes.TrimRight(line, " \t\r\n"))
		switch {
		case mark == "" && (trimmed == "---" || trimmed == "+++"):
			mark, body = trimmed, end+len(line)
		case mark == "" || strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "<!--"):
			return FrontMatter{}, start // the page opens with a rule, or with something else
		case trimmed == mark:
			matter := FrontMatter{Span: diag.Span{Start: start, End: end + len(line)}}
			if mark == "---" {
				matter.YAML, matter.YAMLStart = string(source[body:end]), body
			}
			return matter, matter.Span.End
		}
		end += len(line)
	}
	return FrontMatter{}, start
}
