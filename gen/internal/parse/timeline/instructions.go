package timeline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

// This file finds the changes that prose has the reader make, and that no command makes.

func (it *item) instructions(clusters []string, isName func(string) bool) []sentence.Instruction {
	var commands []diag.Span
	for _, m := range it.mentions {
		commands = append(commands, m.Span)
	}
	found := sentence.Instructions(it.Text.String, commands, clusters, isName)
	return slices.DeleteFunc(found, func(instruction sentence.Instruction) bool { return !it.part.Contains(instruction.At) })
}

// asksForChange reports whether a paragraph orders a change, whatever to. To replace a placeholder is none.
func (it *item) asksForChange() bool {
	return slices.ContainsFunc(it.instructions(nil, func(string) bool { return false }), func(instruction sentence.Instruction) bool {
		return instruction.Mood == sentence.Told && instruction.Verb != "replace"
	})
}

// change is one that a paragraph asks for.
type change struct {
	sentence.Instruction
	scopes []ScopedReason
	// deletes is set if the objects themselves are to go.
	deletes bool
}

func (r *reader) noteInstructions(it *item, later []*item) {
	shown := sync.OnceValue(func() shownObjects { return r.shownBefore(len(r.items) - len(later)) })
	isName := func(word string) bool { return shown().has(word) }
	var changes []change
	if r.started || it.followsFile {
		for _, instruction := range it.instructions(r.fleet(), isName) {
			changes = append(changes, r.changeOf(instruction, shown()))
		}
	}
	for _, m := range it.offered {
		changes = append(changes, offeredChange(m, shown()))
	}
	for _, asked := range changes {
		if len(asked.scopes) > 0 && !r.isCarriedOut(asked, it, later) {
			r.withholdChanged(asked, r.line(it.Text.Span(diag.Span{Start: asked.At, End: asked.At})))
		}
	}
}

// noteHeading takes a heading for an instruction only if nothing under it changes anything. Most headings just name what follows.
func (r *reader) noteHeading(s *section, later []*item) {
	if !r.started {
		return
	}
	last := later[0]
	for _, it := range later {
		if !s.holds(it.section) {
			break
		}
		if it.changes() {
			return
		}
		last = it
	}
	if r.hasStepsIn(diag.Span{Start: s.span.Start, End: last.section.span.End}) {
		return
	}
	shown := sync.OnceValue(func() shownObjects { return r.shownBefore(len(r.items) - len(later)) })
	isName := func(word string) bool { return shown().has(word) }
	for _, instruction := range sentence.Instructions(s.heading, nil, r.fleet(), isName) {
		if instruction.Mood == sentence.Told {
			r.withholdChanged(r.changeOf(instruction, shown()), r.line(s.span))
		}
	}
}

func (r *reader) withholdChanged(asked change, line int) {
	for i, scope := range asked.scopes {
		// What is only shown so far is applied later.
		asked.scopes[i].Later = scope.Later || len(scope.Names) > 0 && r.makers[scope.Names[0]] == nil
	}
	if asked.Failure {
		r.withholdPossible(asked.scopes, reason.FailureInProse.With(line))
	} else {
		r.withholdPossible(asked.scopes, reason.ChangeInProse.With(line, asked.Verb))
	}
}

func offeredChange(m mention, shown shownObjects) change {
	asked := m.Invocation.Command
	for _, name := range m.Files {
		asked.Objects = append(asked.Objects, shown.named(name).objects()...)
	}
	offered := change{Instruction: sentence.Instruction{Verb: string(asked.Verb), Mood: m.Mood, At: m.Span.Start}, deletes: asked.Verb == engine.VerbDelete}
	if len(asked.Objects) > 0 || asked.NamesNodes() || readsKarmadaKind(asked) || slices.ContainsFunc(NamesIn(asked), func(name string) bool { return len(shown.named(name)) > 0 }) {
		offered.scopes = EffectsOf(asked)
	}
	return offered
}

func (r *reader) changeOf(instruction sentence.Instruction, shown shownObjects) change {
	asked := change{Instruction: instruction}
	has := func(words ...string) bool {
		return slices.ContainsFunc(instruction.Object, func(word string) bool { return slices.Contains(words, word) })
	}
	isMark := has("label", "labels", "taint", "taints") || slices.Contains([]string{"label", "taint", "untaint", "cordon", "uncordon", "drain", "join", "unjoin"}, instruction.Verb)
	removes := instruction.Verb == "delete" || instruction.Verb == "remove" || instruction.Verb == "recreate"
	targets, whole := shown.meantBy(instruction)
	places := r.placesIn(instruction.Object)
	switch {
	case instruction.Failure && places == nil:
		places = r.placesIn([]string{"cluster", "node"})
	case instruction.Failure, isMark && !whole && places != nil:
	case removes && len(targets) == 0 && len(instruction.Object) <= 3:
	default:
		places = nil
	}
	if places != nil {
		asked.scopes = places
		return asked
	}
	asked.deletes = removes && whole && !isMark
	for _, target := range targets {
		scopes := effectsOn(target.Ref)
		switch {
		case !target.IsWorkload():
		case instruction.Verb == "scale" || has("replica", "replicas", "spec.replicas"):
			scopes[0].Values = Counts
		case removes && target.Kind != "Pod" && has("pod", "pods") && !has(strings.ToLower(target.Kind)):
			scopes[0].Values = Status // its controller makes others
		}
		asked.scopes = append(asked.scopes, scopes...)
	}
	return asked
}

// placesIn returns the scopes for a change to the clusters or nodes that some words name.
func (r *reader) placesIn(words []string) (scopes []ScopedReason) {
	kind := "Cluster"
	names := sentence.Clusters(strings.Join(words, " "), r.fleet())
	general := []string{"cluster", "clusters", "member", "members"}
	if r.Plain {
		kind = "Node"
		names = slices.DeleteFunc(r.Nodes.Names(), func(name string) bool { return !slices.Contains(words, name) })
		general = []string{"node", "nodes"}
	}
	if len(names) == 0 && !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(general, word) }) {
		return nil
	}
	scopes = effectsOn(engine.Ref{Kind: kind})
	scopes[0].Names = names
	return scopes
}

// isCarriedOut reports whether a command, a manifest or a directive's steps make a change, before any result is stated.
func (r *reader) isCarriedOut(asked change, in *item, later []*item) bool {
	makes := func(c *command) bool { return r.makes(c, asked, in) }
	if r.isDoneAbove(asked, in) {
		return true
	}
	stated := false
	for _, it := range later {
		// What is announced may be done after a look at how things stand.
		if stated && it.section != in.section && asked.Mood != sentence.Narrated {
			break
		}
		if !stated && (len(it.files) > 0 && !asked.deletes && !asked.Failure || r.hasStepsUpTo(in, it)) {
			return true
		}
		for _, c := range it.commands {
			if makes(c) && (!stated || asked.Mood == sentence.Narrated || string(c.Invocation.Command.Verb) == asked.Verb) {
				return true
			}
			stated = stated || c.isTool() && c.output != nil && (!c.Writes || asked.deletes)
		}
	}
	return !stated && r.hasStepsUpTo(in, in)
}

var sequel = regexp.MustCompile(`^(?:after|once|now|next|then) `)

// isDoneAbove reports whether a sentence holds the command for its change, or tells of the block before it.
func (r *reader) isDoneAbove(asked change, in *item) bool {
	above := in.previous
	if above == nil {
		return false
	}
	holdsCommand := above.inSentence && in.Text.Span(in.part).Contains(above.Fence.Span.Start) && asked.At < in.part.Start+len(above.lead)
	if !holdsCommand && asked.Mood != sentence.Narrated {
		return false
	}
	// "We set replicas to 3" explains a manifest, and "now we scale it" goes on from there.
	goesOn := asked.Verb == "scale" || asked.deletes || asked.Failure || sequel.MatchString(strings.Join(asked.Words, " "))
	return !goesOn && len(above.files) > 0 || slices.ContainsFunc(above.commands, func(c *command) bool {
		if c.isTool() && creates(c.Invocation.Command) {
			return holdsCommand || !goesOn
		}
		return r.makes(c, asked, in)
	})
}

func (r *reader) hasStepsUpTo(first, last *item) bool {
	return r.hasStepsIn(diag.Span{Start: first.Text.Offset(0), End: last.Text.Offset(len(last.Text.String)) + 1})
}

func (r *reader) hasStepsIn(between diag.Span) bool {
	return slices.ContainsFunc(r.Page.Claims, func(claim *Claim) bool { return len(claim.Steps) > 0 && between.Contains(claim.Span.Start) })
}

// makes reports whether a command may be how a change is made.
func (r *reader) makes(c *command, asked change, in *item) bool {
	if !c.isTool() || !c.Writes {
		return false
	}
	done := c.Invocation.Command
	if creates(done) {
		// To apply again what the page has shown above changes nothing that the prose asks for.
		isNew := len(c.documents) == 0 || slices.ContainsFunc(c.documents, func(document *manifest.Document) bool { return !r.staysAsShown(document, asked, in) })
		return isNew && !asked.deletes && !asked.Failure
	}
	done.Objects = slices.Concat(done.Objects, objectsOf(c.documents))
	return slices.ContainsFunc(EffectsOf(done), func(effect ScopedReason) bool {
		return len(effect.Names) == 0 || slices.ContainsFunc(asked.scopes, func(scope ScopedReason) bool {
			return len(scope.Names) == 0 || slices.Contains(scope.Names, effect.Names[0])
		})
	})
}

// staysAsShown reports whether a manifest stands above a paragraph, and is either in place already or the very text to change.
func (r *reader) staysAsShown(document *manifest.Document, asked change, in *item) bool {
	isInPlace := slices.ContainsFunc(r.ObjectsAfter(len(r.Steps)), func(object Object) bool {
		return !object.deleted && object.Same(document.Ref) && bytes.Equal(object.JSON, document.JSON)
	})
	isAbove := slices.ContainsFunc(r.items[:slices.Index(r.items, in)], func(it *item) bool { return slices.Contains(it.held.Documents, document) })
	isTarget := slices.ContainsFunc(asked.scopes, func(scope ScopedReason) bool { return slices.Contains(scope.Names, document.Name) })
	return isInPlace || isAbove && isTarget && r.makers[document.Name] == nil && asked.Verb != "add"
}
