// Package scenario turns what a page shows into an engine request, assuming whatever the page leaves out.
package scenario

import (
	"fmt"
	"slices"
	"strings"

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
	// Told is nil unless `docproof explain` has asked.
	Told *Told
}

// Omitted is an object that has no answer.
type Omitted struct {
	Object engine.Ref `json:"object"`
	Reason string     `json:"reason"`
}

// Counts returns the counts that were run in place of a workload's own, each once. There may be none.
func (e *Evidence) Counts() (workload engine.Ref, counts []int32) {
	if question := e.Request.PlacePods; question != nil && question.Replicas != nil {
		return question.Workload, []int32{*question.Replicas}
	}
	question := e.Request.Propagate
	if question == nil {
		return engine.Ref{}, nil
	}
	for _, count := range question.Replicas {
		if !slices.Contains(counts, count) {
			counts = append(counts, count)
		}
	}
	return question.Workload, counts
}

// InputsAsRun returns the inputs, with Counts among the workload's traits where they are not its own count.
func (e *Evidence) InputsAsRun() []Input {
	workload, counts := e.Counts()
	inputs := slices.Clone(e.Inputs)
	for i, in := range inputs {
		if len(counts) == 0 || !in.Same(workload) {
			continue
		}
		field, known := replicaField(in.Ref)
		switch {
		case in.Origin == Assumed && known:
			inputs[i].Traits = []string{field + " " + CountsText(counts)}
		case !in.HasOnly(counts):
			inputs[i].Traits = append(slices.Clip(in.Traits), "run with "+CountsText(counts))
		}
	}
	return inputs
}

// CountsText writes counts as the argument `replicas` takes them, with a run of three or more as a range.
func CountsText(counts []int32) string {
	var texts []string
	for len(counts) > 0 {
		run := 1
		for run < len(counts) && counts[run] == counts[run-1]+1 {
			run++
		}
		if run < 3 {
			run = 1
			texts = append(texts, fmt.Sprint(counts[0]))
		} else {
			texts = append(texts, fmt.Sprintf("%d..%d", counts[0], counts[run-1]))
		}
		counts = counts[run:]
	}
	return strings.Join(texts, ", ")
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

// CountField returns the field under spec that holds the count of a kind. It is empty if none is known.
func CountField(ref engine.Ref) string {
	field, _ := replicaField(ref)
	return field
}

// Count returns the count that a workload gives in its CountField.
func (in Input) Count() (count int32, given bool) {
	written, given := jsontree.Int(jsontree.DecodeMap(in.JSON), "spec", CountField(in.Ref))
	return int32(written), given
}

// HasOnly reports whether some counts are the workload's own and no other.
func (in Input) HasOnly(counts []int32) bool {
	own, given := in.Count()
	return given && slices.Equal(counts, []int32{own})
}

// WithCount returns a workload with another count, or unchanged if its kind has no CountField.
func (in Input) WithCount(count int32) Input {
	return (&Object{Input: in, Tree: jsontree.DecodeMap(in.JSON)}).withCount(count).Input
}
