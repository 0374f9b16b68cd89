// Package check defines what the driver runs. A [Check] finds the [Case]s of a planned page, and each case gives
// [Result]s. Counts, marks, records and the export are all made of those.
//
// Two smaller things plug into checks. A [Verb] is the first word of a directive, and a [Rule] is a kind of finding,
// which may look at each example that is run. The subpackages hold the checks, and registry lists them.
package check

import (
	"context"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
)

// Check is one kind of thing that pages state: a claim, a block, a tutorial, a caption, a translation.
type Check struct {
	Name string
	// Cases runs no example. It is called for every check before the first case is run.
	Cases func(*plan.Page) []Case

	// Verbs, Rules and Tallies are the directives, the kinds of finding and the lines of the summary that the check brings.
	Verbs   []*Verb
	Rules   []*Rule
	Tallies []Tallied
}

// Case is one thing on a page to check.
type Case struct {
	Span diag.Span
	// Release is the one that it describes. It is empty for that of the page's own engine.
	Release engine.Release
	// Key is set if the results turn on the release, so that a record may stand in for Run. It names the case by what
	// its author wrote. Users have committed these keys, so they do not change.
	Key       func() (string, error)
	Recording Recording
	// Run fails only when it cannot do its job. If the case has a Key, its first result is about the case as a whole,
	// and any others are computed placements.
	Run func(*Pass) ([]Result, error)
	// Finish, if set, gets the results whether Run or a record gave them. It adds what no record holds.
	Finish func(*Pass, []Result) ([]Result, error)
}

// Recording says how the results of a case go into a record, and come out of it for any copy of the case.
type Recording struct {
	// About is a word for whoever reads the record.
	About string
	// Texts are the blocks and files that findings may be in. Stated is what the page states, and Table is set if that is one.
	Texts  []diag.TextID
	Stated diag.Span
	Table  *page.Table
	// Estimates is set if Run has something to say even with the engine of another release.
	Estimates bool
	// Trim, if set, cuts a recorded result down to what Run gives now.
	Trim func(Result) Result
}

// Pass is what a case is run with.
type Pass struct {
	Context context.Context
	Page    *plan.Page
	Options
	// Rules lists every rule.
	Rules []*Rule
	// Earlier holds the results of the page's cases that have run. Their diagnostics are in Page.Diagnostics.
	Earlier []Result
}

// Options are what a run asks of its checks.
type Options struct {
	// KeepResults asks for results on which no verdict rests.
	KeepResults bool
	// Captions makes a finding of a table that has no caption, so that its fix writes one.
	Captions bool
	// Fill asks for the output of each prompted command that has none.
	Fill bool
	// AnyRelease is set if every example is put to one backend, whichever release it describes.
	AnyRelease bool
}

// ResultOf returns the earlier result of a directive. It is empty if there is none.
func (p *Pass) ResultOf(claim *plan.Claim) Result {
	for i := range p.Earlier {
		if p.Earlier[i].ClaimedBy == claim.Span {
			return p.Earlier[i]
		}
	}
	return Result{}
}

// Reporting makes a case that can be wrong, and verifies nothing. It has a result only if it finds something.
func Reporting(span diag.Span, find func(*Pass) []diag.Diagnostic) Case {
	return Case{Span: span, Run: func(pass *Pass) ([]Result, error) {
		found := find(pass)
		if len(found) == 0 {
			return nil, nil
		}
		return []Result{{Span: span, Status: Failed, Diagnostics: found}}, nil
	}}
}
