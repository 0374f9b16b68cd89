package explain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// Verb runs an example for its evidence, and claims nothing. No page can use it. Playground is the same
// for a form, where arguments are written as in a directive.
var (
	Verb = newVerb(func(help string) string {
		if object, found := strings.CutPrefix(help, scenario.ChoiceHelp); found {
			return "choose one with --object " + strings.TrimSuffix(object, "`")
		}
		return strings.Replace(help, "`object`", "--object", 1)
	})
	Playground = newVerb(func(help string) string {
		if strings.HasPrefix(help, scenario.ChoiceHelp) {
			return help + " under Steps and settings"
		}
		return help
	})
)

func newVerb(reword func(help string) string) *check.Verb {
	return &check.Verb{
		Verb: plan.Verb{
			Name:  "explain",
			Args:  slices.DeleteFunc(slices.Clone(args.Defaults), func(arg *args.Arg) bool { return arg == args.Use }),
			Reads: check.NamedFields,
		},
		Run: func(pass *check.VerbPass) (check.Result, error) {
			result, err := run(pass)
			// The scenario's hints are about directives.
			if input, ok := errors.AsType[*diag.InputError](err); ok {
				if input.Help = reword(input.Help); input.Help == scenario.ScopeHelp {
					input.Help = "add its manifest to the input"
				}
			}
			return result, err
		},
	}
}

// run asks whichever scheduler the example is about.
func run(pass *check.VerbPass) (result check.Result, err error) {
	written, err := pass.Assemble()
	if err != nil {
		return result, err
	}
	defer func() { noteSources(result.Evidence, written) }()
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
	var dumped []engine.Dumped
	dumped, written.KnownClusters = dumpedIn(written)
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
	question := engine.Propagate{Workload: result.Subject, Replicas: values.Replicas, Dumped: dumped, Explain: true, Deliver: true}
	if result.Evidence, result.Propagated, err = propagate(pass.Context, staged, question); err == nil && result.Subject != (engine.Ref{}) {
		result.Split = splitOf(result.Evidence, result.Propagated, result.Subject)
	}
	return result, err
}

func splitOf(evidence *scenario.Evidence, staged *scenario.Scenario, workload engine.Ref) *check.Split {
	question := evidence.Request.Propagate
	split := check.SplitFrom(evidence, staged, workload, question.Replicas)
	// The one step that the author did not write is the rescheduling of a dump.
	for i := 0; len(question.Steps) > len(evidence.Steps) && i < len(split.Rows); i += 2 {
		split.Rows[i].Label, split.Rows[i+1].Label = "start", "if rescheduled"
	}
	return split
}

// propagate leaves out the objects that are not supported, so that the others get their answer. Where
// workloads stay as a dump has them, it goes on to show what rescheduling would do.
func propagate(ctx context.Context, staged *scenario.Scenario, question engine.Propagate) (*scenario.Evidence, *scenario.Scenario, error) {
	var omitted []scenario.Omitted
	evidence, err := staged.Propagate(ctx, question)
	for err != nil {
		cause, _ := errors.AsType[scenario.ObjectError](err)
		if cause.Subject == nil || cause.Subject.Same(question.Workload) {
			return nil, nil, err
		}
		rest := slices.DeleteFunc(slices.Clone(staged.Objects), func(o *scenario.Object) bool { return o == staged.Find(*cause.Subject) })
		if len(rest) == len(staged.Objects) || !slices.ContainsFunc(rest, func(o *scenario.Object) bool { return o.IsTemplate() }) {
			return nil, nil, err
		}
		staged, omitted = staged.WithObjects(rest), append(omitted, scenario.Omitted{Object: *cause.Subject, Reason: cause.Message})
		evidence, err = staged.Propagate(ctx, question)
	}
	if step, needed := rebalancing(evidence); needed && len(staged.Args.Steps) == 0 {
		question.Steps = []engine.Step{step}
		if rebalanced, err := staged.Propagate(ctx, question); err == nil {
			evidence = rebalanced
		} else if !diag.IsInputError(err) {
			return nil, nil, err
		}
	}
	evidence.Omitted = omitted
	return evidence, staged, nil
}

// noteSources says of each input where it was found, and what was made of a dump.
func noteSources(evidence *scenario.Evidence, written *scenario.Scenario) {
	if evidence == nil {
		return
	}
	sources := map[engine.Ref]*scenario.Source{}
	for _, o := range written.Objects {
		sources[o.Ref] = o.Source
	}
	for i, input := range evidence.Inputs {
		traits, source := slices.Clone(input.Traits), sources[input.Ref]
		switch {
		case evidence.Request.Propagate == nil:
		case isBinding(input.Ref):
			traits = append(traits, "its clusters are the start")
		case input.IsKarmada() && input.Kind == "Work":
			traits = append(traits, "not used, since Karmada makes its Works anew")
		case slices.ContainsFunc(evidence.Request.Propagate.Dumped, func(d engine.Dumped) bool { return d.UID != "" && d.Object.Same(input.Ref) }):
			traits = append(traits, "its UID breaks ties")
		}
		if source != nil && source.Found != "" && source.IsPiece() {
			traits = append(traits, "made of the piece at "+source.Found+", taken for "+cmp.Or(source.PiecePath().String(), "its top"))
		} else if source != nil && source.Found != "" {
			traits = append(traits, "found at "+source.Found)
		}
		evidence.Inputs[i].Traits = traits
	}
}
