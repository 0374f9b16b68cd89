// Package scenario turns what a page shows into an engine request, assuming whatever the page leaves out.
package scenario

import (
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Evidence is one question that was put to an engine, and its answer.
type Evidence struct {
	// Inputs is parallel to Request.Objects and Result.Admissions.
	Inputs  []Input
	Request engine.Request
	Result  engine.Result
	// Steps are those of Request.Propagate, as the author wrote them.
	Steps []args.Step
	// Omitted are the objects that were taken out of the request, so that the others could be answered.
	Omitted []Omitted
}

// Omitted is an object that has no answer.
type Omitted struct {
	Object engine.Ref `json:"object"`
	Reason string     `json:"reason"`
}

// Count returns the last count that was run in place of the workload's own, if there is one.
func (e *Evidence) Count() (int32, bool) {
	if question := e.Request.Propagate; question != nil && len(question.Replicas) > 0 {
		return question.Replicas[len(question.Replicas)-1], true
	}
	if question := e.Request.PlacePods; question != nil && question.Replicas != nil {
		return *question.Replicas, true
	}
	return 0, false
}

// InputsAsRun returns the inputs with Count in the workload. Only a kind whose field for it is known has it changed.
func (e *Evidence) InputsAsRun() []Input {
	count, recounted := e.Count()
	if !recounted {
		return e.Inputs
	}
	var workload engine.Ref
	if question := e.Request.Propagate; question != nil {
		workload = question.Workload
	} else {
		workload = e.Request.PlacePods.Workload
	}
	inputs := slices.Clone(e.Inputs)
	for i, in := range inputs {
		if !in.Same(workload) {
			continue
		}
		field, known := replicaField(in.Ref)
		if inputs[i].Traits = []string{fmt.Sprintf("run with %d replicas", count)}; known {
			tree := jsontree.DecodeMap(in.JSON)
			jsontree.Set(tree, int64(count), "spec", field)
			inputs[i].JSON, inputs[i].Traits = jsontree.Encode(tree), []string{fmt.Sprintf("%s %d", field, count)}
		}
	}
	return inputs
}

// Origin says where an input came from.
type Origin string

// The origins.
const (
	// Written objects stand whole in a page or a file.
	Written Origin = "written"
	// Completed objects are written in part: elisions, placeholders or `at=` were filled with assumed values.
	Completed Origin = "completed"
	// Shorthand objects come from the `clusters` or `nodes` argument.
	Shorthand Origin = "shorthand"
	// Assumed objects are not given at all.
	Assumed Origin = "assumed"
)

// Input is one object of a request.
type Input struct {
	engine.Object
	Origin Origin
	// Traits describe a cluster, node or workload in a few words each, such as "region east" or "6 pods".
	Traits []string
	// Place is the shorthand for a cluster or node that is not written.
	Place *args.Place `json:"-"`
}
