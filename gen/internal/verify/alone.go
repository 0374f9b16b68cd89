package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/advice"
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// outcome is what a block comes to when it stands alone. Its spans are in the block's own text, so that
// it holds for every copy of the block.
type outcome struct {
	notes     []diag.Diagnostic
	unchecked []manifest.Fragment
	counts    Counts
	// results holds a proof for each policy that was run, with the policy as its target.
	results []claim.Proof
	status  claim.Status
	reason  string
}

// alone is one block being checked by itself.
type alone struct {
	outcome
	lab       example.Lab
	arguments example.Arguments
	keep      Keep
	around    advice.Surroundings
	covered   coverage
	// fleet holds the clusters that `use` names.
	fleet []*example.Source

	sources []*example.Source
	// waiting holds the policies that have yet to reach the scheduler.
	waiting []*example.Member
}

// coverage is what a page's directives have already done with a block.
type coverage struct {
	// reviewed is set once one has put the block to Karmada.
	reviewed bool
	// overLimit is set once one has found its example past a limit, which a second run would only report again.
	overLimit bool
	// tabled holds the policies that are in a placement table's example, and whether each placed something there.
	tabled map[*manifest.Document]bool
}

// check admits a block's objects, and runs the policies that no table has run.
func (a *alone) check(ctx context.Context, held *manifest.Block) error {
	a.notes = slices.Clone(held.Diagnostics)
	for _, fragment := range held.Fragments {
		a.leaveUnjudged(fragment.Span, fragment.Reason)
	}
	a.sources = sourcesOf(held, func(note diag.Diagnostic) { a.notes = append(a.notes, note) })
	var members []*example.Member
	for _, source := range a.sources {
		member, err := a.admit(ctx, source)
		if err != nil {
			return err
		}
		if member != nil {
			members = append(members, member)
		}
	}
	warnOfReplaced(a.sources)
	return a.runPolicies(ctx, members)
}

func sourcesOf(held *manifest.Block, report func(diag.Diagnostic)) []*example.Source {
	var sources []*example.Source
	for _, document := range held.Documents {
		sources = append(sources, &example.Source{Document: document, Report: func(note diag.Diagnostic) {
			note.About = document.String()
			report(note)
		}})
	}
	return sources
}

// admit judges and counts one object. It returns nil if the object could not be judged.
func (a *alone) admit(ctx context.Context, source *example.Source) (*example.Member, error) {
	if a.counts.Objects++; source.IsPropagationPolicy() && !source.Output {
		a.counts.Policies++
	}
	member, err := a.lab.Admit(ctx, source)
	if err != nil {
		return nil, a.stoppedBy(err, source, a.leaveUnjudged)
	}
	member.ReportFaults()
	for _, path := range member.Adrift() {
		a.unchecked = append(a.unchecked, manifest.Orphaned(source.Locate(path)))
	}
	switch {
	case member.AtFault():
	case member.Admission.Unchecked != "":
		a.leaveUnjudged(source.Span(), member.Admission.Unchecked)
	case partialReason(member) != "":
		a.counts.Partial++
		a.blend(claim.Partial, partialReason(member))
	default:
		a.counts.Admitted++
		a.blend(claim.Admitted, "")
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

// blend adds one part's status to the block's. A block whose parts differ is partly checked.
func (a *alone) blend(status claim.Status, reason string) {
	if a.status != "" && a.status != status {
		status = claim.Partial
	}
	a.status, a.reason = status, cmp.Or(a.reason, reason)
}

func (a *alone) leaveUnjudged(at diag.Span, reason string) {
	a.unchecked = append(a.unchecked, manifest.Fragment{Span: at, Reason: reason})
	a.blend(claim.Unchecked, reason)
}

// stoppedBy deals with an obstacle to something that no directive asked for. A limit or a crash is a
// finding; any other leaves it unchecked. An error that is no obstacle is returned.
func (a *alone) stoppedBy(err error, source *example.Source, leave func(diag.Span, string)) error {
	obstacle, ok := errors.AsType[*example.Obstacle](err)
	if !ok {
		return err
	}
	at := source.Span()
	if i := slices.IndexFunc(a.sources, func(s *example.Source) bool { return obstacle.Object != nil && s.Same(*obstacle.Object) }); i >= 0 {
		path, _ := jsontree.ParsePath(obstacle.Path)
		at = a.sources[i].Locate(path)
	}
	if note, _ := obstacle.Note(at); note.Rule == diag.Limit || note.Rule == diag.Invalid {
		source.Report(note)
	} else {
		leave(at, obstacle.Message)
	}
	return nil
}

func warnOfReplaced(sources []*example.Source) {
	type identity struct {
		engine.Ref
		destination string
	}
	seen, name := map[identity]bool{}, jsontree.Path{"metadata", "name"}
	for _, source := range sources {
		id := identity{example.Identity(source.Ref), source.Destination}
		if seen[id] && source.Name != "" && !source.Output && !source.IsUnknown(name) {
			source.Report(diag.Newf(diag.Replaced, source.Locate(name), "this %s overwrites an earlier one of the same name", source.Ref).
				WithHelp("applied together, only the last one stands; give them different names"))
		}
		seen[id] = true
	}
}
