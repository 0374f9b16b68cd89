package card

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

func TestComparison(t *testing.T) {
	const (
		run   = " a run of this page's example"
		aside = run + " (any ages and generated names aside)."
	)
	verified := check.Result{Status: check.Verified, Judged: 3}
	partial := check.Result{Status: check.Partial, Judged: 1, Reason: reason.Autoscaled.With("web").Covering("READY")}
	unchecked := check.Result{Status: check.Unchecked, Reason: reason.UnknownTiming.With()}
	failed := check.Result{Status: check.Failed}
	of := func(status check.Status, parts ...check.Result) check.Result {
		return check.Result{Status: status, Parts: parts}
	}
	for name, test := range map[string]struct {
		result check.Result
		inPart bool
		want   string
	}{
		"verified":    {of(check.Verified, verified, verified), false, "6 values match" + aside},
		"recorded":    {check.Result{Status: check.Verified}, false, "It matches" + aside},
		"a sentence":  {check.Result{Status: check.Verified, Inline: true, Judged: 2}, false, "It matches" + run + "."},
		"in part":     {partial, true, "1 value matches" + aside + " Not compared: READY, since an autoscaler sets the number of replicas by the load."},
		"unchecked":   {of(check.Unchecked, unchecked, unchecked), false, "It was not compared, since it depends on how long you wait between the commands."},
		"one is off":  {of(check.Failed, verified, failed), false, "3 values match" + aside + " Output 2 of 2 differs from" + run + "."},
		"a bad claim": {check.Result{Status: check.Failed, Errors: []diag.Diagnostic{{Rule: diag.Directive}}}, false, "It could not be compared with" + run + "."},
		"recorded in part": {
			check.Result{Status: check.Partial, Reason: reason.OwnClusters.With("nodes")}, true,
			"What was compared matches" + aside + " A part was not compared, since it describes your own clusters or nodes.",
		},
		"some outputs": {
			of(check.Unchecked, unchecked, verified, unchecked), true,
			"3 values match" + aside + " Each of outputs 1 and 3 was not compared, since it depends on how long you wait between the commands.",
		},
	} {
		assert.Equal(t, test.want, Comparison(test.result), name)
		assert.Equal(t, test.inPart, HoldsInPart(test.result), name)
	}
}
