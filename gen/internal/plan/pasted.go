package plan

import (
	"path"
	"regexp"
	"slices"
	"strings"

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
	Outline  []page.Block
	Commands []LooseCommand
	// HasListing is set if the outline has a command that the file lacks, for a table that is pasted alone.
	HasListing bool
}

// LooseCommand is what is typed at one prompt, and where in the file that starts.
type LooseCommand struct {
	Offset int
	Text   string
}

// readOutline makes the blocks of a page of a report's passages.
func (f *LooseFile) readOutline() {
	var terminal shell.Session
	for _, passage := range manifest.Passages(f.Text.String) {
		text := linesOf(f.Text, passage.Lines)
		if passage.PrintedBy != "" {
			f.HasListing = true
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
				f.Commands = append(f.Commands, LooseCommand{text.Offset(entry.Span.Start), entry.Line(text.String)})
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

// BlockNamed returns the block of manifests that a report gives as a file below the command that names it, or nil.
// The text just above the block has the name or, if the report has each command before its file, is that command.
func (f *LooseFile) BlockNamed(name string) *page.Fence {
	isManifests := func(block page.Block) bool { return block.Fence != nil && block.Fence.IsYAML() }
	first := slices.IndexFunc(f.Outline, isManifests)
	commandsLead := first > 0 && f.Outline[first-1].Fence != nil && strings.Contains(f.Outline[first-1].Text.String, " -f")
	hasName := regexp.MustCompile(`(?:^|[^\w.-])` + regexp.QuoteMeta(strings.ToValidUTF8(path.Base(name), "?")) + `(?:$|[^\w-])`)
	for i := 1; i < len(f.Outline) && isManifestFile(name); i++ {
		above := f.Outline[i-1]
		isLabel := above.Fence == nil || commandsLead && strings.Count(above.Text.String, " -f") == 1
		if isManifests(f.Outline[i]) && isLabel && hasName.MatchString(above.Text.String) && strings.Count(above.Text.String, path.Ext(name)) == 1 {
			return f.Outline[i].Fence
		}
	}
	return nil
}
