// Package claim compares what a page says with what the engine did, a file a verb, and proposes the
// edits that would make the page true.
package claim

import (
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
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

// Proof is the record of one directive, or of one policy that was run without a directive.
type Proof struct {
	// Verb is empty for a policy with no directive. `given` leaves no proof.
	Verb   string
	Status Status
	// Reason says why it is Skipped or Unchecked.
	Reason string
	// Heading is the text of the nearest heading above, and Line is where the directive or the policy starts.
	Heading string
	Line    int
	// Target is the table, the code span with its backticks, or the fenced block that the proof is about.
	Target diag.Span
	// Subject is the object that the proof is about.
	Subject  engine.Ref
	Versions engine.Versions
	Settings engine.Settings

	// Actual is the true result in plain text, whatever the page says. For an inline value, a
	// manifest or a refusal it is one cell with no header. It is empty if nothing could be run.
	Actual Table
	// Split is the result of a placement, of a policy with no directive, or the pods of a `nodes` table.
	Split *Split
	// Sweep is the same placement over a range of replica counts. It is made only for a site,
	// and not for an example with steps or a kind with no replicas.
	Sweep *Split
	// Evidence is what was run, with explanations. It is kept only for a site.
	Evidence *example.Evidence
}

// Table is a result as text.
type Table struct {
	Header []string
	Rows   [][]string
}

// Split is how replicas fall over clusters or nodes.
type Split struct {
	// Places are the clusters or nodes. For nodes the last may be "(pending)".
	Places []string `json:"places"`
	// Counted is unset for a kind with no replicas. Then a share is 1 for yes and 0 for no.
	Counted bool       `json:"counted"`
	Rows    []SplitRow `json:"rows"`
}

// SplitRow is one replica count, or one step.
type SplitRow struct {
	// Label is the count, or the author's wording of the step.
	Label    string `json:"label"`
	Replicas int    `json:"replicas"`
	// Whole is set while Karmada has no interpreter for the kind's replicas, and Unread when one fails.
	Whole  bool `json:"-"`
	Unread bool `json:"-"`
	// Outcomes are in the order that tables use. More than one means a tie.
	Outcomes []Outcome `json:"outcomes"`
}

// Outcome is one way that a row can come out.
type Outcome struct {
	// Shares is parallel to Split.Places.
	Shares []int `json:"shares"`
	// Failure is why scheduling failed.
	Failure string `json:"failure,omitempty"`
	// Idle is why Karmada did not try to schedule it, such as that no policy matches.
	Idle string `json:"idle,omitempty"`
	// Policy is the name of the policy that holds the claim, and Group the clusterAffinities term in use.
	Policy     string `json:"policy,omitempty"`
	PolicyKind string `json:"-"`
	Group      string `json:"group,omitempty"`
}
