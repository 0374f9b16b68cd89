// Package tutorial runs a page's timeline on the engine, and judges each pasted output and each sentence by it.
package tutorial

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/pasted"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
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
	// Unchecked says why there is no verdict, and Partial why some of the statement was not judged.
	Unchecked, Partial reason.Reason
	// Judged counts the values of an output that were compared.
	Judged int
	// Actual is the true result as text, and Subject is what a sentence is about.
	Actual   string
	Subject  engine.Ref
	Settings engine.Settings
	// Versions are those of the engine, if that is another than the runner's.
	Versions engine.Versions
}

// Holds reports whether the statement is verified.
func (v Verdict) Holds() bool { return len(v.Differences) == 0 && v.Unchecked.IsZero() }

// closerThan reports whether a verdict is kinder to the page than another.
func (v Verdict) closerThan(other Verdict) bool {
	rank := func(v Verdict) int {
		switch {
		case v.Holds():
			return 0
		case !v.Unchecked.IsZero():
			return 1
		}
		return 1 + len(v.Differences)
	}
	return rank(v) < rank(other) || rank(v) == rank(other) && rewrite.HasFix(v.Differences) && !rewrite.HasFix(other.Differences)
}

// MaxStatements bounds the statements of a page that are judged.
const MaxStatements = 300

// Judge returns a verdict for each statement, in order.
func Judge(ctx context.Context, page Page) ([]Verdict, error) {
	c, err := judgeOnBestPremise(ctx, page)
	if err != nil {
		return nil, err
	}
	verdicts := c.verdicts
	for i, verdict := range verdicts {
		// The command does not print this output as it is written.
		if verdict.Fault != nil && verdict.Holds() {
			verdicts[i].Differences = []diag.Diagnostic{*verdict.Fault}
		}
	}
	return verdicts, nil
}

// judgeOnBestPremise takes, of the premises that a page leaves open, those on which more of it holds and less of it differs.
func judgeOnBestPremise(ctx context.Context, page Page) (*checker, error) {
	var taken premise
	best, err := judgeOn(ctx, page, taken)
	if err != nil || page.scoreOf(best.verdicts).differing == 0 {
		return best, err
	}
	for _, change := range otherPremises(page) {
		tried, err := judgeOn(ctx, page, change(taken))
		if err != nil {
			return nil, err
		}
		before, after := page.scoreOf(best.verdicts), page.scoreOf(tried.verdicts)
		if after.holding > before.holding && after.differing < before.differing {
			best = tried
			taken = change(taken)
			continue
		}
		for i, verdict := range tried.verdicts {
			if after.holding >= before.holding && rewrite.HasFix(verdict.Differences) {
				requireSameFix(verdict.Statement, best.verdicts[i], verdict, "the correction turns on what the page does not say of its cluster")
			}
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

func judgeOn(ctx context.Context, page Page, taken premise) (*checker, error) {
	c := newChecker(ctx, page, taken)
	c.needed = c.neededSteps()
	verdicts := make([]Verdict, len(c.Statements))
	for i, statement := range c.Statements {
		var err error
		switch {
		case !statement.Unchecked.IsZero():
			verdicts[i].Unchecked = statement.Unchecked
		case i >= MaxStatements:
			verdicts[i].Unchecked = reason.TutorialLimit.With(fmt.Sprintf("the page states more than %d results", MaxStatements))
		case statement.Sentence != nil && statement.Sentence.Example != nil:
			verdicts[i], err = c.byExample(statement)
			verdicts[i].Partial = cmp.Or(verdicts[i].Partial, statement.Partial)
		case len(statement.Steps) == 0:
			verdicts[i] = c.compareOutput(statement, engine.Command{}, masked{Reply: *statement.Output.Reply}, nil)
		default:
			verdicts[i], err = c.byTimeline(statement)
		}
		if verdicts[i].Statement = statement; err != nil {
			return nil, err
		}
	}
	c.verdicts = verdicts
	return c, nil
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
	// needed is how many steps are run.
	needed int
	// firstSteps remembers the answers of firstStepWith.
	firstSteps map[*regexp.Regexp]int
	// waits holds the seconds that pass before a step, since the page has shown a later moment there.
	waits map[int]int64
	// held are the statements that the timeline has given so far. All must come from one branch.
	held []*timeline.Statement
	// verdicts is parallel to Statements, once all are judged.
	verdicts []Verdict
	// printed holds the true text of the outputs that hold, or will once they are corrected.
	printed map[*timeline.Statement]string
}

func newChecker(ctx context.Context, page Page, taken premise) *checker {
	return &checker{
		Page: page, ctx: ctx, premise: taken,
		runs: map[string]*run{}, firstSteps: map[*regexp.Regexp]int{}, printed: map[*timeline.Statement]string{},
	}
}

func (c *checker) byTimeline(statement *timeline.Statement) (Verdict, error) {
	why := c.whyNotRun(statement)
	if !why.IsZero() {
		return Verdict{Unchecked: why}, nil
	}
	err := c.assume(statement.Span)
	if err != nil {
		return Verdict{}, err
	}
	c.everyTie = c.everyTie || statement.Sentence != nil && statement.Sentence.OfNodes
	verdict, waits, err := c.closest(statement, assumptions{})
	if err == nil && verdict.Unchecked == tooManyTies && !c.everyTie {
		c.everyTie = true
		verdict, waits, err = c.closest(statement, assumptions{})
	}
	if err != nil {
		return verdict, err
	}
	c.waits = waits
	holdsAsUsual := verdict.Holds()
	for _, other := range c.variantsOf(statement) {
		if !other.isLikely && len(verdict.Differences) == 0 || !verdict.Unchecked.IsZero() && other.steps == nil {
			continue
		}
		asked := *statement
		if other.steps != nil {
			asked.Steps = other.steps
		}
		tried, _, err := c.closest(&asked, other.assumptions)
		if err != nil {
			return verdict, err
		}
		requireSameFix(statement, verdict, tried, other.reason.Text)
		verdict = across(verdict, tried, other.reason)
	}
	if holdsAsUsual {
		c.held = append(c.held, statement)
	}
	if holdsAsUsual || rewrite.HasFix(verdict.Differences) {
		c.printed[statement] = verdict.Actual
	}
	verdict.Settings = c.inputs.settings
	verdict.Versions = c.by
	return verdict, nil
}

// inRun compares a statement with each branch that agrees with the page so far.
func (c *checker) inRun(statement *timeline.Statement, r *run) (best Verdict) {
	if !r.reaches(statement.Steps[len(statement.Steps)-1]) {
		return Verdict{Unchecked: r.problem}
	}
	c.narrow(r)
	if statement.Sentence != nil && statement.Sentence.OfNodes {
		return c.inEveryBranch(statement, r)
	}
	for i, o := range r.agreeing {
		verdict := c.compare(statement, o)
		if i == 0 || verdict.closerThan(best) {
			best = verdict
		}
	}
	switch {
	case len(best.Differences) == 0:
	case r.isUntried(statement.Steps[0]) && !c.everyTie:
		return Verdict{Unchecked: tooManyTies}
	case r.isUntried(statement.Steps[0]) && variesIn(r.branches, statement, pasted.Printed):
		return c.compare(statement, r.agreeing[0], c.leftToTies(statement, r)...)
	case slices.ContainsFunc(r.branches, func(other branch) bool { return c.compare(statement, other).Holds() }):
		first := &best.Differences[0]
		first.Help = rewrite.Help("a tie can go that way, but not in the run that the page shows above", first.Help)
	}
	return best
}

// narrow drops the branches of a run that do not give what has held so far.
func (c *checker) narrow(r *run) {
	for ; r.narrowed < len(c.held); r.narrowed++ {
		statement := c.held[r.narrowed]
		agreeing := slices.DeleteFunc(slices.Clone(r.agreeing), func(o branch) bool { return len(r.agreeing) > 1 && !c.compare(statement, o).Holds() })
		if len(agreeing) > 0 {
			r.agreeing = agreeing
		}
	}
}

// compare judges a statement by one branch, but for what more is withheld.
func (c *checker) compare(statement *timeline.Statement, o branch, more ...withheld) Verdict {
	if statement.Sentence != nil {
		return c.compareSentence(statement, o)
	}
	m, subjects, why := c.judgedReply(statement, o, more...)
	if !why.IsZero() {
		return Verdict{Unchecked: why}
	}
	command := c.commandOf(statement)
	verdict := c.compareOutput(statement, command, m, subjects)
	verdict.Actual = pasted.Printed(o.replies(statement.Steps))
	if command.Reads() {
		c.noteLastChanges(statement, o, verdict.Differences, subjects)
	}
	return verdict
}

// judgedReply returns the reply for an output without the values that are withheld, or why none is left.
func (c *checker) judgedReply(statement *timeline.Statement, o branch, more ...withheld) (_ masked, subjects []timeline.Object, why reason.Reason) {
	command := c.commandOf(statement)
	reply := o.replies(statement.Steps)
	subjects = c.subjectsOf(statement, reply)
	if len(subjects) == 0 && reply.Unsupported == "" {
		return masked{}, nil, c.whyNoObjects(statement)
	}
	all := slices.Concat(c.withheldFrom(statement, o, subjects), more)
	m := mask(command, reply, all)
	// The page's error may be true of an object that is not known.
	at := slices.IndexFunc(all, func(w withheld) bool { return w.coversAll(where{onMember: command.OnMembers()}) })
	if at >= 0 && statement.Output.ShowsError() {
		m.takeAll(all[at])
	}
	if m.whole && reply.Unsupported == "" {
		why = m.why
	}
	return m, subjects, why
}
