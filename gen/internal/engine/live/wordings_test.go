package live

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestWordingsNeverHideWhatWasSeen(t *testing.T) {
	history := func(failure string, targets ...engine.Target) engine.History {
		return engine.History{States: []engine.State{{Bindings: []engine.Binding{{Failure: failure, Targets: targets}}}}}
	}
	taint, affinity, placed := history("taint"), history("affinity"), history("", engine.Target{Cluster: "a", Replicas: 1})
	linked := []engine.History{affinity, placed, taint}

	assert.Equal(t, []engine.History{affinity, taint}, wordings(taint, linked))
	assert.Equal(t, []engine.History{placed}, wordings(placed, linked))
	assert.Equal(t, []engine.History{history("new")}, wordings(history("new"), linked))
	assert.Equal(t, []engine.History{taint}, wordings(taint, nil))
}
