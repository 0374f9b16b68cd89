package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/finding"
	"github.com/docproof/docproof/gen/internal/jsontree"
	"github.com/docproof/docproof/gen/internal/manifest"
	"github.com/docproof/docproof/gen/internal/page"
)

// MaxObjects bounds the manifests of one file, all of which one example may hold.
const MaxObjects = 2_000

// block is a fence that holds YAML, or a whole YAML file.
type block struct {
	*manifest.Block
	// fence is nil for a file.
	fence   *page.Fence
	text    page.Text
	sources []*example.Source
	// taken is the verb of the directive that makes the block its own, so that it is no example: skip,
	// rejected or manifest.
	taken page.Verb
	// arguments are those of the first directive whose example has the block, else its section's defaults.
	arguments *example.Arguments
	// covered is set once a directive has given its arguments, and reviewed once one has put it to Karmada.
	covered, reviewed bool
	// tabled holds the policies that are in a placement table's example, and whether each placed something there.
	tabled map[*example.Source]bool

	status claim.Status
	reason string
}

func (c *checker) readFence(fence *page.Fence) {
	form := manifest.FormOf(fence.Language)
	at := ""
	if fence.IsYAML() {
		at = fence.At
	}
	switch {
	case fence.QuotesMarkup():
	case fence.Unclosed:
		c.addBlock(fence, fence.Text, &manifest.Block{})
	case at != "" && !isPolicyPath(at):
		c.addBlock(fence, fence.Text, &manifest.Block{})
		c.note(finding.Notef(finding.Directive, fence.Opening, "at=%s is not a place in a PropagationPolicy", at).
			WithHelp("give a path like at=spec.placement; a list's index must be 0"))
	case manifest.MayHoldObjects(fence.Text.String, form):
		if held := c.Cache.read(fence.Text.String, form, at); !held.IsEmpty() || fence.IsYAML() {
			c.addBlock(fence, fence.Text, held)
		}
	}
}

func isPolicyPath(text string) bool {
	path, err := jsontree.ParsePath(text)
	return err == nil && len(path) < manifest.MaxDepth && (path[0] == "spec" || path[0] == "metadata") &&
		!slices.ContainsFunc(path, func(element string) bool { index, _ := strconv.Atoi(element); return index != 0 })
}

func (c *checker) addBlock(fence *page.Fence, text page.Text, held *manifest.Block) *block {
	b := &block{Block: held, fence: fence, text: text}
	for _, document := range held.Documents {
		b.sources = append(b.sources, &example.Source{Document: document, Report: func(note finding.Note) {
			if note.About = document.String(); b.taken == "" {
				c.note(b.moved(note))
			}
		}})
	}
	c.blocks = append(c.blocks, b)
	return b
}

// hasTooManyObjects drops all blocks of a file that is past MaxObjects.
func (c *checker) hasTooManyObjects() bool {
	count := 0
	for _, b := range c.blocks {
		if count += len(b.Documents); count > MaxObjects {
			first := b.Documents[len(b.Documents)-(count-MaxObjects)]
			c.note(finding.Notef(finding.Limit, b.text.Span(first.Span()), "the file has more than %d objects", MaxObjects))
			c.blocks = nil
			return true
		}
	}
	return false
}

func (b *block) moved(note finding.Note) finding.Note {
	if b.text.String == "" && b.fence != nil {
		note.Span = b.fence.Opening
		return note
	}
	return note.Moved(b.text.Span)
}

func (b *block) section() *page.Section {
	if b.fence == nil {
		return &page.Section{}
	}
	return b.fence.Section
}

func (b *block) offset() int { return b.text.Offset(0) }

// weaken lowers a block's status to that of its least certain part.
func (b *block) weaken(status claim.Status, reason string) {
	order := []claim.Status{"", claim.Admitted, claim.Partial, claim.Unchecked}
	if b.status != "" && (b.status == claim.Unchecked) != (status == claim.Unchecked) {
		b.status, b.reason = claim.Partial, cmp.Or(b.reason, reason)
	} else if slices.Index(order, status) > slices.Index(order, b.status) {
		b.status, b.reason = status, reason
	}
}

// checkBlocks admits every block as if it stood alone, and runs the policies that no table has run.
func (c *checker) checkBlocks(ctx context.Context) error {
	for _, b := range c.blocks {
		if b.taken == page.Rejected {
			c.file.Counts.Objects += len(b.Documents)
		}
		if b.taken != "" {
			continue
		}
		for _, note := range b.Notes {
			c.note(b.moved(note))
		}
		for _, fragment := range b.Fragments {
			c.leaveUnchecked(b.text.Span(fragment.Span), fragment.Reason, false)
			b.weaken(claim.Unchecked, fragment.Reason)
		}
		lab := c.lab(*b.arguments, b.offset(), nil)
		var members []*example.Member
		for _, source := range b.sources {
			member, err := c.admit(ctx, lab, b, source)
			if err != nil {
				return err
			}
			if member != nil {
				members = append(members, member)
			}
		}
		warnOfReplaced(b)
		if err := c.runPolicies(ctx, lab, b, members); err != nil {
			return err
		}
	}
	return nil
}

// admit judges and counts one object. It returns nil if the object could not be judged.
func (c *checker) admit(ctx context.Context, lab example.Lab, b *block, source *example.Source) (*example.Member, error) {
	counts := &c.file.Counts
	if counts.Objects++; source.IsPropagationPolicy() && !source.Output {
		counts.Policies++
	}
	member, err := lab.Admit(ctx, source)
	if err != nil {
		return nil, c.stoppedBy(err, b, source, "")
	}
	member.ReportFaults()
	switch {
	case member.AtFault():
	case member.Admission.Unchecked != "":
		c.leaveUnchecked(b.text.Span(source.Span()), member.Admission.Unchecked, false)
		b.weaken(claim.Unchecked, member.Admission.Unchecked)
	case partialReason(member) != "":
		counts.Partial++
		b.weaken(claim.Partial, partialReason(member))
	default:
		counts.Admitted++
		b.weaken(claim.Admitted, "")
	}
	return member, nil
}

func partialReason(member *example.Member) string {
	switch source := member.Source; {
	case source.Output:
		return "command output: only its fields and their types are checked"
	case source.Templated:
		return "a template: only its fields and their types are checked"
	case source.Elided:
		return "parts are left out, and were assumed"
	case len(member.Guessed) > 0 || member.Admission.Refused():
		return "placeholders were given assumed values"
	}
	return ""
}

// stoppedBy deals with an obstacle to something that no directive asked for. A limit or a crash is a
// finding; any other leaves it unchecked. An error that is no obstacle is returned.
func (c *checker) stoppedBy(err error, b *block, source *example.Source, consequence string) error {
	obstacle, ok := errors.AsType[*example.Obstacle](err)
	if !ok {
		return err
	}
	at := source.Span()
	if i := slices.IndexFunc(b.sources, func(s *example.Source) bool { return obstacle.Object != nil && s.Same(*obstacle.Object) }); i >= 0 {
		path, _ := jsontree.ParsePath(obstacle.Path)
		at = b.sources[i].Locate(path)
	}
	if note, _ := obstacle.Note(b.text.Span(at)); note.Rule == finding.Limit || note.Rule == finding.Invalid {
		c.note(note)
		return nil
	}
	c.leaveUnchecked(b.text.Span(at), consequence+obstacle.Message, false)
	if consequence == "" {
		b.weaken(claim.Unchecked, obstacle.Message)
	}
	return nil
}

func warnOfReplaced(b *block) {
	if len(b.sources) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, source := range b.sources {
		id := example.Identity(source.Ref)
		key := id.APIVersion + " " + id.Namespace + " " + id.String()
		name := jsontree.Path{"metadata", "name"}
		if seen[key] && source.Name != "" && !source.Output && !source.IsUnknown(name) {
			source.Report(finding.Notef(finding.Replaced, source.Locate(name), "this %s overwrites an earlier one of the same name", source.Ref).
				WithHelp("applied together, only the last one stands; give them different names"))
		}
		seen[key] = true
	}
}

func (c *checker) outcomeOf(b *block) Block {
	outcome := Block{Span: b.fence.Span, Status: cmp.Or(b.status, claim.Unchecked), Reason: b.reason, Versions: c.engine.Versions()}
	if b.status == "" {
		outcome.Reason = "the block is empty"
	}
	if slices.ContainsFunc(c.notes, func(note finding.Note) bool { return note.IsError() && b.fence.Span.Contains(note.Span.Start) }) {
		outcome.Status, outcome.Reason = claim.Failed, ""
	}
	return outcome
}
