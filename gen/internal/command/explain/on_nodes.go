package explain

import (
	"errors"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// maxPlaced bounds the workloads whose pods are placed, each of which takes a search of its own.
const maxPlaced = 8

// onNodes asks kube-scheduler.
func (q *inquiry) onNodes() (result check.Result, err error) {
	if len(q.Args.Replicas) > 1 {
		return result, errors.New("with nodes, replicas must be one number")
	}
	notes := q.told.Notes
	staged := q.written.WithNodes(q.nodes(q.workloads())).WithStorageClasses()
	result.Evidence, err = q.placeEach(staged)
	input, isUnanswered := errors.AsType[*diag.InputError](err)
	if !isUnanswered || q.hasNodes() {
		return result, err
	}
	// Nobody has asked about these nodes, and Karmada's answer is still to be had.
	q.told.Notes = notes
	q.note("Its pods are not placed on nodes: %s", input.Message)
	return q.onClusters()
}

// nodes returns those that the argument and the manifests do not give: the ones that a report shows, or else assumed ones.
func (q *inquiry) nodes(workloads []*scenario.Object) []scenario.Node {
	switch {
	case len(q.Args.Nodes)+len(q.written.Where(engine.Ref.IsNode)) > 0:
		return nil
	case len(q.shown.nodes) == 0:
		q.note("The input has no nodes, so they are assumed from the pods' selectors and affinities; paste `kubectl get nodes --show-labels`, or give --nodes")
		return scenario.AssumeNodes(workloads)
	}
	nodes, assumed := scenario.CompleteNodes(q.shown.nodes, workloads, q.shown.knowsLabel)
	q.note("The nodes are those that the report shows, each taken to be empty and to have room for the pods")
	if len(assumed) > 0 {
		q.note("It does not show which of them have %s, so that is assumed from what the pods ask for; see Inputs", strings.Join(assumed, ", "))
	}
	return nodes
}

// placeEach answers for every workload that is still to be scheduled, unless the arguments are meant for one.
func (q *inquiry) placeEach(staged *scenario.Scenario) (*scenario.Evidence, error) {
	waiting := slices.DeleteFunc(q.workloads(), func(o *scenario.Object) bool { return o.Kind == "Pod" && o.PodSpec()["nodeName"] != nil })
	if len(waiting) == 0 {
		waiting = q.workloads()
	}
	if len(waiting) == 0 || q.Args.Object != (args.Name{}) || len(waiting) > 1 && len(q.Args.Replicas) > 0 {
		return staged.PlacePods(q.Context, q.Args.Replicas, false)
	}
	var first *scenario.Evidence
	var omitted []scenario.Omitted
	var firstError error
	for i, workload := range waiting {
		if i >= maxPlaced {
			omitted = append(omitted, scenario.Omitted{Object: workload.Ref, Reason: "there are too many workloads; choose this one with --object"})
			continue
		}
		staged.Args.Object = args.Name{Kind: workload.Kind, Namespace: workload.Namespace, Name: workload.Name}
		evidence, err := staged.PlacePods(q.Context, q.Args.Replicas, false)
		switch {
		case diag.IsInputError(err):
			omitted = append(omitted, scenario.Omitted{Object: workload.Ref, Reason: err.Error()})
			if firstError == nil {
				firstError = err
			}
		case err != nil:
			return nil, err
		case first == nil:
			first = evidence
		default:
			q.told.OtherPods = append(q.told.OtherPods, Pods{Workload: workload.Ref, PodPlacement: *evidence.Result.Pods})
		}
	}
	if first == nil {
		// A workload that cannot be placed on the input's own nodes is listed, as it is beside others.
		_, isOfObject := errors.AsType[scenario.ObjectError](firstError)
		if !isOfObject || len(q.Args.Nodes) > 0 || !q.hasNodes() {
			return nil, firstError
		}
		var err error
		first, err = q.written.Admissions(q.Context)
		if err != nil {
			return nil, err
		}
	}
	first.Omitted = omitted
	return first, nil
}
