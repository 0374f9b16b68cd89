package plan

import (
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// MaxObjects bounds the manifests of one file, all of which one example may hold.
const MaxObjects = 2_000

// Block is a fence that holds YAML, or a whole YAML file.
type Block struct {
	*Content
	// Fence is nil for a file.
	Fence *page.Fence
	// Shown is set if includes give the block's text. If that is one file's text, Include is set too.
	Shown   *inclusion.Text
	Include *page.Include
	Text    page.Text
	Sources []*scenario.Source
	// In names the block's text in a diagnostic.
	In diag.TextID
	// Owner is the directive that makes the block its own, so that it is no example.
	Owner *Claim
	// Args are those that the block is run alone with.
	Args args.Values

	// misplaced is set if at= names no place in a policy, which is a fault unless a directive owns the block.
	misplaced bool
	// shownErrors are those that have been reported in Shown.
	shownErrors []diag.Diagnostic
}

func (p *Page) readFence(fence *page.Fence) {
	form := manifest.FormOf(fence.Language)
	at := ""
	if fence.IsYAML() {
		at = fence.At
	}
	switch {
	case fence.QuotesMarkup(), !fence.Unclosed && onlyIncludes(fence):
	case fence.Unclosed:
		p.addBlock(fence, fence.Text, noContent)
	case at != "" && !isPolicyPath(at):
		p.addBlock(fence, fence.Text, noContent).misplaced = true
	case manifest.MayHoldObjects(fence.Text.String, form):
		if held := p.Read(fence.Text.String, form, at); !held.IsEmpty() || fence.IsYAML() {
			p.addBlock(fence, fence.Text, p.withPagePatches(held, fence.Title))
		}
	}
}

func isPolicyPath(text string) bool {
	path, err := jsontree.ParsePath(text)
	return err == nil && len(path) < manifest.MaxDepth && (path[0] == "spec" || path[0] == "metadata") &&
		!slices.ContainsFunc(path, func(element string) bool { index, _ := strconv.Atoi(element); return index != 0 })
}

func (p *Page) addBlock(fence *page.Fence, text page.Text, held *Content) *Block {
	b := &Block{Content: held, Fence: fence, Text: text}
	b.In = p.texts.add(func(diagnostic diag.Diagnostic) {
		if diagnostic = diagnostic.Moved(text.Span); text.String == "" && fence != nil {
			diagnostic.Span = fence.Opening
		}
		if b.Owner == nil {
			p.Report(diagnostic)
		}
	})
	b.Sources, p.Blocks = b.newSources(), append(p.Blocks, b)
	return b
}

func (b *Block) newSources() []*scenario.Source {
	isWholeFile := b.Fence == nil || b.Include != nil && b.Include.IsWhole()
	sources := SourcesOf(b.Documents, b.In)
	for _, source := range sources {
		source.MayBeExcerpt = !isWholeFile && !source.Applied
	}
	return sources
}

// InFile translates a span of the block's text to the file that is being checked.
func (b *Block) InFile(span diag.Span) diag.Span {
	if b.Include != nil {
		return b.Include.Span
	}
	return b.Text.Span(span)
}

// Offset is where the block's text starts in the file that is being checked.
func (b *Block) Offset() int { return b.InFile(diag.Span{}).Start }

// SourcesOf places documents in a text.
func SourcesOf(documents []*manifest.Document, in diag.TextID) (sources []*scenario.Source) {
	for _, document := range documents {
		sources = append(sources, &scenario.Source{Document: document, In: in})
	}
	return sources
}

// BlockOf returns the first block of a fence, or else an empty one that has no Fence.
func (p *Page) BlockOf(fence *page.Fence) *Block {
	if i := slices.IndexFunc(p.Blocks, func(b *Block) bool { return b.Fence == fence }); i >= 0 && fence != nil {
		return p.Blocks[i]
	}
	return &Block{Content: noContent}
}

// hasTooManyObjects drops all blocks of a file that is past MaxObjects.
func (p *Page) hasTooManyObjects() bool {
	count := 0
	for _, b := range p.Blocks {
		if count += len(b.Documents); count > MaxObjects {
			first := b.Documents[len(b.Documents)-(count-MaxObjects)]
			p.Report(diag.Newf(diag.Limit, b.InFile(first.Span()), "the file has more than %d objects", MaxObjects))
			p.Blocks = nil
			return true
		}
	}
	return false
}

// WholeFile returns, as a block that stands where another does, all of a file from which that shows a part.
func (p *Page) WholeFile(part *Block, file *inclusion.File) *Block {
	whole := &Block{Content: p.Read(file.Text.String, manifest.YAML, ""), Fence: part.Fence, Text: file.Text, Args: part.Args}
	whole.Sources = whole.newSources()
	return whole
}

// ErrorsIn returns the errors that have been reported in a fence's block so far, or in the text that it includes.
func (p *Page) ErrorsIn(b *Block) (errors []diag.Diagnostic) {
	for _, found := range p.Diagnostics {
		if b.Fence.Span.Contains(found.Span.Start) && p.IsError(found) {
			errors = append(errors, found)
		}
	}
	return append(errors, b.shownErrors...)
}

func (p *Page) reportMisplaced() {
	for _, b := range p.Blocks {
		if b.misplaced && b.Owner == nil {
			p.Report(diag.Newf(diag.Directive, b.Fence.Opening, "at=%s is not a place in a PropagationPolicy", b.Fence.At).
				WithHelp("give a path like at=spec.placement; a list's index must be 0"))
		}
	}
}
