package explain

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func inputsOf(evidence *scenario.Evidence) []Input {
	inputs := make([]Input, len(evidence.Inputs))
	for i, given := range evidence.Inputs {
		inputs[i] = Input{Object: given.Ref, Origin: given.Origin, Traits: given.Traits}
		if i >= len(evidence.Result.Admissions) {
			continue
		}
		admitted := evidence.Result.Admissions[i]
		inputs[i].Unchecked, inputs[i].Faults = admitted.Unchecked.Text, admitted.Faults
		if given.Origin == scenario.Written || given.Origin == scenario.Completed {
			inputs[i].Defaults = defaultsOf(given.JSON, admitted)
		}
	}
	return inputs
}

// defaultsOf lists the stored fields that are not as written, each with the last step that changed it.
func defaultsOf(written json.RawMessage, admitted engine.Admission) []Default {
	if len(admitted.Stored.JSON) == 0 {
		return nil
	}
	setters := map[string]engine.Setter{}
	for i := 1; i < len(admitted.Stages); i++ {
		for _, change := range diff(admitted.Stages[i-1].JSON, admitted.Stages[i].JSON) {
			setters[change.Path.String()] = admitted.Stages[i].By
		}
	}
	var defaults []Default
	for _, change := range diff(written, admitted.Stored.JSON) {
		if !isBookkeeping(change) {
			defaults = append(defaults, Default{Change: changeOf(change), By: setters[change.Path.String()]})
		}
	}
	step := func(d Default) int {
		return slices.IndexFunc(admitted.Stages, func(stage engine.Stage) bool { return stage.By == d.By })
	}
	slices.SortStableFunc(defaults, func(a, b Default) int { return step(a) - step(b) })
	return defaults
}

// isBookkeeping reports whether a change is one that the server makes to any object, or one that says nothing.
func isBookkeeping(change jsontree.Change) bool {
	field := change.Path.String()
	switch after := jsontree.Text(change.After); {
	case after == "null", after == "{}", after == "[]", after == `""`, strings.Contains(after, engine.Masked):
		return true
	default:
		return change.Path[0] == "status" || field == "metadata.generation" || field == "metadata.namespace" ||
			field == "metadata.resourceVersion" || strings.HasPrefix(field, "metadata.finalizers")
	}
}

func diff(before, after json.RawMessage) []jsontree.Change {
	return jsontree.Diff(jsontree.DecodeMap(before), jsontree.DecodeMap(after))
}

func changeOf(change jsontree.Change) Change {
	text := func(value jsontree.Value) string {
		if value == nil {
			return ""
		}
		return jsontree.Text(value)
	}
	return Change{Field: change.Path.String(), Before: text(change.Before), After: text(change.After)}
}
