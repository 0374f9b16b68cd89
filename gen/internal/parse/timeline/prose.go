package timeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

var inlineDirective = regexp.MustCompile("`[*_]*\\s*(?:<!--|\\{/\\*)\\s*docproof")

// future is how a sentence tells of what is still to come.
var future = regexp.MustCompile(`\b(?:will|should)\b|'ll\b|将|会`)

func (r *reader) followProse(it *item, later []*item) {
	text := it.Text.String
	r.noteChoices(text)
	changesNext := len(later) > 0 && later[0].Fence != nil && later[0].changes()
	sentences := sentence.Find(text, r.fleet())
	for i, found := range sentences {
		if !it.part.Contains(found.Span.Start) || found.Vague && !r.started && len(r.pending) == 0 {
			continue
		}
		isLast := i == len(sentences)-1 && !it.goesOnAfter(found.Span.End)
		r.stateSentence(found, it, changesNext && (isLast || future.MatchString(text[found.Span.Start:found.Span.End])))
	}
	if r.Plain && len(r.Page.Claims) > 0 {
		r.statePlacements(it)
	}
	r.noteInstructions(it, later)
}

// goesOnAfter reports whether a paragraph shows any word after an offset in its text.
func (it *item) goesOnAfter(offset int) bool {
	rest := it.Text.Part(diag.Span{Start: offset, End: len(it.Text.String)})
	return strings.ContainsFunc(rest.WithoutMarkup().String, unicode.IsLetter)
}

var (
	// readersChoice is the condition's own clause.
	readersChoice = regexp.MustCompile("(?i)^\\W*(?:if you|如果[你您])(?:`[^`]*`|[^,.;，。；`])*")
	inlineCode    = regexp.MustCompile("`([\\w.-]+)`")
)

func (r *reader) noteChoices(paragraph string) {
	for _, code := range inlineCode.FindAllStringSubmatch(readersChoice.FindString(paragraph), -1) {
		r.choices[code[1]] = true
	}
}

// conditionOn returns one of the section's choices that an output shows, or "".
func (r *reader) conditionOn(output *Output) string {
	for word := range strings.FieldsSeq(output.Text()) {
		if r.choices[word] {
			return word
		}
	}
	return ""
}

// changes reports whether a block shows a manifest or has a command that writes.
func (it *item) changes() bool {
	return len(it.files) > 0 || slices.ContainsFunc(it.commands, func(c *command) bool { return c.Writes })
}

// readBindings is the command behind a sentence. Its reply tells what turns on capacity, and what later moments there are.
var readBindings = engine.Command{Tool: engine.Kubectl, Verb: engine.VerbGet, Args: []string{"resourcebindings"}}.
	WithFlag("all-namespaces", "true").WithFlag("output", "jsonpath={.items[*].spec.clusters}")

// readPods is the command behind a sentence about nodes.
var readPods = engine.Command{Tool: engine.Kubectl, Verb: engine.VerbGet, Args: []string{"pods"}}.WithFlag("all-namespaces", "true").WithFlag("output", "wide")

// ReadBindings returns the step that a sentence is compared with.
func ReadBindings() engine.Step { return engine.Step{Command: new(readBindings)} }

// place moves a sentence's spans from its paragraph into the page.
func (it *item) place(found sentence.Sentence) sentence.Sentence {
	found.Span, found.Shares = it.Text.Span(found.Span), slices.Clone(found.Shares)
	for i, share := range found.Shares {
		found.Shares[i].Span = it.Text.Span(share.Span)
	}
	if found.Placement != nil {
		for i, node := range found.Placement.Nodes {
			found.Placement.Nodes[i].Span = it.Text.Span(node.Span)
		}
	}
	return found
}

// statePlacements adds the sentences about nodes that `says` makes claims. Without it they have too many meanings.
func (r *reader) statePlacements(in *item) {
	for _, found := range sentence.FindPlacements(in.Text.String, r.Nodes.Names()) {
		if !in.part.Contains(found.Span.Start) {
			continue
		}
		found = in.place(found)
		claim := r.claimAfter(found.Span)
		if claim == nil || slices.ContainsFunc(r.Statements, func(other *Statement) bool { return other.Claim == claim }) {
			continue
		}
		statement := &Statement{
			Span: found.Span, Heading: in.section.heading, Section: in.section.span, Sentence: &Sentence{Sentence: found, OfNodes: true}, Claim: claim, Unchecked: unclear(found),
		}
		r.Statements = append(r.Statements, statement)
		r.applyPending(false)
		r.prepare(claim)
		statement.Steps = []int{r.addStep(Step{Step: engine.Step{Command: new(readPods)}, Line: r.line(found.Span)})}
	}
}

func (r *reader) stateSentence(found sentence.Sentence, in *item, announces bool) {
	found = in.place(found)
	said := &Sentence{Sentence: found, Announces: announces}
	statement := &Statement{Span: found.Span, Heading: in.section.heading, Section: in.section.span, Sentence: said, Claim: r.claimAfter(found.Span), Unchecked: unclear(found)}
	if statement.Claim == nil && inlineDirective.Match(r.Page.Source[found.Span.Start:found.Span.End]) {
		return // its values are claims of their own
	}
	r.Statements = append(r.Statements, statement)
	hasSteps := statement.Claim != nil && len(statement.Claim.Steps) > 0
	said.Example = r.exampleBefore(in, found.Total != nil)
	if statement.Claim == nil {
		statement.Unchecked = cmp.Or(statement.Unchecked, r.whyNotPlain(said))
	}
	if statement.Claim == nil && found.SaysMore {
		statement.Partial = reason.OnlyCounts.With()
	}
	if !statement.Unchecked.IsZero() {
		said.Example = nil
		return
	}
	if said.Example == nil {
		if !r.started && !announces {
			statement.Unchecked = reason.UnclearSentence.With("no example comes before it")
			return
		}
		r.applyPending(false)
		r.prepare(statement.Claim)
		statement.Steps = []int{r.addStep(Step{Step: ReadBindings(), Line: r.line(found.Span)})}
	}
	if found.AfterEvent && !hasSteps && (said.Example != nil || !r.afterEvent) {
		statement.Unchecked = reason.UnclearSentence.With("it tells of an event that no command brings about")
	}
}

// whyNotPlain says why a sentence's counts may be those of another program, or of another moment.
func (r *reader) whyNotPlain(said *Sentence) reason.Reason {
	for _, owner := range said.Owners {
		shown := r.shownBefore(len(r.items))
		isOurs := len(shown.named(owner)) > 0 || len(shown.ofKind(owner)) > 0
		if !isOurs && (owner != "deployment" || len(shown.ofKind("workload")) > 0) {
			return reason.UnclearSentence.With("its counts may not be those of the page's workload (" + owner + ")")
		}
	}
	if said.Past && said.Example == nil && r.hasChangedObjects() {
		return reason.UnclearSentence.With("it may be about an earlier moment")
	}
	return reason.Reason{}
}

// hasChangedObjects reports whether a step has done more than make objects for the first time.
func (r *reader) hasChangedObjects() bool {
	var made []engine.Ref
	for _, step := range r.Steps {
		if !step.Reads() && len(step.Makes()) == 0 {
			return true
		}
		for _, object := range step.Makes() {
			if slices.ContainsFunc(made, object.Same) {
				return true
			}
			made = append(made, object.Ref)
		}
	}
	return false
}

// exampleBefore returns the manifests of a section, if they hold a policy and stand apart from the timeline.
func (r *reader) exampleBefore(in *item, hasTotal bool) (example []*manifest.Document) {
	for _, f := range r.pending {
		if f.in.section == in.section {
			example = append(example, f.documents...)
		}
	}
	has := func(test func(engine.Ref) bool) bool {
		return slices.ContainsFunc(example, func(document *manifest.Document) bool { return test(document.Ref) })
	}
	joinsTimeline := r.started && len(r.Steps) > min(len(r.Start), 1) && !hasTotal && !slices.ContainsFunc(example, (*manifest.Document).IsPiece)
	if !has(engine.Ref.IsPropagationPolicy) || joinsTimeline {
		return nil
	}
	if !has(engine.Ref.IsWorkload) && !hasTotal && len(r.Start) == 0 {
		// The workload may have been shown under an earlier heading.
		for _, f := range slices.Backward(r.pending) {
			if at := slices.IndexFunc(f.documents, func(document *manifest.Document) bool { return document.IsWorkload() }); at >= 0 {
				return append(example, f.documents[at])
			}
		}
	}
	return example
}

// claimAfter returns the claim that stands in a sentence, or right after it.
func (r *reader) claimAfter(said diag.Span) *Claim {
	for _, claim := range r.Page.Claims {
		if at := claim.Span.Start; claim.Fence == nil && (said.Contains(at) || at >= said.End && strings.TrimSpace(string(r.Page.Source[said.End:at])) == "") {
			return claim
		}
	}
	return nil
}

func unclear(found sentence.Sentence) reason.Reason {
	if found.Unclear == "" {
		return reason.Reason{}
	}
	return reason.UnclearSentence.With(found.Unclear)
}
