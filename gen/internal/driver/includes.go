package driver

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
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
	// Text is what the check has read there, and so what a site shows. It is Known only with KeepEvidence.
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
func (c *checker) readIncludes() (refused bool, err error) {
	if len(c.page.Includes) == 0 {
		return false, nil
	}
	var all []expanded
	expander := inclusion.NewPage(c.files, c.file.Absolute)
	for _, include := range c.page.Includes {
		shown, err := expander.Expand(include.Reference)
		c.keepInclude(expanded{include, shown})
		limit, isOver := errors.AsType[*inclusion.LimitError](err)
		if isOver {
			c.report(diag.Newf(diag.Limit, include.Span, "%s", limit).WithHelp("split the page, or list it under `exclude` in docproof.yaml"))
			c.blocks, c.file.Includes = nil, []Included{{Include: include}}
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
		err := c.readTogether(all[:count])
		if err != nil {
			return false, err
		}
		all = all[count:]
	}
	slices.SortStableFunc(c.blocks, func(a, b *block) int { return a.fence.Span.Start - b.fence.Span.Start })
	return false, nil
}

func (c *checker) keepInclude(x expanded) {
	kept := Included{Include: x.Include}
	c.file.Reads = append(c.file.Reads, x.Tried...)
	if x.Text != nil && c.Keep >= KeepEvidence {
		kept.Text, kept.Known = x.Text.String, true
	}
	for _, file := range x.Files {
		kept.Files = append(kept.Files, file.Path)
	}
	c.file.Includes = append(c.file.Includes, kept)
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
func (c *checker) readTogether(includes []expanded) error {
	for _, x := range includes {
		c.countGaps(x)
	}
	fence := includes[0].Fence
	if fence != nil && arePieces(fence, includes) {
		c.addJoined(fence, includes)
		return nil
	}
	for _, x := range includes {
		switch {
		case x.Text == nil || x.IsFrame:
		case x.isData():
			err := c.addIncludedData(x)
			if err != nil {
				return err
			}
		case x.isPage():
			c.countIncludedPage(x)
		case manifest.MayHoldObjects(x.Text.String, manifest.FormOf(x.Language)):
			c.leaveUnchecked(x.Span, "the included file "+x.Path+" is not named as YAML or JSON", false)
		}
	}
	return nil
}

// countGaps counts what an include may show and is not known. A file of manifests that cannot be read is at fault.
func (c *checker) countGaps(x expanded) {
	if x.Text == nil && x.isData() && len(x.Files) > 0 {
		diagnostic, unreadable := project.Unreadable(x.Files[0].Source)
		if unreadable {
			included := c.findingsIn(x.Files[0])
			included.diagnostics = append(included.diagnostics, diagnostic)
			return
		}
	}
	if !x.mayShowManifests() {
		return
	}
	for _, gap := range x.Gaps {
		c.leaveUnchecked(x.Span, gap.Reason, gap.Excluded)
	}
}

// countIncludedPage counts a Markdown file with manifests that the run does not check as a page of its own.
func (c *checker) countIncludedPage(x expanded) {
	_, isChecked := slices.BinarySearchFunc(c.found, x.Files[0].Path, func(f project.File, path string) int { return strings.Compare(f.Path, path) })
	if !isChecked && manifest.MayHoldObjects(x.Text.String, manifest.Code) {
		c.leaveUnchecked(x.Span, "the included page "+x.Path+" is not among the checked paths", false)
	}
}

func (c *checker) addIncludedData(x expanded) error {
	file := x.Files[0]
	c.findingsIn(file)
	var held *content
	if x.IsWhole() {
		read, warnings, err := c.readFile(file.Path, page.WholeFile([]byte(x.Text.String)))
		if err != nil {
			return err
		}
		for _, warning := range warnings {
			c.reportShown(x.Text, warning)
		}
		held = read
	} else {
		held = c.Cache.read(x.Text.String, manifest.YAML, "")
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
	c.addShown(&block{content: held, fence: fence, text: page.TextAt(text, x.Span.Start), include: x.Include, shown: x.Text})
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
func (c *checker) addJoined(fence *page.Fence, includes []expanded) {
	var insertions []inclusion.Insertion
	for _, x := range includes {
		insertions = append(insertions, inclusion.Insertion{At: x.InFence, Indent: x.Indent, Text: x.Text})
	}
	joined := inclusion.Fill(fence.Text, insertions)
	own := c.blockOf(fence)
	if own.misplaced {
		return
	}
	c.blocks = slices.DeleteFunc(c.blocks, func(b *block) bool { return b == own })
	at := ""
	if isPolicyPath(fence.At) {
		at = fence.At
	}
	held := c.withPagePatches(c.Cache.read(joined.String, manifest.YAML, at), fence.Title)
	c.addShown(&block{content: held, fence: fence, text: page.TextAt(joined.String, fence.Opening.Start), shown: joined})
}

func (c *checker) addShown(b *block) {
	b.in = c.texts.add(func(diagnostic diag.Diagnostic) {
		if b.owner != nil {
			return
		}
		c.reportShown(b.shown, diagnostic)
		if b.failure == "" && isError(diagnostic) {
			b.failure = diagnostic.Message
		}
	})
	b.sources, c.blocks = b.newSources(), append(c.blocks, b)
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

// showIncluded has a verb see the text that includes give its block. Nothing there is the page's to rewrite.
func (c *checker) showIncluded(pass *check.Pass) {
	b := c.blockOf(pass.Directive.Fence)
	if b.shown == nil || b.owner == nil {
		return
	}
	directive, fence, report := *pass.Directive, *b.fence, pass.Report
	fence.Text = page.TextAt(b.shown.String, b.offset())
	directive.Fence, pass.Directive = &fence, &directive
	pass.Report = func(found diag.Diagnostic) {
		if found.Fix != nil && found.In == 0 {
			found.Fix, found.Help = nil, "the block is included, so edit its file by hand"
		}
		report(found)
	}
}
