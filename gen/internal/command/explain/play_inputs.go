//go:build !js

package explain

import (
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// addInputs adds the objects that the steps bring to those of the start, with what admission makes of each alone.
func (p *player) addInputs(evidence *scenario.Evidence) {
	places, admissions := evidence.Inputs, evidence.Result.Admissions
	evidence.Inputs = nil
	evidence.Result.Admissions = nil
	evidence.Request.Objects = nil
	add := func(input scenario.Input, admission engine.Admission) {
		if !slices.ContainsFunc(evidence.Inputs, func(other scenario.Input) bool { return other.Same(input.Ref) }) {
			evidence.Inputs = append(evidence.Inputs, input)
			evidence.Result.Admissions = append(evidence.Result.Admissions, admission)
			evidence.Request.Objects = append(evidence.Request.Objects, input.Object)
		}
	}
	made := p.ObjectsAfter(len(p.Steps))
	for _, o := range p.written.Objects {
		if !o.IsCluster() && !o.IsNode() {
			add(asApplied(o, made))
		}
	}
	for _, source := range p.before {
		if p.objects[source].Origin == scenario.Assumed {
			add(p.objects[source].Described(), engine.Admission{})
		}
	}
	for _, object := range made {
		if object.JSON == nil {
			where := fmt.Sprintf("made at %s:%d", p.file.Path, p.Steps[object.Created].Line)
			add(scenario.Input{Object: object.Object, Origin: scenario.Written, Traits: []string{where}}, engine.Admission{})
		}
	}
	for i, input := range places {
		if input.IsCluster() && !p.hasClusters() && len(p.room)+len(p.shown.clusters) == 0 {
			input.Origin = scenario.Assumed
		}
		add(input, admissions[i])
	}
}

// asApplied puts an object in the namespace that a command gives it. Its defaults were found in another, and are left out then.
func asApplied(o *scenario.Object, made []timeline.Object) (scenario.Input, engine.Admission) {
	input := o.Described()
	at := slices.IndexFunc(made, func(other timeline.Object) bool { return other.Kind == o.Kind && other.Name == o.Name })
	if at < 0 || o.Namespace != "" || isClusterScoped(o.Ref) || made[at].Same(o.Ref) {
		return input, o.Admission
	}
	input.Namespace = made[at].Namespace
	if o.Source.Found != "" {
		input.Traits = append(input.Traits, "found at "+o.Source.Found)
	}
	return input, engine.Admission{Faults: o.Admission.Faults, Unchecked: o.Admission.Unchecked}
}
