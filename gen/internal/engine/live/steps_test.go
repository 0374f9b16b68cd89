package live

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestEveryKindOfStepIsHandled(t *testing.T) {
	assert.ElementsMatch(t, engine.StepKinds, slices.Collect(maps.Keys(stepHandlers)))
	assert.Error(t, new(trialRun).applyStep(t.Context(), engine.Step{}))
}
