package scenario

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Start is what there is before a tutorial's first step.
type Start struct {
	// Clusters in shorthand, and those Written out, are for Karmada. Nodes are for a plain cluster.
	Clusters []args.Place
	Written  []engine.Object
	Nodes    []Node
	// Objects are in place too.
	Objects []*Object
	// Namespaces exist. Absent is as in engine.Request.
	Namespaces []string
	Absent     []engine.Ref
}

// Node has only the resources that are known.
type Node struct {
	args.Place
	Cordoned, NotReady bool
	// Assumed is set for one that nothing names.
	Assumed bool
}

func (n Node) object() *Object {
	tree := nodeOf(n.Place)
	if n.Cordoned {
		jsontree.Set(tree, true, "spec", "unschedulable")
	}
	if n.NotReady {
		jsontree.Set(tree, jsontree.List{jsontree.Map{"type": "Ready", "status": "False"}}, "status", "conditions")
	}
	made := newObject(tree, Shorthand)
	made.Traits = placeTraits(tree, nodeFree)
	if n.Assumed {
		made.Origin = Assumed
	}
	return made
}

// Follow takes the steps of a request that is Plain or asks to Propagate. A step that cannot be taken is the
// result's Problem, and the states before it are kept.
func (r Runner) Follow(ctx context.Context, start Start, request engine.Request) (*Evidence, error) {
	var objects []*Object
	for _, cluster := range start.Written {
		objects = append(objects, newObject(jsontree.DecodeMap(cluster.JSON), Written))
	}
	if request.Propagate != nil {
		objects = slices.Clip(r.Of(args.Values{Clusters: start.Clusters}, objects).WithFleet().Objects)
	}
	for _, node := range start.Nodes {
		objects = append(objects, node.object())
	}
	for _, name := range start.Namespaces {
		objects = append(objects, newObject(jsontree.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": jsontree.Map{"name": name}}, Assumed))
	}
	objects = append(objects, start.Objects...)
	evidence := &Evidence{}
	for _, object := range objects {
		request.Objects = append(request.Objects, object.Object)
		evidence.Inputs = append(evidence.Inputs, object.Input)
	}
	request.Absent = start.Absent
	for _, step := range request.Steps() {
		for _, object := range step.Objects() {
			objects = append(objects, &Object{Input: Input{Object: object}})
		}
	}
	var err error
	evidence.Request, evidence.Result, err = r.run(ctx, request, objects)
	if evidence.Result.Problem != nil {
		return evidence, nil
	}
	return evidence, err
}

// Knows reports whether the engine has some gates and flags.
func (r Runner) Knows(ctx context.Context, settings engine.Settings) (bool, error) {
	result, err := r.Engine.Run(ctx, engine.Request{Settings: settings})
	return result.Problem == nil, err
}
