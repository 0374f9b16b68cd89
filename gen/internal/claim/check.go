package claim

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Case is one directive, with what it is about.
type Case struct {
	Page      *page.Page
	Directive *page.Directive
	Arguments example.Arguments
	// Lab runs the example, with the directive's settings.
	Lab example.Lab
	// Start is the example's starting state, and Applied what each of its steps applies.
	Start   []*example.Source
	Applied [][]*example.Source
	// Block is what the directive's fence holds.
	Block *manifest.Block
	// ForSite asks for Proof.Sweep and Proof.Evidence.
	ForSite bool
}

// Verdict is how a case came out.
type Verdict struct {
	Proof
	Diagnostics []diag.Diagnostic
	// Propagated is the example as it was put to Karmada, if it was.
	Propagated *example.Example
}

// trial is a case while it is being judged.
type trial struct {
	Case
	Verdict
	// about is a digest of the example, so that like tables about unlike examples are not taken for copies.
	about string
}

// Check judges a directive that makes a claim about its example.
func Check(ctx context.Context, c Case) (Verdict, error) {
	t := &trial{Case: c, Verdict: Verdict{Proof: NewProof(c.Directive)}}
	t.Versions, t.Settings = c.Lab.Engine.Versions(), c.Lab.Settings
	err := verbs[c.Directive.Verb].judge(t, ctx)
	var obstacle *example.Obstacle
	if errors.As(err, &obstacle) {
		err = nil
		if note, isFault := obstacle.Note(c.Directive.Span); isFault {
			t.note(note)
		} else {
			t.Reason = obstacle.Message
		}
	}
	switch {
	case slices.ContainsFunc(t.Diagnostics, diag.Diagnostic.IsError):
		t.Status, t.Reason = Failed, ""
	case t.Reason != "":
		t.Status = Unchecked
	default:
		t.Status = Verified
	}
	return t.Verdict, err
}

// NewProof starts the record of a directive.
func NewProof(directive *page.Directive) Proof {
	proof := Proof{Verb: string(directive.Verb), Heading: directive.Section.Heading, Target: directive.Span}
	switch stands := verbs[directive.Verb].stands; {
	case stands == afterCode && directive.Code != nil:
		proof.Target = directive.Code.Span
	case stands&beforeTable != 0 && directive.Table != nil:
		proof.Target = directive.Table.Span
	case stands&beforeBlock != 0 && directive.Fence != nil:
		proof.Target = directive.Fence.Span
	}
	return proof
}

func (t *trial) note(note diag.Diagnostic) {
	if t.about == "" {
		digest := sha256.New()
		for _, source := range t.Start {
			digest.Write(source.JSON)
		}
		t.about = string(digest.Sum(nil))
	}
	note.About = t.about
	t.Diagnostics = append(t.Diagnostics, note)
}

func (t *trial) assemble(ctx context.Context) (*example.Example, error) {
	written, err := t.Lab.Assemble(ctx, t.Arguments, t.Start, t.Applied)
	if err != nil {
		return nil, err
	}
	return written, t.checkDecided(written)
}

// forKarmada assembles the example with its assumed inputs, and picks the workload.
func (t *trial) forKarmada(ctx context.Context) (*example.Example, *example.Member, error) {
	written, err := t.assemble(ctx)
	if err != nil {
		return nil, nil, err
	}
	staged, err := written.ForKarmada(ctx)
	if err != nil {
		return nil, nil, err
	}
	workload, err := staged.Workload()
	if err == nil {
		t.Subject, t.Propagated = workload.Ref, staged
	}
	return staged, workload, err
}

// oneCount returns the replicas for a claim that has room for only one count. A default that lists
// several is meant for tables.
func (t *trial) oneCount() ([]int32, error) {
	switch {
	case len(t.Arguments.Replicas) <= 1:
		return t.Arguments.Replicas, nil
	case t.Arguments.Own("replicas"):
		return nil, example.Lacks("replicas must be one number here")
	}
	return nil, nil
}

func oneCell(text string) Table { return Table{Rows: [][]string{{text}}} }
