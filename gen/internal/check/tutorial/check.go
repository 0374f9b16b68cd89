package tutorial

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Check follows a page's timeline, and compares its pasted outputs and its sentences with what happened.
var Check = &check.Check{
	Name:    "tutorial",
	Cases:   cases,
	Verbs:   verbs,
	Tallies: []check.Tallied{{Name: outputTally, Wrong: "stale"}, {Name: sentenceTally, Wrong: "stale"}},
}

const outputTally, sentenceTally = "outputs", "sentences"

// cases has one case for each statement, since a record has an entry for each. They keep their results for the
// cases that follow, one for each directive, block and sentence, which say what is reported.
func cases(p *plan.Page) (all []check.Case) {
	hasDirective := slices.ContainsFunc(p.Claims, func(claim *plan.Claim) bool { return claim.Verb.Role == plan.Insists })
	wantsVerdicts := hasDirective || p.Wants(diag.StaleOutput, diag.StaleProse)
	if p.IsYAML || !wantsVerdicts && !p.Wants(diag.Command) {
		return nil
	}
	steps, key := readOnce(p)
	s := newStatements(p, steps)
	s.timelineKey = key
	all = append(all, s.commandsCase())
	if !wantsVerdicts {
		return all
	}
	for i := range s.Statements {
		all = append(all, s.caseOf(i))
	}
	for _, claim := range p.Claims {
		verb, isOwn := check.VerbOf(claim, verbs)
		if isOwn {
			all = append(all, s.claimCase(verb, claim))
		}
	}
	for _, group := range s.unclaimed() {
		all = append(all, s.unclaimedCase(group))
	}
	return append(all, fillCase(p))
}

// commandsCase reports the faults of a page's commands, and counts those that are not carried out.
func (s *statements) commandsCase() check.Case {
	p := s.planned
	return check.Case{Span: diag.Span{End: len(p.Source)}, Release: p.Defaults.Release, Run: func(pass *check.Pass) (results []check.Result, _ error) {
		page := s.Page
		page.Runner = p.Runner(p.Defaults, len(p.Source), nil)
		failing, err := failingSteps(pass.Context, page)
		if err != nil {
			return nil, err
		}
		for _, found := range p.Backend(p.Defaults.Release).InDoubt(slices.Concat(unknownWords(p, s.UnknownWords), s.Diagnostics, failing)) {
			results = append(results, check.Result{Span: found.Span, Status: check.Failed, Diagnostics: []diag.Diagnostic{found}})
		}
		if len(s.Statements) == 0 {
			return results, nil // no verdict rests on the commands
		}
		for _, command := range s.Unfollowed {
			gap := plan.Gap{Span: command.Span, Reason: command.Reason}
			results = append(results, check.Result{Span: gap.Span, Status: check.Unchecked, Reason: gap.Reason, Gaps: []plan.Gap{gap}})
		}
		return results, nil
	}}
}

// statements are a page's outputs and sentences while they are being checked.
type statements struct {
	Page
	planned *plan.Page
	// timelineKey is set if the page's copies have the same timeline.
	timelineKey *memo.Key
	keyAt       func(offset int) string
	trim        func(Verdict) Verdict
	// verdicts holds those on all statements, for each release that has been run.
	verdicts map[engine.Release][]Verdict
	// results is parallel to Statements.
	results []check.Result
}

func newStatements(p *plan.Page, steps *timeline.Timeline) *statements {
	s := &statements{planned: p, Page: Page{Timeline: steps, Source: p.Source}}
	s.ArgsIn = func(span diag.Span) args.Values {
		for _, given := range slices.Backward(p.Givens) {
			if span.Contains(given.Span.Start) {
				return p.WithNeeded(given.Args)
			}
		}
		return p.WithNeeded(p.Defaults)
	}
	if len(steps.Statements) == 0 {
		return s
	}
	s.HasClaims = func(section diag.Span) bool {
		return slices.ContainsFunc(p.Claims, func(claim *plan.Claim) bool { return claim.Verb.ShowsPlacement && section.Contains(claim.Span.Start) })
	}
	s.keyAt = p.KeysByOffset()
	s.trim = Trimmer(s.Page)
	s.verdicts = map[engine.Release][]Verdict{}
	s.results = make([]check.Result, len(steps.Statements))
	return s
}

// caseOf gives a statement the verdict of the release that its section describes.
func (s *statements) caseOf(i int) check.Case {
	statement := s.Statements[i]
	release := s.ArgsIn(statement.Section).Release
	return check.Case{
		Span:    statement.Span,
		Release: release,
		Key:     func() (string, error) { return s.keyAt(statement.Span.Start), nil },
		Recording: check.Recording{
			About: nounOf(statement), Stated: statement.Span,
			Trim: func(recorded check.Result) check.Result { return s.trimRecorded(statement, recorded) },
		},
		Run: func(pass *check.Pass) ([]check.Result, error) {
			verdicts, err := s.verdictsOf(pass, release)
			if err != nil {
				return nil, err
			}
			return []check.Result{resultOf(s.trim(verdicts[i]))}, nil
		},
		Finish: func(_ *check.Pass, results []check.Result) ([]check.Result, error) {
			s.results[i] = s.label(statement, results[0])
			return nil, nil
		},
	}
}

func nounOf(statement *timeline.Statement) string {
	if statement.Output != nil {
		return "output"
	}
	return "sentence"
}

// verdictsOf runs the whole page once for a release.
func (s *statements) verdictsOf(pass *check.Pass, release engine.Release) (_ []Verdict, err error) {
	if s.verdicts[release] == nil {
		s.verdicts[release], err = s.judgeOnce(pass.Context, release)
	}
	return s.verdicts[release], err
}

// trimRecorded is for an older record, which holds all that a command printed.
func (s *statements) trimRecorded(statement *timeline.Statement, recorded check.Result) check.Result {
	trimmed := s.trim(Verdict{Statement: statement, Actual: textOf(recorded), Differences: recorded.Diagnostics})
	recorded.Actual = oneCell(trimmed.Actual)
	recorded.Diagnostics = trimmed.Differences
	return recorded
}

func (s *statements) label(statement *timeline.Statement, result check.Result) check.Result {
	skipped := s.planned.SkippedAt(statement.Span)
	if statement.Output == nil && !skipped.IsZero() {
		result = check.Result{Status: check.Skipped, Reason: skipped}
	}
	result.Span = statement.Span
	result.Heading = statement.Heading
	result.IsOutput = statement.Output != nil
	result.Tally = sentenceTally
	if result.IsOutput {
		result.Tally = outputTally
	}
	if result.Unanswered || result.Versions.Recorded {
		result.Settings = s.planned.Defaults.Settings
	}
	if result.Status == check.Partial {
		result.Gaps = []plan.Gap{{Span: result.Span, Reason: result.Reason.After("the " + nounOf(statement) + " is verified only in part: ")}}
	}
	return result
}
