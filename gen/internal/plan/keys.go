package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Users have committed the keys that this file makes. What goes into one is text that an author wrote, never
// something that docproof derives, and it cannot change without a new record.Version.

func key(texts ...string) string {
	sum := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// ClaimKey covers a directive's arguments, its example, and what the page states under it.
func (p *Page) ClaimKey(cl *Claim) string {
	if cl.key == "" {
		cl.key = p.makeClaimKey(cl)
	}
	return cl.key
}

func (p *Page) makeClaimKey(cl *Claim) string {
	parts := append([]string{"directive", cl.Verb.Name}, writtenArguments(cl.Args, cl.Verb.Args)...)
	for _, arg := range cl.Verb.Args {
		if arg != args.Release && arg != args.Use && cl.Args.Own(arg) {
			parts = append(parts, "own "+arg.Name)
		}
	}
	slices.Sort(parts[2:])
	for _, sources := range append([][]*scenario.Source{cl.Start}, cl.Applied...) {
		parts = append(parts, "texts")
		for _, id := range TextsOf(sources) {
			parts = append(parts, p.written(id))
		}
	}
	all := slices.Concat(cl.All(), p.BlockOf(cl.Fence).Sources)
	parts = append(parts, p.definitionsOf(all, cl.Span.Start, cl.FromFiles)...)
	return key(append(append(parts, "states"), p.statedBy(cl)...)...)
}

// statedBy leaves out a table's padding, so that a formatter does not undo a record.
func (p *Page) statedBy(cl *Claim) (texts []string) {
	switch anchor := cl.Verb.Anchor; {
	case anchor == AfterCode && cl.Code != nil:
		return []string{cl.Code.Text}
	case anchor&BeforeBlock != 0 && cl.Fence != nil:
		return []string{writtenAs(cl.Fence, cl.Fence.Text), p.written(p.BlockOf(cl.Fence).In)}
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

// BlockKey covers a block, the others of its section, and the claims that have run it.
func (p *Page) BlockKey(b *Block) (string, error) {
	parts := append([]string{"block", p.written(b.In)}, writtenArguments(b.Args, args.Defaults)...)
	if b.Fence == nil {
		parts[0] = "file"
	}
	fleet, err := p.UsedFleet(b)
	for _, cluster := range fleet {
		parts = append(parts, string(cluster.JSON))
	}
	for _, other := range p.Blocks {
		if other != b && other.Owner == nil && len(other.Documents) > 0 && (other.HasInterpreter || other.Fence.Section == b.Fence.Section) {
			parts = append(parts, p.written(other.In))
		}
	}
	for _, cl := range p.ClaimsOn(b) {
		parts = append(parts, p.ClaimKey(cl))
	}
	return key(append(parts, p.definitionsOf(b.Sources, b.Offset(), nil)...)...), err
}

// KeysByOffset returns what makes the key of a text that any word of the page may bear on. Such a key covers all of
// the page but its front matter, the files that it has read by now, and where the text starts.
func (p *Page) KeysByOffset() func(offset int) string {
	reads := slices.Clone(p.Reads)
	whole := sync.OnceValue(func() string { return p.pageKey(reads) })
	return func(offset int) string { return key(whole(), strconv.Itoa(len(p.bodyBefore(offset)))) }
}

func (p *Page) pageKey(reads []string) string {
	var files []string
	for _, path := range reads {
		if p.Project.IsRecord(path) || !project.HasExtension(path, ".yaml", ".yml", ".json") {
			continue
		}
		data, err := p.Files.ReadFile(path)
		if err == nil {
			files = append(files, page.WholeFile(data).String)
		}
	}
	for _, b := range p.Blocks {
		files = append(files, p.definitionsOf(b.Sources, len(p.Source), nil)...)
	}
	slices.Sort(files)
	return key(slices.Concat([]string{"page", p.bodyBefore(len(p.Source))}, writtenArguments(p.Defaults, args.Defaults), slices.Compact(files))...)
}

// bodyBefore returns the page from its front matter to an offset, whatever its line ends.
func (p *Page) bodyBefore(offset int) string {
	return strings.TrimSpace(page.WholeFile(p.Source[min(p.Parsed.FrontMatter.Span.End, offset):offset]).String)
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
func (p *Page) definitionsOf(sources []*scenario.Source, offset int, used []*scenario.Source) (texts []string) {
	runner := p.Runner(args.Values{}, offset, used)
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

// TextsOf lists the blocks and files that some objects are in.
func TextsOf(sources []*scenario.Source) (ids []diag.TextID) {
	for _, source := range sources {
		if !slices.Contains(ids, source.In) {
			ids = append(ids, source.In)
		}
	}
	return ids
}

// written returns the text of a block, or of a file that `use` has named.
func (p *Page) written(id diag.TextID) string {
	if at := slices.IndexFunc(p.Blocks, func(b *Block) bool { return b.In == id }); at >= 0 {
		return writtenAs(p.Blocks[at].Fence, p.Blocks[at].Text)
	}
	return p.usedTexts[id]
}

// writtenAs is a text, with the word of its fence that changes its meaning. The fence is nil for a file.
func writtenAs(fence *page.Fence, text page.Text) string {
	if fence == nil || fence.At == "" {
		return text.String
	}
	return "at=" + fence.At + "\n" + text.String
}
