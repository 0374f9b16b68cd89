// Package tutorial runs a page's history on the engine, and judges each pasted output and each sentence by it.
package tutorial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Page is a tutorial with what it is run on.
type Page struct {
	*timeline.Timeline
	Source []byte
	Runner scenario.Runner
	// ArgsIn returns the page's defaults, as the last `given` in a span leaves them.
	ArgsIn func(diag.Span) args.Values
	// HasClaims reports whether a section has tables of placements, whose rows its sentences may be about.
	HasClaims func(section diag.Span) bool
}

// Verdict is how a statement came out. It holds if it has no Differences and is not Unchecked.
type Verdict struct {
	*timeline.Statement
	// Differences have the rule stale-output or stale-prose, and the edits that would make the statement true.
	Differences []diag.Diagnostic
	// Unchecked says why there is no verdict. If Differences is set too, they hold only on assumed inputs.
	Unchecked string
	// Partial says which part of a statement that holds was not judged.
	Partial string
	// Actual is the true result as text, and Subject is what a sentence is about.
	Actual   string
	Subject  engine.Ref
	Settings engine.Settings
	// The driver sets Versions to what judged it, unless that is set already, and OtherRelease if nothing could, since it describes another release.
	Versions     engine.Versions
	OtherRelease bool
}

// Holds reports whether the statement is verified.
func (v Verdict) Holds() bool { return len(v.Differences) == 0 && v.Unchecked == "" }

// closerThan reports whether a verdict is kinder to the page than another.
func (v Verdict) closerThan(other Verdict) bool {
	rank := func(v Verdict) int {
		switch {
		case v.Holds():
			return 0
		case v.Unchecked != "":
			return 1
		}
		return 1 + len(v.Differences)
	}
	return rank(v) < rank(other)
}

// MaxStatements bounds the statements of a page that are judged.
const MaxStatements = 300

// Judge returns a verdict for each statement, in order. Of the premises that a page leaves open, it takes those on which
// more of the page holds and less of it differs.
func Judge(ctx context.Context, page Page) ([]Verdict, error) {
	var taken premise
	best, err := judgeOn(ctx, page, taken)
	if err != nil || page.scoreOf(best).differing == 0 {
		return best, err
	}
	for _, change := range otherPremises(page) {
		tried, err := judgeOn(ctx, page, change(taken))
		if err != nil {
			return nil, err
		}
		if before, after := page.scoreOf(best), page.scoreOf(tried); after.holding > before.holding && after.differing < before.differing {
			best, taken = tried, change(taken)
		}
	}
	return best, nil
}

type score struct{ holding, differing int }

// scoreOf counts an error that does not arise here as a difference, since another premise may bring it about.
func (p Page) scoreOf(verdicts []Verdict) (s score) {
	for _, verdict := range verdicts {
		if verdict.Holds() {
			s.holding++
		} else if len(verdict.Differences) > 0 || slices.ContainsFunc(verdict.Steps, func(step int) bool { return p.Steps[step].ShowsError }) {
			s.differing++
		}
	}
	return s
}

func judgeOn(ctx context.Context, page Page, taken premise) ([]Verdict, error) {
	c := &checker{Page: page, ctx: ctx, premise: taken, runs: map[string]*run{}}
	verdicts := make([]Verdict, len(page.Statements))
	for i, statement := range page.Statements {
		var err error
		switch {
		case !statement.Unchecked.IsZero():
			verdicts[i].Unchecked = statement.Unchecked.Text
		case i >= MaxStatements:
			verdicts[i].Unchecked = fmt.Sprintf("the page states more than %d results", MaxStatements)
		case statement.Sentence != nil && statement.Sentence.Example != nil:
			verdicts[i], err = c.byExample(statement)
		case len(statement.Steps) == 0:
			verdicts[i] = c.compareOutput(statement, engine.Command{}, *statement.Output.Reply)
		default:
			verdicts[i], err = c.byHistory(statement)
		}
		if verdicts[i].Statement = statement; err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

type checker struct {
	Page
	ctx     context.Context
	premise premise
	// everyTie is set once one way through the ties of a plain cluster has not been enough.
	everyTie bool
	// by is as in engine.Result.
	by engine.Versions
	// failing is nil until it is asked for.
	failing *bool
	// inputs is nil until the first statement needs a run.
	inputs *inputs
	runs   map[string]*run
	// waits holds the seconds that pass before a step, since the page has shown a later moment there.
	waits map[int]int64
	// held are the statements that the history has given so far. All must come from one outcome of each tie.
	held []*timeline.Statement
}

func (c *checker) byHistory(statement *timeline.Statement) (Verdict, error) {
	if reason := c.whyNotRun(statement); reason != "" {
		return Verdict{Unchecked: reason}, nil
	}
	if err := c.assume(statement); err != nil {
		return Verdict{}, err
	}
	c.everyTie = c.everyTie || statement.Sentence != nil && statement.Sentence.OfNodes
	verdict, waits, err := c.closest(statement, asGiven)
	if err == nil && verdict.Unchecked == tooManyTies && !c.everyTie {
		c.everyTie = true
		verdict, waits, err = c.closest(statement, asGiven)
	}
	if err != nil {
		return verdict, err
	}
	verdict.Settings, verdict.Versions = c.inputs.settings, c.by
	if c.waits = waits; verdict.Holds() {
		c.held = append(c.held, statement)
	}
	if verdict.Unchecked != "" || verdict.Holds() || statement.Claim != nil {
		return verdict, nil
	}
	for _, other := range otherReadings {
		tried, _, err := c.closest(statement, other)
		if err != nil {
			return verdict, err
		}
		if tried.Holds() || other.prepared && len(tried.Differences) == 0 {
			verdict.Unchecked = other.doubt
			break
		}
	}
	return verdict, nil
}

// maxMoments bounds the later moments that are tried for one statement.
const maxMoments = 8

// closest compares a statement with now, and then with each later moment, and returns the best of them.
func (c *checker) closest(statement *timeline.Statement, how reading) (best Verdict, waits map[int]int64, err error) {
	step := statement.Steps[len(statement.Steps)-1]
	now, err := c.run(how, c.waits)
	if err != nil {
		return best, nil, err
	}
	best, waits = c.inRun(statement, now), c.waits
	later, open := now.laterMoments(step)
	for _, seconds := range later[:min(len(later), maxMoments)] {
		if best.Holds() {
			break
		}
		longer := map[int]int64{}
		maps.Copy(longer, c.waits)
		longer[step] = c.waits[step] + seconds
		then, err := c.run(how, longer)
		if err != nil {
			return best, nil, err
		}
		if verdict := c.inRun(statement, then); verdict.closerThan(best) {
			if best = verdict; verdict.Holds() || verdict.Unchecked == "" {
				waits = longer
			}
		}
	}
	if len(later) > maxMoments {
		open = "it may be of a later moment than those that were tried"
	}
	if !best.Holds() {
		best.Unchecked = cmp.Or(best.Unchecked, open)
	}
	return best, waits, nil
}

const tooManyTies = "the scheduler's ties can go more ways than are followed"

// inRun compares a statement with each outcome that agrees with the page so far.
func (c *checker) inRun(statement *timeline.Statement, r *run) (best Verdict) {
	if last := statement.Steps[len(statement.Steps)-1]; !r.reaches(last) {
		return Verdict{Unchecked: r.problem}
	}
	c.narrow(r)
	if statement.Sentence != nil && statement.Sentence.OfNodes {
		return c.inEveryOutcome(statement, r)
	}
	alike := true
	for i, outcome := range r.agreeing {
		verdict := c.compare(statement, outcome)
		alike = alike && (i == 0 || verdict.Actual == best.Actual)
		if i == 0 || verdict.closerThan(best) {
			best = verdict
		}
	}
	// Past the ways that are followed, a difference stands if it is the same in all of them.
	if len(best.Differences) > 0 && best.Unchecked == "" && r.isUntried(statement.Steps[0]) && (!c.everyTie || !alike) {
		best.Unchecked = tooManyTies
	}
	if len(best.Differences) > 0 && slices.ContainsFunc(r.outcomes, func(other outcome) bool { return c.compare(statement, other).Holds() }) {
		first := &best.Differences[0]
		first.Help = strings.TrimSuffix("a tie can go that way, but not in the run that the page shows above; "+first.Help, "; ")
	}
	return best
}

// narrow drops the outcomes of a run that do not give what has held so far.
func (c *checker) narrow(r *run) {
	for ; r.narrowed < len(c.held); r.narrowed++ {
		statement := c.held[r.narrowed]
		agreeing := slices.DeleteFunc(slices.Clone(r.agreeing), func(o outcome) bool { return len(r.agreeing) > 1 && !c.compare(statement, o).Holds() })
		if len(agreeing) > 0 {
			r.agreeing = agreeing
		}
	}
}

func (c *checker) compare(statement *timeline.Statement, o outcome) Verdict {
	step := statement.Steps[len(statement.Steps)-1]
	var verdict Verdict
	var subjects []timeline.Object
	if statement.Sentence != nil {
		if statement.Sentence.OfNodes {
			verdict = c.comparePlacement(statement, o.replies(statement.Steps))
		} else {
			verdict = c.compareSentenceWithHistory(statement, o)
		}
		subjects = slices.DeleteFunc(c.ObjectsAfter(step), func(object timeline.Object) bool { return !object.Same(verdict.Subject) })
	} else {
		command, reply := *c.Steps[step].Command, o.replies(statement.Steps)
		if subjects = c.subjectsOf(statement, reply); len(subjects) == 0 && reply.Unsupported == "" {
			return Verdict{Unchecked: c.whyNoObjects(statement)}
		}
		verdict = c.compareOutput(statement, command, reply, subjects...)
	}
	gap, doubt := c.gapBefore(statement, o, subjects)
	switch {
	case gap != "":
		return Verdict{Unchecked: gap}
	case len(verdict.Differences) > 0:
		verdict.Unchecked = cmp.Or(verdict.Unchecked, statement.Doubt.Text, doubt, c.doubtAbout(step, subjects))
	}
	return verdict
}
