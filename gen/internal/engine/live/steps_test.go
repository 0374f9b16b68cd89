package live

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestEveryKindOfStepIsHandled(t *testing.T) {
	_, err := new(trialRun).changesOf(t.Context(), engine.Step{})
	require.ErrorIs(t, err, errUnknownStep)
	for field := range reflect.TypeFor[engine.Step]().Fields() {
		var step engine.Step
		switch value := reflect.ValueOf(&step).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		case reflect.String:
			value.SetString("name")
		default:
			value.Set(reflect.New(field.Type.Elem()))
		}
		_, err := new(trialRun).changesOf(t.Context(), step)
		require.NotErrorIs(t, err, errUnknownStep, field.Name)
	}
}
