package card

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

func TestWhyBeginsWithTheCause(t *testing.T) {
	web := engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	evicted := engine.Binding{
		Object: web, Policy: &engine.Ref{Kind: "PropagationPolicy", Name: "web"},
		Evictions: []engine.Eviction{{From: "east", Taint: "down:NoExecute", TolerationSeconds: new(int64(30))}},
	}
	result := check.Result{Evidence: &scenario.Evidence{
		Request: engine.Request{Propagate: &engine.Propagate{Workload: web}},
		Result:  engine.Result{Trials: []engine.Trial{{Branches: []engine.Branch{{States: []engine.State{{Bindings: []engine.Binding{evicted}}}}}}}},
	}}
	cases, _ := CasesOf(result)
	assert.Equal(t, "Cause", cases[0].Reasons[0].Text)
	assert.Contains(t, cases[0].Reasons[0].Children[0].Children[0].Text, "its toleration of the taint down:NoExecute ran out")

	result.Unshown = []scenario.Unshown{{Object: web}}
	cases, _ = CasesOf(result)
	assert.NotEqual(t, "Cause", cases[0].Reasons[0].Text, "a cause may quote what the page does not show")
}
