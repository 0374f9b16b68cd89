package timeline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

var inlineChange = regexp.MustCompile("`(?:kubectl|karmadactl)\\s(?:[^`]*\\s)?(?:apply|create|delete|edit|patch|scale|taint|cordon|drain|label|annotate|unjoin|run|expose|set|replace|uncordon|autoscale|undo|restart|pause|resume)\\s[^`]+`")

var inlineDirective = regexp.MustCompile("`[*_]*\\s*(?:<!--|\\{/\\*)\\s*docproof")

func (r *reader) followProse(it *item, later []*item) {
	text := it.Text.String
	r.noteChoices(text)
	for _, found := range sentence.Find(text, r.fleet()) {
		r.stateSentence(found, it, len(later) > 0 && later[0].Fence != nil && later[0].changes())
	}
	if r.Plain && len(r.Page.Claims) > 0 {
		r.statePlacements(it)
	}
	if !r.started && len(r.pending) == 0 {
		return
	}
	line := r.line(it.Text.Span(diag.Span{}))
	change, failure := sentence.Tells(text, r.fleet())
	switch {
	case strings.Contains(text, "ctl") && inlineChange.MatchString(text):
		r.addGap(Gap{Doubt: true, Lasting: len(r.pending) > 0}, reason.ChangeInProse.With(fmt.Sprintf("the paragraph on line %d has a command that may be meant to be run", line)))
	case failure != "" && (!r.disturbed || !r.changed):
		r.toldFailure = fmt.Sprintf("the paragraph on line %d may have a cluster fail (%s), and no command does that", line, failure)
	case change != "":
		r.told = fmt.Sprintf("the paragraph on line %d may ask for a change (%s), and no command makes one", line, change)
	}
}

var (
	readersChoice = regexp.MustCompile(`(?i)^\W*(?:if you|如果[你您])`)
	inlineCode    = regexp.MustCompile("`([\\w.-]+)`")
)

func (r *reader) noteChoices(paragraph string) {
	if readersChoice.MatchString(paragraph) {
		for _, code := range inlineCode.FindAllStringSubmatch(paragraph, -1) {
			r.choices[code[1]] = true
		}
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
	if !statement.Unchecked.IsZero() {
		return
	}
	if said.Example = r.exampleBefore(in, found.Total != nil); said.Example == nil {
		if !r.started && !announces {
			statement.Unchecked = reason.UnclearSentence.With("no example comes before it")
			return
		}
		r.applyPending(false)
		r.prepare(statement.Claim)
		statement.Steps = []int{r.addStep(Step{Step: ReadBindings(), Line: r.line(found.Span)})}
	}
	if found.AfterEvent && !hasSteps && (said.Example != nil || !r.disturbed) {
		statement.Unchecked = reason.UnclearSentence.With("it tells of an event that no command brings about")
	}
}

// exampleBefore returns the manifests of a section, if they hold a policy and stand apart from the history.
func (r *reader) exampleBefore(in *item, hasTotal bool) (example []*manifest.Document) {
	for _, f := range r.pending {
		if f.in.section == in.section {
			example = append(example, f.documents...)
		}
	}
	has := func(test func(engine.Ref) bool) bool {
		return slices.ContainsFunc(example, func(document *manifest.Document) bool { return test(document.Ref) })
	}
	joinsHistory := r.started && len(r.Steps) > min(len(r.Start), 1) && !hasTotal && !slices.ContainsFunc(example, (*manifest.Document).IsPiece)
	if !has(engine.Ref.IsPropagationPolicy) || joinsHistory {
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
	if found.Doubt == "" {
		return reason.Reason{}
	}
	return reason.UnclearSentence.With(found.Doubt)
}
