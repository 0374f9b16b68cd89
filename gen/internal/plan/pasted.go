package plan

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// LooseFile is a file that comes with no page: plain manifests, or a report that has them among prose and commands.
type LooseFile struct {
	Path   string
	Source []byte
	Lines  *diag.Lines
	*Block
	// Outline is nil for plain manifests. The code in it that holds only manifests has the language yaml.
	Outline []page.Block
	// Commands are the spans of those in the outline, in the file.
	Commands []diag.Span
}

// readOutline makes the blocks of a page of a report's passages.
func (f *LooseFile) readOutline() {
	var terminal shell.Session
	for _, passage := range manifest.Passages(f.Text.String) {
		text := linesOf(f.Text, passage.Lines)
		if passage.PrintedBy != "" {
			f.Outline = append(f.Outline, page.CodeOf(page.TextAt(passage.PrintedBy+"\n", text.Offset(0))))
		}
		block := page.CodeOf(text)
		switch passage.Kind {
		case manifest.Prose:
			block = page.Block{Kind: page.ParagraphBlock, Text: text}
		case manifest.Manifests:
			block.Fence.Language = "yaml"
		case manifest.Commands:
			for _, entry := range terminal.Read(text.String).Entries {
				f.Commands = append(f.Commands, text.Span(entry.Span))
			}
		}
		f.Outline = append(f.Outline, block)
	}
}

// linesOf returns some lines of a text as one of their own.
func linesOf(whole page.Text, lines []diag.Span) page.Text {
	edits := []diag.Edit{{Span: diag.Span{End: lines[0].Start}}}
	for i, line := range lines {
		gap := diag.Edit{Span: diag.Span{Start: line.End, End: len(whole.String)}, Text: "\n"}
		if i+1 < len(lines) {
			gap.End = lines[i+1].Start
		}
		edits = append(edits, gap)
	}
	return whole.Edited(edits)
}

// Offset returns where one of the file's sources starts.
func (f *LooseFile) Offset(source *scenario.Source) int { return f.InFile(source.Span()).Start }

// HeldBy returns the manifests in a block of the outline, each as a function gives it. Among commands their spans
// count in the block's text.
func (f *LooseFile) HeldBy(fence *page.Fence, as func(*scenario.Source) *manifest.Document) (documents []*manifest.Document) {
	var inBlock []*manifest.Document
	if !fence.IsYAML() {
		found, _ := manifest.ReadReport(fence.Text.String)
		inBlock = found.Documents
	}
	for _, source := range f.Sources {
		offset := f.Offset(source)
		document := as(source)
		if document == nil || !fence.Span.Contains(offset) {
			continue
		}
		at := slices.IndexFunc(inBlock, func(other *manifest.Document) bool { return fence.Text.Offset(other.Span().Start) == offset })
		if at >= 0 {
			placed := *inBlock[at]
			placed.Object = document.Object
			placed.Tree = document.Tree
			placed.Elided = document.Elided
			placed.Output = false
			documents = append(documents, &placed)
		} else if fence.IsYAML() {
			documents = append(documents, document)
		}
	}
	return documents
}
