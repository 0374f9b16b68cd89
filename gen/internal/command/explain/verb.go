package explain

import (
	"errors"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Verb runs an example for its evidence, and claims nothing. No page can use it.
var Verb = &check.Verb{
	Name:  "explain",
	Args:  slices.DeleteFunc(slices.Clone(args.Defaults), func(arg *args.Arg) bool { return arg == args.Use }),
	Reads: check.NamedFields,
	Run:   run,
}

// run asks whichever scheduler the example is about.
func run(pass *check.Pass) (result check.Result, err error) {
	written, err := pass.Assemble()
	if err != nil {
		return result, err
	}
	values := pass.Args
	hasPolicy := len(written.Where(func(ref engine.Ref) bool { return ref.IsPropagationPolicy() || ref.IsOverridePolicy() })) > 0
	switch {
	case len(values.Nodes) > 0 || !hasPolicy && len(written.Where(engine.Ref.IsNode)) > 0:
		if len(values.Replicas) > 1 {
			return result, errors.New("with nodes, replicas must be one number")
		}
		result.Evidence, err = written.WithStorageClasses().PlacePods(pass.Context, values.Replicas, false)
		return result, err
	case !hasPolicy && len(values.Clusters)+len(values.Replicas)+len(values.Steps) == 0:
		result.Evidence, err = written.Admissions(pass.Context)
		return result, err
	}
	staged, err := written.ForKarmada(pass.Context)
	if err != nil {
		return result, err
	}
	scales := slices.ContainsFunc(values.Steps, func(step args.Step) bool { return step.Change.Scale != nil })
	withPods := slices.DeleteFunc(staged.Where(engine.Ref.IsTemplate), func(o *scenario.Object) bool { return !o.HasPods() })
	if workload, err := staged.Workload(); err == nil {
		result.Subject = workload.Ref
	} else if len(withPods) == 1 && !values.Own(args.Object) {
		result.Subject = withPods[0].Ref
	} else if scales || len(values.Replicas) > 0 || values.Own(args.Object) {
		return result, err
	}
	question := engine.Propagate{Workload: result.Subject, Replicas: values.Replicas, Explain: true, Deliver: true}
	if result.Evidence, err = staged.Propagate(pass.Context, question); err == nil {
		result.Propagated = staged
	}
	return result, err
}
