package timeline

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestObjectsAfterTellsOfEachMoment(t *testing.T) {
	apply := func(name, content, member string) engine.Command {
		object := engine.Object{Ref: engine.Ref{APIVersion: "v1", Kind: "ConfigMap", Name: name}, JSON: []byte(content)}
		return engine.Command{Verb: engine.VerbApply, Objects: []engine.Object{object}, Member: member}
	}
	var steps Timeline
	for i, command := range []engine.Command{
		apply("a", "1", ""),
		apply("b", "1", ""),
		apply("a", "2", ""),
		{Verb: engine.VerbDelete, Args: []string{"configmap", "a"}},
		apply("a", "3", ""),
		apply("a", "4", "east"),
	} {
		steps.ledger.note(i, engine.Step{Command: &command})
	}
	// Each has its name, its content, the step that created it, and whether it is deleted.
	for count, want := range [][]string{
		nil,
		{"a 1 0 false"},
		{"a 1 0 false", "b 1 1 false"},
		{"a 2 0 false", "b 1 1 false"},
		{"a 2 0 true", "b 1 1 false"},
		{"a 3 4 false", "b 1 1 false"},
		{"a 3 4 false", "b 1 1 false", "a 4 5 false"},
	} {
		var got []string
		for _, object := range steps.ObjectsAfter(count) {
			got = append(got, fmt.Sprintf("%s %s %d %t", object.Name, object.JSON, object.Created, object.IsDeleted()))
		}
		assert.Equal(t, want, got, "after %d steps", count)
	}
}
