package check

import (
	"iter"
	"slices"

	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Status is how a case came out.
type Status string

// The statuses.
const (
	// Verified: the page states a result, and the engine gave that result.
	Verified Status = "verified"
	// Computed: the page states no result for a policy, and the engine gave one.
	Computed Status = "computed"
	// Admitted: a block's objects were accepted.
	Admitted Status = "admitted"
	// Partial: what was compared or admitted is sound, and the rest was assumed or not judged.
	Partial Status = "partial"
	// Failed: the page is wrong, whatever the configuration makes of the finding.
	Failed Status = "failed"
	// Skipped: the author said so.
	Skipped Status = "skipped"
	// Unchecked: docproof cannot judge it.
	Unchecked Status = "unchecked"
)

// Mark is how a site shows a result.
type Mark int

// The marks.
const (
	NoMark Mark = iota
	// CardMark is a card, or a sign at an output, a sentence or a value.
	CardMark
	// BlockMark is the status under a fenced block.
	BlockMark
	// TipMark shows nothing until the reader points at a name.
	TipMark
)

// Tip describes a field, a flag or a feature gate.
type Tip struct {
	Name, Type, Default, Description string
}

// Blank is a command with no output in the page.
type Blank struct {
	Span diag.Span
	// Edit writes the output. It is nil if the command prints nothing, or if Unfilled says why that is not written.
	Edit     *diag.Edit
	Unfilled string
	// Fails is set if the output is an error.
	Fails bool
}

// Result is how one thing on a page came out. A check sets the fields that it has a use for.
type Result struct {
	// Check is the name of the one that gave it. The driver sets that.
	Check string
	// Span is what the result is about: a table, a code span with its backticks, a fenced block, an output or a sentence.
	Span   diag.Span
	Status Status
	// Reason says why it is Partial, Skipped or Unchecked.
	Reason reason.Reason
	// Judged counts the values that were compared, if the check counts them. It tells how much of a Partial result holds.
	Judged int
	// Diagnostics are its findings, which the driver reports. Their spans may count in any text.
	Diagnostics []diag.Diagnostic
	// Gaps are what a report lists as unchecked.
	Gaps []plan.Gap
	// Counts go into the summary, and so does Status if Tally names one of the check's Tallies.
	Counts Counts
	Tally  string
	// Parts are the results that this one sums up, such as those of the outputs in one block.
	Parts []Result
	// IsOutput is set if the text at Span is a stated result, so that YAML there is no example that was left unchecked.
	IsOutput bool
	// Unanswered is set if it is Unchecked because no engine or record is of its release.
	Unanswered bool
	// Blank is set only under Options.Fill. Such a result states nothing, and has no status.
	Blank *Blank

	Mark Mark
	Tip  *Tip
	// ClaimedBy is the directive that claims the result, and Verb its first word. An output or a sentence with no
	// directive has the verb that would claim it.
	ClaimedBy diag.Span
	Verb      string
	// Title heads the card, with %s for the subject. Inline is set for a claim in a sentence, which has no card.
	Title  string
	Inline bool
	// Heading is the text of the nearest heading above, and Line is where the case or the policy starts.
	Heading string
	Line    int
	// Subject is the object that the result is about.
	Subject  engine.Ref
	Versions engine.Versions
	Settings engine.Settings

	// Actual is the true result in plain text, whatever the page says. For an inline value, a
	// manifest or a rejection it is one cell with no header. It is empty if nothing could be run.
	Actual table.Text
	// Message is upstream's message, where the claim quotes one.
	Message string
	// Split is the result of a placement, of a policy with no directive, or the pods of a `nodes` table.
	Split *Split
	// Sweep is the same placement over a range of replica counts. It is made only for a site,
	// and not for an example with steps or a kind with no replicas.
	Sweep *Split
	// OnOwnWorkload is a Computed result again, with a workload from another block of the page in place of its stand-in.
	// It is made only for a site.
	OnOwnWorkload *Result
	// Inputs are the objects that were put to Karmada. Those of a recorded result have no JSON.
	Inputs []scenario.Input
	// Unshown is what stays out of a site's downloads.
	Unshown []scenario.Unshown
	// OffPage is set if the subject comes from a file, and no block of the page shows it.
	OffPage bool
	// Evidence is what was run, with explanations. It is kept only for a site.
	Evidence *scenario.Evidence
	// SweepEvidence is the run behind Sweep.
	SweepEvidence *scenario.Evidence
	// Errors are why it is Failed, and Warnings what the rules said of its example, whatever the configuration makes
	// of them. Their spans may count in any text. Caveats are what else a reader of the result should know.
	Errors, Warnings []diag.Diagnostic
	Caveats          []string

	// The rest is for the driver and for later cases, and no report keeps it.

	// Propagated is the scenario as it was put to Karmada, and Reviewed its run once the rules have seen that.
	Propagated *scenario.Scenario
	Reviewed   *Propagation
	// Expected lists the findings that the page shows on purpose.
	Expected []diag.Diagnostic
	// Stopped is the error that left a claim Unchecked, with its advice.
	Stopped *diag.InputError
}

// Forget drops what no report keeps.
func (r *Result) Forget() {
	r.Propagated = nil
	r.Reviewed = nil
	r.Expected = nil
	r.Stopped = nil
}

// Why returns the text of the reason or, for a result that has failed, the message of its first error.
func (r Result) Why() string {
	if r.Reason.IsZero() && len(r.Errors) > 0 {
		return r.Errors[0].Message
	}
	return r.Reason.Text
}

// PrivateInput returns an input of which nothing may be published, if there is one.
func (r Result) PrivateInput() (engine.Ref, bool) {
	at := slices.IndexFunc(r.Unshown, func(unshown scenario.Unshown) bool { return len(unshown.Fields) == 0 })
	if at < 0 {
		return engine.Ref{}, false
	}
	return r.Unshown[at].Object, true
}

// All yields each result, and then its parts.
func All(results []Result) iter.Seq[*Result] {
	return func(yield func(*Result) bool) { walk(results, yield) }
}

func walk(results []Result, yield func(*Result) bool) bool {
	for i := range results {
		if !yield(&results[i]) || !walk(results[i].Parts, yield) {
			return false
		}
	}
	return true
}

// Leaves yields the results that have no parts, in the place of those that sum them up.
func Leaves(results []Result) iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		walk(results, func(result *Result) bool { return len(result.Parts) > 0 || yield(result) })
	}
}
