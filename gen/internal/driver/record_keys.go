package driver

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Users have committed the keys that this file makes. What goes into one is text that an author wrote, never
// something that docproof derives, and it cannot change without a new record.Version.

// claimKey covers a directive's arguments, its example, and what the page states under it.
func (c *checker) claimKey(cl *claim) string {
	parts := append([]string{"directive", cl.Verb}, writtenArguments(cl.args, cl.verb.Args)...)
	for _, arg := range cl.verb.Args {
		if arg != args.Release && arg != args.Use && cl.args.Own(arg) {
			parts = append(parts, "own "+arg.Name)
		}
	}
	slices.Sort(parts[2:])
	for _, sources := range append([][]*scenario.Source{cl.Start}, cl.Applied...) {
		parts = append(parts, "texts")
		for _, id := range textsOf(sources) {
			parts = append(parts, c.written(id))
		}
	}
	all := slices.Concat(cl.Start, slices.Concat(cl.Applied...), c.blockOf(cl.Fence).sources)
	parts = append(parts, c.definitionsOf(all, cl.Span.Start, cl.fromFiles)...)
	return record.Key(append(append(parts, "states"), c.statedBy(cl)...)...)
}

// statedBy leaves out a table's padding, so that a formatter does not undo a record.
func (c *checker) statedBy(cl *claim) (texts []string) {
	switch anchor := cl.verb.Anchor; {
	case anchor == check.AfterCode && cl.Code != nil:
		return []string{cl.Code.Text}
	case anchor&check.BeforeBlock != 0 && cl.Fence != nil:
		return []string{writtenAs(cl.Fence, cl.Fence.Text), c.written(c.blockOf(cl.Fence).in)}
	case cl.Table != nil:
		for _, row := range append([]page.Row{cl.Table.Header}, cl.Table.Rows...) {
			for _, cell := range row.Cells {
				texts = append(texts, cell.Markdown)
			}
			texts = append(texts, "\n")
		}
	}
	return texts
}

// blockKey covers a block, the others of its section, and the claims that have run it.
func (c *checker) blockKey(b *block, verdicts []verdict) (string, error) {
	parts := append([]string{"block", c.written(b.in)}, writtenArguments(b.args, args.Defaults)...)
	if b.fence == nil {
		parts[0] = "file"
	}
	fleet, err := c.usedFleet(b, coverage{})
	for _, cluster := range fleet {
		parts = append(parts, string(cluster.JSON))
	}
	for _, other := range c.blocks {
		if other != b && other.owner == nil && len(other.Documents) > 0 && (other.hasInterpreter || other.fence.Section == b.fence.Section) {
			parts = append(parts, c.written(other.in))
		}
	}
	for _, v := range verdicts {
		if slices.Contains(v.blocks, b) {
			parts = append(parts, v.key)
		}
	}
	return record.Key(append(parts, c.definitionsOf(b.sources, b.offset(), nil)...)...), err
}

// pageKey covers all of a page but its front matter, with the files that it has read: any word can be a part of its history.
func (c *checker) pageKey(defaults args.Values) string {
	var files []string
	for _, path := range c.file.Reads {
		if data, err := c.files.ReadFile(path); err == nil && !c.Project.IsRecord(path) && project.HasExtension(path, ".yaml", ".yml", ".json") {
			files = append(files, page.WholeFile(data).String)
		}
	}
	for _, b := range c.blocks {
		files = append(files, c.definitionsOf(b.sources, len(c.file.Source), nil)...)
	}
	slices.Sort(files)
	return record.Key(slices.Concat([]string{"page", c.bodyBefore(len(c.file.Source))}, writtenArguments(defaults, args.Defaults), slices.Compact(files))...)
}

// bodyBefore returns the page from its front matter to an offset, whatever its line ends.
func (c *checker) bodyBefore(offset int) string {
	return strings.TrimSpace(page.WholeFile(c.file.Source[min(c.page.FrontMatter.Span.End, offset):offset]).String)
}

// writtenArguments leaves out the release, which has a file of its own, and the names under `use`, whose texts count.
func writtenArguments(values args.Values, taken []*args.Arg) (texts []string) {
	names := args.Names(taken)
	for _, name := range slices.Sorted(maps.Keys(values.Written)) {
		if name != args.Release.Name && name != args.Use.Name && slices.Contains(names, name) {
			texts = append(texts, name+" "+values.Written[name])
		}
	}
	return texts
}

// definitionsOf returns the project's CRDs for the kinds that some objects have or select.
func (c *checker) definitionsOf(sources []*scenario.Source, offset int, used []*scenario.Source) (texts []string) {
	runner := c.runner(args.Values{}, offset, used)
	for _, source := range sources {
		kinds := []engine.Ref{source.Ref}
		for _, selector := range jsontree.Maps(source.Tree, "spec", "resourceSelectors") {
			kinds = append(kinds, engine.Ref{APIVersion: jsontree.At[string](selector, "apiVersion"), Kind: jsontree.At[string](selector, "kind")})
		}
		for _, kind := range kinds {
			if crd, found := runner.CRD(kind); found {
				texts = append(texts, string(crd.JSON))
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// textsOf lists the blocks and files that some objects are in.
func textsOf(sources []*scenario.Source) (ids []diag.TextID) {
	for _, source := range sources {
		if !slices.Contains(ids, source.In) {
			ids = append(ids, source.In)
		}
	}
	return ids
}

// written returns the text of a block, or of a file that `use` has named.
func (c *checker) written(id diag.TextID) string {
	if at := slices.IndexFunc(c.blocks, func(b *block) bool { return b.in == id }); at >= 0 {
		return writtenAs(c.blocks[at].fence, c.blocks[at].text)
	}
	return c.usedTexts[id]
}

// writtenAs is a text, with the word of its fence that changes its meaning. The fence is nil for a file.
func writtenAs(fence *page.Fence, text page.Text) string {
	if fence == nil || fence.At == "" {
		return text.String
	}
	return "at=" + fence.At + "\n" + text.String
}
