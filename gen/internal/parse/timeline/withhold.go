package timeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
)

// This file finds the points at which a page's reader may have done something else than its steps.

func (r *reader) withhold(scope ScopedReason, why reason.Reason) {
	scope.Step = len(r.Steps)
	scope.Reason = why
	r.Reasons = append(r.Reasons, scope)
}

// withholdPossible adds scopes for a change that may not have been made.
func (r *reader) withholdPossible(scopes []ScopedReason, why reason.Reason) {
	for _, scope := range scopes {
		scope.Possible = true
		r.withhold(scope, why)
	}
}

func (r *reader) leaveUnfollowed(c *command, problem string, scopes ...ScopedReason) {
	why := reason.NotFollowed.With(r.line(c.span()), problem)
	r.Unfollowed = append(r.Unfollowed, Unfollowed{Span: c.span(), Reason: why})
	for _, scope := range scopes {
		// The command may have made an object that a later one then finds in place.
		scope.Later = scope.Later || len(scope.Names) > 0 && r.makers[scope.Names[0]] == nil
		r.withhold(scope, why)
	}
}

// noteUnfollowedWrite covers what a call of kubectl or karmadactl may have changed.
func (r *reader) noteUnfollowedWrite(c *command, problem string) {
	asked := c.Invocation.Command
	readsUnknown := len(c.Files) > 0 && len(c.documents) == 0 || c.missing != ""
	if c.Target == cmdline.Host || asked.Verb == "join" {
		r.leaveUnfollowed(c, problem, ScopedReason{})
		return
	}
	if !readsUnknown {
		r.leaveUnfollowed(c, problem, EffectsOf(asked)...)
		return
	}
	r.leaveUnfollowed(c, problem, ScopedReason{})
	if r.Plain && creates(asked) {
		r.noteAddOn(c, "what line %d applies")
	}
}

// noteAddOn covers what a webhook could change in the pods of later objects. The format takes the command's line.
func (r *reader) noteAddOn(c *command, format string) {
	why := reason.AddOn.With(fmt.Sprintf(format, r.line(c.span())), "new pods")
	r.withholdPossible([]ScopedReason{{Values: PodContents, Later: true}}, why)
}

func (r *reader) noteLoad() {
	r.applyPending(false)
	for _, object := range r.ObjectsAfter(len(r.Steps)) {
		if IsAutoscaler(object.Ref) {
			target := ScaledBy(object.Object)
			r.withhold(ScopedReason{Names: []string{object.Name, target}, Values: Counts}, reason.Autoscaled.With(target))
		}
	}
}

var alternative = regexp.MustCompile(`(?i)^\W*(?:or\b|alternatively\b|或)`)

// noteAlternative covers the objects of a command that a reader may have left out, or run in place of another.
func (r *reader) noteAlternative(c *command) {
	if c.in.inTab || alternative.MatchString(c.in.lead) && c == c.in.commands[0] {
		r.withholdPossible(EffectsOf(c.Invocation.Command), reason.Alternative.With(r.line(c.span())))
	}
}

// noteIncomplete follows a step that applied manifests, which may not be all that the reader's files hold.
func (r *reader) noteIncomplete(documents []*manifest.Document, line int) {
	for _, document := range documents {
		why := reason.IncompleteManifest.With(document.Ref, line)
		scopes := effectsOn(document.Ref)
		switch {
		case document.Elided || document.ShapeOnly():
			for _, scope := range scopes {
				r.withhold(scope, why)
			}
		case len(document.Placeholders) > 0 && len(scopes) == 1 && document.IsTemplate():
			scopes[0].Values = Contents
			r.withholdPossible(scopes, why)
		case len(document.Placeholders) > 0:
			r.withholdPossible(scopes, why)
		}
	}
}

// noteUnapplied covers a manifest that no command names, unless a command applies its object from elsewhere.
func (r *reader) noteUnapplied(document *manifest.Document, line int) {
	scopes := effectsOn(document.Ref)
	for c := range r.commands() {
		isApplied := slices.ContainsFunc(c.documents, func(other *manifest.Document) bool { return other.Same(document.Ref) })
		if isApplied && r.makers[document.Name] == nil {
			return
		}
	}
	r.withholdPossible(scopes, reason.NotApplied.With(document.Ref, line))
}

var (
	placementKey = regexp.MustCompile(`(?m)^\s*(?:- )?(?:placement|replicaScheduling|clusterAffinit\w+|clusterNames|overrideRules|taints|failover):`)
	changeKey    = regexp.MustCompile(`(?m)^\s*(?:- )?(?:spec|replicas):`)
)

// noteFragment covers a part of a manifest that the reader may be meant to write into an object.
func (r *reader) noteFragment(it *item, text string, later []*item) {
	scope := ScopedReason{}
	switch {
	case strings.Contains(text, "status:") || !r.started && len(r.pending) == 0:
		return
	case placementKey.MatchString(text):
		scope.Values = Placement
	case !changeKey.MatchString(text):
		return
	}
	r.applyPending(false)
	next := slices.IndexFunc(later, func(other *item) bool { return len(other.commands) > 0 })
	isDoneByCommand := next >= 0 && later[next].section == it.section && slices.ContainsFunc(later[next].commands, patches)
	if !isDoneByCommand && !r.repeatsManifest(it, text) {
		r.withholdPossible([]ScopedReason{scope}, reason.NotApplied.With("the part of a manifest", r.line(it.Fence.Span)))
	}
}

func patches(c *command) bool { return c.Writes && !creates(c.Invocation.Command) }

// repeatsManifest reports whether each line of a fragment stands in one manifest above it.
func (r *reader) repeatsManifest(it *item, fragment string) bool {
	linesOf := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			line, _, _ = strings.Cut(line, "#")
			line = strings.Trim(line, " \t\n-.…")
			if line != "" {
				lines = append(lines, line)
			}
		}
		return lines
	}
	return slices.ContainsFunc(r.items[:slices.Index(r.items, it)], func(earlier *item) bool {
		if len(earlier.held.Documents) == 0 {
			return false
		}
		shown := linesOf(earlier.Text.String)
		return !slices.ContainsFunc(linesOf(fragment), func(line string) bool { return !slices.Contains(shown, line) })
	})
}

// startAfresh deletes what an earlier section has left in place, and the page now shows to be created.
func (r *reader) startAfresh(c *command) (why reason.Reason) {
	if c.output == nil || !r.Plain {
		return why
	}
	asked, text := c.Invocation.Command, c.output.Text()
	for _, object := range asked.Makes() {
		earlier, exists := r.makers[object.Name][object.Kind]
		isShownNew := strings.Contains(text, "/"+object.Name+" created") || strings.Contains(text, `"`+object.Name+`" created`)
		if !exists || !isShownNew || earlier.Section == r.section && !earlier.Implied {
			continue
		}
		deletion := engine.Command{
			Tool: engine.Kubectl, Verb: engine.VerbDelete, Namespace: cmp.Or(object.Namespace, asked.Namespace),
			Args: []string{strings.ToLower(object.Kind), object.Name},
		}
		r.addStep(Step{Step: engine.Step{Command: &deletion}, Line: r.line(c.span()), Implied: true})
		why = reason.FreshStart.With(fmt.Sprintf("the %s of line %d", object.Kind, earlier.Line))
	}
	return why
}
