package explain

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// onClusters asks Karmada, with all the manifests in place from the start.
func (q *inquiry) onClusters() (result check.Result, err error) {
	written := q.written.WithObjects(q.written.Objects)
	var dumped []engine.Dumped
	dumped, written.KnownClusters = dumpedIn(written)
	written.Args.Clusters = q.clusters(written)
	if !q.hasPolicy() {
		return q.withoutPolicy(written)
	}
	staged, err := written.ForKarmada(q.Context)
	if err != nil {
		return result, err
	}
	result.Subject, err = q.subjectOf(staged)
	if err != nil {
		return result, err
	}
	question := engine.Propagate{Workload: result.Subject, Replicas: q.Args.Replicas, Dumped: dumped, Explain: true, Deliver: true}
	result.Evidence, result.Propagated, err = propagate(q.Context, staged, question)
	cause, isOfObject := errors.AsType[scenario.ObjectError](err)
	if isOfObject && cause.Subject != nil && cause.Rule == "" {
		// It is the workload itself, or the last object, that is not supported.
		result.Evidence, err = written.Admissions(q.Context)
		if err == nil {
			result.Evidence.Omitted = []scenario.Omitted{{Object: *cause.Subject, Reason: cause.Message}}
		}
		return result, err
	}
	if err == nil && len(dumped) == 0 {
		err = q.followProse(&result)
	}
	if err == nil && result.Subject != (engine.Ref{}) {
		result.Split = splitOf(result.Evidence, result.Propagated, result.Subject)
	}
	return result, err
}

// withoutPolicy shows that Karmada leaves objects where they are. If it cannot run them, admission is all that there is to tell.
func (q *inquiry) withoutPolicy(written *scenario.Scenario) (result check.Result, err error) {
	staged := written
	if q.isAboutKarmada() || len(q.Args.Steps) > 0 || len(written.Where(func(ref engine.Ref) bool { return ref.Kind == "Namespace" })) > 0 {
		staged = written.WithFleet()
	}
	if len(q.workloads()) > 0 && !q.isAboutKarmada() && len(q.told.Notes) == 0 && runtime.GOOS != "js" {
		q.note("To see where its pods go within one cluster, paste `kubectl get nodes --show-labels`, or give --nodes")
	}
	if len(written.Where(engine.Ref.IsTemplate)) > 0 {
		subject, _ := q.subjectOf(staged) // no count can change this answer
		result.Evidence, _, err = propagate(q.Context, staged, engine.Propagate{Workload: subject, Explain: true})
		if !diag.IsInputError(err) || len(q.Args.Steps) > 0 {
			return result, err
		}
		q.note("Karmada was not run: %v", err)
	}
	result.Evidence, err = written.Admissions(q.Context)
	return result, err
}

// subjectOf returns the workload that counts and steps are for. It may be zero if the arguments need none.
func (q *inquiry) subjectOf(staged *scenario.Scenario) (engine.Ref, error) {
	workload, err := staged.Workload()
	withPods := slices.DeleteFunc(staged.Where(engine.Ref.IsTemplate), func(o *scenario.Object) bool { return !o.HasPods() })
	scales := slices.ContainsFunc(q.Args.Steps, func(step args.Step) bool { return step.Change.Scale != nil })
	switch {
	case err == nil:
		return workload.Ref, nil
	case len(withPods) == 1 && !q.Args.Own(args.Object):
		return withPods[0].Ref, nil
	case scales || len(q.Args.Replicas) > 0 || q.Args.Own(args.Object):
		return engine.Ref{}, err
	}
	return engine.Ref{}, nil
}

// followProse runs the example again with the events that a report tells of, unless they cannot be run.
func (q *inquiry) followProse(result *check.Result) error {
	if len(q.Args.Steps)+len(q.Args.Replicas) > 0 {
		return nil
	}
	question := *result.Evidence.Request.Propagate
	scaling := q.scaling(result.Propagated.Find(result.Subject))
	question.Replicas = scaling.from
	events := append(q.failures(result.Evidence, result.Subject), scaling.events...)
	if len(events) == 0 {
		return nil
	}
	var steps []args.Step
	for _, step := range stepsOf(events) {
		steps = append(steps, args.Step{Change: step, Label: describeStep(step)})
	}
	staged := result.Propagated.WithSteps(steps)
	evidence, err := staged.Propagate(q.Context, question)
	if diag.IsInputError(err) {
		return nil
	}
	if err != nil {
		return err
	}
	q.noteEvents(events)
	evidence.Omitted = result.Evidence.Omitted
	result.Evidence = evidence
	result.Propagated = staged
	return nil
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
