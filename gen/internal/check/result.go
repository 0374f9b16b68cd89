package check

import (
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Status is how a claim or a block came out.
type Status string

// The statuses.
const (
	// Verified: the page states a result, and the engine gave that result.
	Verified Status = "verified"
	// Computed: the page states no result for a policy, and the engine gave one.
	Computed Status = "computed"
	// Admitted: a block's objects were accepted.
	Admitted Status = "admitted"
	// Partial: a block has elisions or placeholders or is command output, and what it shows is sound.
	Partial Status = "partial"
	// Failed: there is a finding that is an error by default, whatever the configuration makes of it.
	Failed Status = "failed"
	// Skipped: the author said so.
	Skipped Status = "skipped"
	// Unchecked: docproof cannot judge it.
	Unchecked Status = "unchecked"
)

// Result is the record of one directive, or of one policy that was run without a directive.
type Result struct {
	// Verb is empty for a policy with no directive.
	Verb string
	// Title heads the card, with %s for the subject. Inline is set for a claim in a sentence, which has no card.
	Title  string
	Inline bool
	Status Status
	// Reason says why it is Skipped or Unchecked.
	Reason string
	// Heading is the text of the nearest heading above, and Line is where the directive or the policy starts.
	Heading string
	Line    int
	// Target is the table, the code span with its backticks, or the fenced block that the result is about.
	Target diag.Span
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
	// Inputs are the objects that were put to Karmada. Those of a recorded result have no JSON.
	Inputs []scenario.Input
	// Unshown is what stays out of a site's downloads.
	Unshown []Unshown
	// Evidence is what was run, with explanations. It is kept only for a site.
	Evidence *scenario.Evidence
	// SweepEvidence is the run behind Sweep.
	SweepEvidence *scenario.Evidence
	// Errors are why it is Failed, and Warnings what the rules said of its example, whatever the configuration makes
	// of them. Their spans may count in any text. Caveats are what else a reader of the result should know.
	Errors, Warnings []diag.Diagnostic
	Caveats          []string

	// Propagated is the scenario as it was put to Karmada, for the rules to look at. Expected lists the findings
	// that the page shows on purpose. Both are for the driver, and no report keeps them.
	Propagated *scenario.Scenario
	Expected   []diag.Diagnostic
}
