package plan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/project/inclusion"
)

// Included is a place where a page shows a file.
type Included struct {
	*page.Include
	// Files are the absolute paths of the file, and of those that it includes.
	Files []string
	// Text is what the check has read there, and so what a site shows. It is Known only for a site.
	Text  string
	Known bool
}

// expanded is an include, and what it comes to.
type expanded struct {
	*page.Include
	*inclusion.Shown
}

// readIncludes adds a block for each text of manifests that the page includes, in its place among the others.
// A page that includes too much is refused whole.
func (p *Page) readIncludes() (refused bool, err error) {
	if len(p.Parsed.Includes) == 0 {
		return false, nil
	}
	var all []expanded
	expander := inclusion.NewPage(p.Files, p.Absolute)
	for _, include := range p.Parsed.Includes {
		shown, err := expander.Expand(include.Reference)
		p.keepInclude(expanded{include, shown})
		limit, isOver := errors.AsType[*inclusion.LimitError](err)
		if isOver {
			p.Report(diag.Newf(diag.Limit, include.Span, "%s", limit).WithHelp("split the page, or list it under `exclude` in docproof.yaml"))
			p.Blocks, p.Includes = nil, []Included{{Include: include}}
			return true, nil
		} else if err != nil {
			return false, err
		}
		all = append(all, expanded{include, shown})
	}
	for len(all) > 0 {
		count := 1
		for count < len(all) && all[0].Fence != nil && all[count].Fence == all[0].Fence {
			count++
		}
		err := p.readTogether(all[:count])
		if err != nil {
			return false, err
		}
		all = all[count:]
	}
	slices.SortStableFunc(p.Blocks, func(a, b *Block) int { return a.Fence.Span.Start - b.Fence.Span.Start })
	return false, nil
}

func (p *Page) keepInclude(x expanded) {
	kept := Included{Include: x.Include}
	p.Reads = append(p.Reads, x.Tried...)
	if x.Text != nil && p.ForSite {
		kept.Text, kept.Known = x.Text.String, true
	}
	for _, file := range x.Files {
		kept.Files = append(kept.Files, file.Path)
	}
	p.Includes = append(p.Includes, kept)
}

func (x expanded) isData() bool { return project.HasExtension(x.Path, ".yaml", ".yml", ".json") }
func (x expanded) isPage() bool { return project.HasExtension(x.Path, ".md", ".mdx") }

// mayShowManifests is for an include whose text is not known. A selection that is not understood stays in its path.
func (x expanded) mayShowManifests() bool {
	kind, _, _ := strings.Cut(x.Extension(), ":")
	return slices.Contains([]string{"", "yaml", "yml", "json", "md", "mdx"}, kind) || manifest.FormOf(x.Language) == manifest.YAML ||
		strings.Contains(x.Path, ".yaml") || strings.Contains(x.Path, ".yml")
}

// readTogether takes the includes of one fence, or one that is in no fence.
func (p *Page) readTogether(includes []expanded) error {
	for _, x := range includes {
		p.countGaps(x)
	}
	fence := includes[0].Fence
	if fence != nil && arePieces(fence, includes) {
		p.addJoined(fence, includes)
		return nil
	}
	for _, x := range includes {
		switch {
		case x.Text == nil || x.IsFrame:
		case x.isData():
			err := p.addIncludedData(x)
			if err != nil {
				return err
			}
		case x.isPage():
			p.countIncludedPage(x)
		case manifest.MayHoldObjects(x.Text.String, manifest.FormOf(x.Language)):
			p.leaveUnchecked(x.Span, reason.UnreadInclude.With("file", x.Path, "is not named as YAML or JSON"))
		}
	}
	return nil
}

// countGaps counts what an include may show and is not known. A file of manifests that cannot be read is at fault.
func (p *Page) countGaps(x expanded) {
	if x.Text == nil && x.isData() && len(x.Files) > 0 {
		diagnostic, unreadable := project.Unreadable(x.Files[0].Source)
		if unreadable {
			included := p.findingsIn(x.Files[0])
			included.Diagnostics = append(included.Diagnostics, diagnostic)
			return
		}
	}
	if !x.mayShowManifests() {
		return
	}
	for _, gap := range x.Gaps {
		p.leaveUnchecked(x.Span, gap.Reason)
	}
}

// countIncludedPage counts a Markdown file with manifests that the run does not check as a page of its own.
func (p *Page) countIncludedPage(x expanded) {
	_, isChecked := slices.BinarySearchFunc(p.Found, x.Files[0].Path, func(f project.File, path string) int { return strings.Compare(f.Path, path) })
	if !isChecked && manifest.MayHoldObjects(x.Text.String, manifest.Code) {
		p.leaveUnchecked(x.Span, reason.UnreadInclude.With("page", x.Path, "is not among the checked paths"))
	}
}

func (p *Page) addIncludedData(x expanded) error {
	file := x.Files[0]
	p.findingsIn(file)
	var held *Content
	if x.IsWhole() {
		read, warnings, err := p.readFile(file.Path, page.WholeFile([]byte(x.Text.String)))
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			p.reportShown(x.Text, warning)
		}
		held = read
	} else {
		held = p.Read(x.Text.String, manifest.YAML, "")
	}
	if len(held.Documents) == 0 && x.Extension() == "json" {
		return nil
	}
	// A record knows a part of a file by all of that file.
	text := file.Text.String
	if len(x.Files) > 1 {
		text = x.Text.String
	}
	fence := cmp.Or(x.Fence, &page.Fence{Span: x.Span, Opening: x.Span, Section: x.Section})
	p.addShown(&Block{Content: held, Fence: fence, Text: page.TextAt(text, x.Span.Start), Include: x.Include, Shown: x.Text})
	return nil
}

// arePieces reports whether the includes of a fence make a manifest only with each other, or with the fence's own lines.
func arePieces(fence *page.Fence, includes []expanded) bool {
	if !fence.IsYAML() || fence.Unclosed || slices.ContainsFunc(includes, func(x expanded) bool { return x.Text == nil }) {
		return false
	}
	var pieces []string
	isNested := false
	for _, x := range includes {
		if !x.IsFrame {
			pieces = append(pieces, x.Text.String)
			isNested = isNested || x.InFence.Start > 0 && fence.Text.String[x.InFence.Start-1] != '\n'
		}
	}
	files := len(pieces)
	own := ownText(fence)
	if own != "" {
		pieces = append(pieces, own)
	}
	lacksType := func(text string) bool {
		return !strings.HasPrefix(text, "apiVersion:") && !strings.Contains(text, "\napiVersion:")
	}
	return files > 0 && len(pieces) > 1 && (isNested || slices.ContainsFunc(pieces, lacksType))
}

// addJoined makes one block of a fence's text with its includes filled in.
func (p *Page) addJoined(fence *page.Fence, includes []expanded) {
	var insertions []inclusion.Insertion
	for _, x := range includes {
		insertions = append(insertions, inclusion.Insertion{At: x.InFence, Indent: x.Indent, Text: x.Text})
	}
	joined := inclusion.Fill(fence.Text, insertions)
	own := p.BlockOf(fence)
	if own.misplaced {
		return
	}
	p.Blocks = slices.DeleteFunc(p.Blocks, func(b *Block) bool { return b == own })
	at := ""
	if isPolicyPath(fence.At) {
		at = fence.At
	}
	held := p.withPagePatches(p.Read(joined.String, manifest.YAML, at), fence.Title)
	p.addShown(&Block{Content: held, Fence: fence, Text: page.TextAt(joined.String, fence.Opening.Start), Shown: joined})
}

func (p *Page) addShown(b *Block) {
	b.In = p.texts.add(func(diagnostic diag.Diagnostic) {
		if b.Owner != nil {
			return
		}
		p.reportShown(b.Shown, diagnostic)
		if p.IsError(diagnostic) {
			b.shownErrors = append(b.shownErrors, diagnostic)
		}
	})
	b.Sources, p.Blocks = b.newSources(), append(p.Blocks, b)
}

// ownText returns the lines of a fence that say something beside its includes.
func ownText(fence *page.Fence) string {
	var written, own strings.Builder
	done := 0
	for _, include := range fence.Includes {
		written.WriteString(fence.Text.String[done:include.InFence.Start])
		done = include.InFence.End
	}
	written.WriteString(fence.Text.String[done:])
	for line := range strings.Lines(written.String()) {
		content := strings.TrimSpace(line)
		if content != "" && content != "---" && content[0] != '#' {
			own.WriteString(line)
		}
	}
	return own.String()
}

// onlyIncludes reports whether a fence has no text but that of the files it includes.
func onlyIncludes(fence *page.Fence) bool {
	return len(fence.Includes) > 0 && ownText(fence) == ""
}
