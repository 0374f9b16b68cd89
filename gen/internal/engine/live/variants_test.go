package live

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestFailureVariantsIncludeWhatWasSeen(t *testing.T) {
	history := func(failure string, targets ...engine.Target) engine.History {
		return engine.History{States: []engine.State{{Bindings: []engine.Binding{{Failure: failure, Targets: targets}}}}}
	}
	taint, affinity, placed := history("taint"), history("affinity"), history("", engine.Target{Cluster: "a", Replicas: 1})
	linked := []engine.History{affinity, placed, taint}

	assert.Equal(t, []engine.History{affinity, taint}, failureVariants(taint, linked))
	assert.Equal(t, []engine.History{placed}, failureVariants(placed, linked))
	assert.Equal(t, []engine.History{history("new")}, failureVariants(history("new"), linked))
	assert.Equal(t, []engine.History{taint}, failureVariants(taint, nil))
}
