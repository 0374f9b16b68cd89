package timeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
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
	// started is set once an object has been applied, and changed while nothing has been stated since the last change.
	started, changed bool
	// disturbed is set if the last change did more than apply manifests.
	disturbed bool
	// told is what the prose has asked for since the last statement, and no command has done.
	told string
	// toldFailure is a failure that the prose has asked for, and that no command has yet stood in for.
	toldFailure string
	// taken holds the claims whose steps are in the history.
	taken        []*Claim
	scopeIsNamed bool
}

func (r *reader) follow() {
	r.choices, r.makers = map[string]bool{}, map[string]map[string]Step{}
	if r.Start = r.withoutClusters(r.Page.Start); len(r.Start) > 0 {
		r.apply(r.Start, 1)
	}
	for i, it := range r.items {
		if r.section != it.section.span {
			r.section = it.section.span
			clear(r.choices)
		}
		if len(r.Steps) <= min(len(r.Start), 1) && len(r.pending) == 0 {
			r.Begins = it.section.span.Start
		}
		if it.Fence == nil {
			r.followProse(it, r.items[i+1:])
			continue
		}
		r.followLoose(it)
		for _, f := range it.files {
			if !f.used && !it.held.Aside {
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
	r.Steps = append(r.Steps, step)
	if !step.Reads() {
		r.noteMaker(step)
		r.started = r.started || len(step.Makes()) > 0
		r.changed, r.disturbed = true, step.Command == nil || !creates(*step.Command)
	}
	if r.disturbed && !step.Reads() {
		r.toldFailure = ""
	}
	return len(r.Steps) - 1
}

func (r *reader) addGap(gap Gap, why reason.Reason) {
	gap.Step = len(r.Steps)
	gap.Reason = why
	r.Gaps = append(r.Gaps, gap)
}

var changeKey = regexp.MustCompile(`(?m)^\s*(?:- )?(?:spec|placement|replicas|replicaScheduling|clusterAffinit\w+|clusterNames|overrideRules|taints|failover):`)

// followLoose deals with text that is no command, no manifest and no command's output.
func (r *reader) followLoose(it *item) {
	text := it.Text.String[it.loose.Start:it.loose.End]
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	switch {
	case it.held.Unreadable && !it.held.Aside:
		r.addGap(Gap{Lasting: true}, reason.Assumed.With(fmt.Sprintf("the manifest on line %d cannot be read", r.line(it.Fence.Span))))
	case it.held.Aside || len(it.held.Documents) > 0:
	case strings.HasPrefix(first, "NAME ") || printed.LooksLikeReply(first):
		r.state(&Output{Fence: it.Fence, InFence: it.loose}, it).Unchecked = reason.NoCommand.With()
	case changeKey.MatchString(text) && !strings.Contains(text, "status:") && (r.started || len(r.pending) > 0):
		r.applyPending(false)
		r.addGap(Gap{Doubt: true}, reason.Assumed.With(fmt.Sprintf("line %d shows part of a manifest, which may be a change", r.line(it.Fence.Span))))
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
			r.addGap(Gap{Doubt: true, Lasting: true}, reason.Assumed.With(fmt.Sprintf("no command applies the manifest on line %d", line)))
			continue
		}
		repeats := slices.ContainsFunc(f.documents, func(document *manifest.Document) bool { return slices.ContainsFunc(seen, document.Same) })
		if documents := r.withoutClusters(f.documents); len(documents) > 0 {
			r.apply(documents, line)
		}
		if repeats || f.in.inTab {
			r.addGap(Gap{Doubt: true}, reason.Assumed.With(fmt.Sprintf("the manifest on line %d may be an alternative to an earlier one", line)))
		}
		for _, document := range f.documents {
			seen = append(seen, document.Ref)
		}
	}
}

// withoutClusters moves the clusters among some manifests to the fleet. Nobody applies those: they describe what there is.
func (r *reader) withoutClusters(documents []*manifest.Document) (rest []*manifest.Document) {
	for _, document := range documents {
		switch {
		case r.Plain && (document.IsNode() || document.IsSchedulerConfig()):
			r.addGap(Gap{Doubt: true, Lasting: true}, reason.Assumed.With(fmt.Sprintf("the page shows %s, which no command applies", document.Ref)))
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

// noteIncomplete follows a step that applied manifests, which may not be all that the reader's files hold.
func (r *reader) noteIncomplete(documents []*manifest.Document, line int) {
	for _, document := range documents {
		gap := Gap{Doubt: !document.Elided && !document.ShapeOnly()}
		if document.IsTemplate() {
			gap.Names = []string{document.Name}
		} else {
			gap.Lasting = true
		}
		if !gap.Doubt || len(document.Placeholders) > 0 {
			r.addGap(gap, reason.Assumed.With(fmt.Sprintf("%s, applied on line %d, is not shown whole", document.Ref, line)))
		}
	}
}

// state adds an output to the statements.
func (r *reader) state(output *Output, in *item) *Statement {
	statement := &Statement{Span: output.Fence.Text.Span(output.InFence), Heading: in.section.heading, Section: in.section.span, Output: output, Claim: r.claimOf(output)}
	if !r.Page.Block(output.Fence).Skipped {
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

// prepare brings the history up to a statement: it takes a claim's steps, and heeds what the prose asked for.
func (r *reader) prepare(claim *Claim) {
	if claim != nil && !slices.Contains(r.taken, claim) {
		r.taken = append(r.taken, claim)
		for _, step := range claim.Steps {
			r.addStep(Step{Step: step, Line: r.line(claim.Span)})
		}
	}
	if r.told != "" && !r.changed {
		r.addGap(Gap{Doubt: true}, reason.ChangeInProse.With(r.told))
	}
	if r.toldFailure != "" {
		r.addGap(Gap{Doubt: true}, reason.ChangeInProse.With(r.toldFailure))
	}
	r.told, r.toldFailure = "", ""
}
