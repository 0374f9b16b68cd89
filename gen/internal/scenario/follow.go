package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Follow takes steps on a control plane that starts with nothing but its clusters, which are given in shorthand or
// written out. A step that cannot be taken is the result's Problem, and the states before it are kept.
func (r Runner) Follow(ctx context.Context, places []args.Place, written []engine.Object, question engine.Propagate) (engine.Result, error) {
	var clusters, applied []*Object
	for _, cluster := range written {
		clusters = append(clusters, newObject(jsontree.DecodeMap(cluster.JSON), Written))
	}
	request := engine.Request{Propagate: &question}
	for _, cluster := range r.Of(args.Values{Clusters: places}, clusters).WithFleet().Objects {
		request.Objects = append(request.Objects, cluster.Object)
	}
	for _, step := range question.Steps {
		for _, object := range step.Objects() {
			applied = append(applied, &Object{Input: Input{Object: object}})
		}
	}
	_, result, err := r.run(ctx, request, slices.Concat(clusters, applied))
	if result.Problem != nil {
		return result, nil
	}
	return result, err
}

// Knows reports whether the engine has some gates and flags.
func (r Runner) Knows(ctx context.Context, settings engine.Settings) (bool, error) {
	result, err := r.Engine.Run(ctx, engine.Request{Settings: settings})
	return result.Problem == nil, err
}
