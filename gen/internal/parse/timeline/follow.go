package timeline

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// progress is how far the reader has come.
type progress struct {
	section diag.Span
	// choices are the values that the section has named in a paragraph like "If you chose `NodePort`".
	choices map[string]bool
	// makers holds the step that made each object that has not been deleted, by name and kind.
	makers map[string]map[string]Step
	// pending are the manifests that were shown since the last command, and that no command names.
	pending []*file
	// started is set once an object has been applied.
	started bool
	// afterEvent is set if the last change did more than apply manifests.
	afterEvent bool
	// taken holds the claims whose steps are in the timeline.
	taken []*Claim
}

func (r *reader) follow() {
	r.choices, r.makers = map[string]bool{}, map[string]map[string]Step{}
	r.Unshown = append(r.Unshown, r.Page.Start...)
	if r.Start = r.withoutClusters(r.Page.Start, 1); len(r.Start) > 0 {
		r.apply(r.Start, 1)
	}
	for i, it := range r.items {
		if r.section != it.section.span {
			r.section = it.section.span
			clear(r.choices)
			r.noteHeading(it.section, r.items[i:])
		}
		if len(r.Steps) <= min(len(r.Start), 1) && len(r.pending) == 0 {
			r.Begins = it.section.span.Start
		}
		r.countStrays(it)
		if it.Fence == nil {
			r.followProse(it, r.items[i+1:])
			continue
		}
		r.followLoose(it, r.items[i+1:])
		for _, f := range it.files {
			if !f.used && !it.held.Claimed {
				r.pending = append(r.pending, f)
			}
		}
		for _, c := range it.commands {
			r.followCommand(c)
		}
	}
	slices.SortStableFunc(r.Statements, func(a, b *Statement) int { return a.Span.Start - b.Span.Start })
}

func (r *reader) line(span diag.Span) int { return r.lines.Number(span.Start) }

func (r *reader) addStep(step Step) int {
	step.Section = r.section
	r.ledger.note(len(r.Steps), step.Step)
	r.Steps = append(r.Steps, step)
	if !step.Reads() {
		r.noteMaker(step)
		r.started = r.started || len(step.Makes()) > 0
		r.afterEvent = step.Command == nil || !creates(*step.Command)
	}
	return len(r.Steps) - 1
}

// followLoose deals with text that is no command, no manifest and no command's output.
func (r *reader) followLoose(it *item, later []*item) {
	text := it.Text.String[it.loose.Start:it.loose.End]
	switch {
	case it.held.Unreadable && !it.held.Claimed:
		r.withhold(ScopedReason{Later: true}, reason.IncompleteManifest.With("a manifest that cannot be read", r.line(it.Fence.Span)))
	case it.held.Claimed || len(it.held.Documents) > 0:
	default:
		r.noteFragment(it, text, later)
	}
}

// applyPending takes the manifests that were shown with no command as applied. Before a command that applies
// others they are not, since the page would have said so.
func (r *reader) applyPending(passedOver bool) {
	pending := r.pending
	r.pending = nil
	var seen []engine.Ref
	for _, f := range pending {
		line := r.line(f.in.Fence.Span)
		if passedOver {
			for _, document := range f.documents {
				r.noteUnapplied(document, line)
			}
			continue
		}
		documents := r.withoutClusters(f.documents, line)
		if len(documents) > 0 {
			r.apply(documents, line)
		}
		for _, document := range f.documents {
			if f.in.inTab || slices.ContainsFunc(seen, document.Same) {
				r.withholdPossible(effectsOn(document.Ref), reason.Alternative.With(line))
			}
			seen = append(seen, document.Ref)
		}
	}
}

// withoutClusters moves the clusters among some manifests to the fleet. Nobody applies those: they describe what there is.
func (r *reader) withoutClusters(documents []*manifest.Document, line int) (rest []*manifest.Document) {
	for _, document := range documents {
		switch {
		case r.Plain && (document.IsNode() || document.IsSchedulerConfig()):
			r.noteUnapplied(document, line)
		case !document.IsCluster():
			rest = append(rest, document)
		case !document.Elided && len(document.Placeholders) == 0:
			r.Fleet = append(r.Fleet, document)
		}
	}
	return rest
}

func (r *reader) apply(documents []*manifest.Document, line int) {
	r.addStep(Step{Step: engine.Step{Command: &engine.Command{Tool: engine.Kubectl, Verb: engine.VerbApply, Objects: objectsOf(documents)}}, Line: line, Implied: true})
	r.noteIncomplete(documents, line)
}

func objectsOf(documents []*manifest.Document) (objects []engine.Object) {
	for _, document := range documents {
		objects = append(objects, document.Object)
	}
	return objects
}

// state adds an output to the statements, or gives it to its blank if it has one.
func (r *reader) state(output *Output, in *item, blank *Blank) *Statement {
	statement := &Statement{Span: output.Fence.Text.Span(output.InFence), Heading: in.section.heading, Section: in.section.span, Output: output, Claim: r.claimOf(output)}
	if blank != nil {
		blank.Outputs = append(blank.Outputs, statement)
	} else if !r.Page.Block(output.Fence).Skipped {
		r.Statements = append(r.Statements, statement)
	}
	return statement
}

func (r *reader) claimOf(output *Output) *Claim {
	for _, claim := range r.Page.Claims {
		if output != nil && claim.Fence != nil && claim.Fence.Span == output.Fence.Span {
			return claim
		}
	}
	return nil
}

// prepare brings the timeline up to a statement: it takes a claim's steps.
func (r *reader) prepare(claim *Claim) {
	if claim != nil && !slices.Contains(r.taken, claim) {
		r.taken = append(r.taken, claim)
		for _, step := range claim.Steps {
			r.addStep(Step{Step: step, Line: r.line(claim.Span)})
		}
	}
}
