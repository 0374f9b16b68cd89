package release

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver/record"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project"
)

var (
	recordedBy = engine.Versions{Karmada: "v1.2.3", Kubernetes: "v1.20.0", Recorded: true}
	ofBlock    = frame{Recording: check.Recording{About: "block", Texts: []diag.TextID{0}}, severities: project.Severities{diag.Invalid: diag.Error}}
)

func TestResultsComeOutOfARecordAsTheyWentIn(t *testing.T) {
	results := []check.Result{
		{
			Status: check.Partial, Reason: reason.Excerpt.With("parts are left out"), Versions: recordedBy,
			Counts: check.Counts{Objects: 3, Admitted: 1, Partial: 1, WithoutCRD: 1, Policies: 1, PoliciesRun: 1},
			Gaps:   []plan.Gap{{Span: diag.Span{Start: 40, End: 50}, Reason: reason.NoCRD.With("Widget")}},
		},
		{
			Status: check.Computed, Span: diag.Span{End: 10}, Versions: recordedBy,
			Subject: engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"},
			Actual:  table.Text{Header: []string{"replicas", "east"}, Rows: [][]string{{"2", "2"}}},
		},
	}
	file := record.New(recordedBy)
	file.Examples["key"] = ofBlock.entryOf(results)
	text, err := file.Encode()
	require.NoError(t, err)
	read, err := record.Parse(text)
	require.NoError(t, err)
	assert.Equal(t, results, ofBlock.resultsOf(read.Examples["key"], recordedBy))
}

func TestAStoredStatusAndReasonOpenWhole(t *testing.T) {
	const unexplained = "it was not verified when it was recorded"
	wrong := []record.Finding{{Rule: "invalid", Message: "no"}}
	for name, test := range map[string]struct {
		entry  record.Entry
		status check.Status
		reason reason.Reason
	}{
		"verified":               {record.Entry{Status: "verified"}, check.Verified, reason.Reason{}},
		"failed":                 {record.Entry{Status: "failed", Findings: wrong}, check.Failed, reason.Reason{}},
		"a reason with no code":  {record.Entry{Status: "unchecked", Reason: "why"}, check.Unchecked, reason.Recorded.With("why")},
		"in part, with no code":  {record.Entry{Status: "partial", Reason: "why"}, check.Partial, reason.Recorded.With("why")},
		"a later release's code": {record.Entry{Status: "unchecked", Reason: "why", Code: "later"}, check.Unchecked, reason.Reason{Code: "later", Text: "why"}},
		"failed with no finding": {record.Entry{Status: "failed"}, check.Unchecked, reason.Recorded.With(unexplained)},
		"an unknown status":      {record.Entry{Status: "proven"}, check.Unchecked, reason.Recorded.With(unexplained)},
		"no status":              {record.Entry{}, check.Unchecked, reason.Recorded.With(unexplained)},
	} {
		result := ofBlock.resultsOf(test.entry, recordedBy)[0]
		assert.Equal(t, test.status, result.Status, name)
		assert.Equal(t, test.reason, result.Reason, name)
	}
}

func TestAStoredGapWithNoCodeGetsOne(t *testing.T) {
	entry := record.Entry{Status: "admitted", Unchecked: []record.Gap{{At: record.Place{Text: 1, From: 2, To: 5}, Reason: "why"}}}
	assert.Equal(t, []plan.Gap{{Span: diag.Span{Start: 2, End: 5}, Reason: reason.Recorded.With("why")}}, ofBlock.resultsOf(entry, recordedBy)[0].Gaps)
}
