package example

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// standInReplicas divides evenly in most of the ratios that docs show.
const standInReplicas = 6

var replicaFields = map[string]string{
	"Deployment.apps": "replicas", "StatefulSet.apps": "replicas", "ReplicaSet.apps": "replicas",
	"ReplicationController.": "replicas", "Job.batch": "parallelism",
}

func replicaField(ref engine.Ref) (field string, counted bool) {
	field, counted = replicaFields[ref.Kind+"."+ref.Group()]
	return field, counted
}

// StandIn makes an object that one of a policy's selectors matches. Its Admission says whether that worked.
func (e *Example) StandIn(ctx context.Context, policy *Member, selector jsontree.Map) (*Member, error) {
	tree := jsontree.Map{
		"apiVersion": cmp.Or(jsontree.At[string](selector, "apiVersion"), "apps/v1"),
		"kind":       cmp.Or(jsontree.At[string](selector, "kind"), "Deployment"),
	}
	if name := jsontree.At[string](selector, "name"); name != "" {
		jsontree.Set(tree, name, "metadata", "name")
	}
	if namespace := cmp.Or(jsontree.At[string](selector, "namespace"), policy.Namespace); namespace != "" {
		jsontree.Set(tree, namespace, "metadata", "namespace")
	}
	for key, value := range labelsFor(jsontree.At[jsontree.Map](selector, "labelSelector"), 0) {
		jsontree.Set(tree, value, "metadata", "labels", key)
	}
	complete(tree, nil)
	standIn := newMember(tree, Assumed)
	standIn.standsIn = true
	if field, ok := replicaField(standIn.Ref); ok {
		jsontree.Set(tree, standInReplicas, "spec", field)
		standIn = standIn.With(tree)
	}
	err := e.lab.admit(ctx, standIn, false)
	if _, custom := e.lab.CRD(standIn.Ref); err == nil && custom && standIn.Admission.Refused() {
		standIn.Admission = engine.Admission{Unchecked: "a stand-in"}
	}
	if standIn.Admission.Unchecked != "" {
		// Most custom workloads are shaped like a Deployment, and their interpreters count on it.
		jsontree.Set(tree, standInReplicas, "spec", "replicas")
		completePods(tree, standIn.Kind, podTemplates["Deployment.apps"])
		standIn = standIn.With(tree)
	}
	return standIn, err
}

// MaxStandIns bounds the selectors of one policy that are tried.
const MaxStandIns = 8

// Alone returns the example with one policy, and stand-ins for its selectors in place of the workloads.
// The stand-in for its first selector that has one comes first.
func (e *Example) Alone(ctx context.Context, policy *Member) (*Example, error) {
	members := slices.DeleteFunc(slices.Clone(e.Members), func(m *Member) bool {
		return m.IsTemplate() || m.IsOverridePolicy() || m.IsPropagationPolicy()
	})
	members = append(members, policy)
	var refused error = Lacks("%s selects nothing", policy.Ref)
	count := len(members)
	for i, selector := range policy.Selectors()[:min(len(policy.Selectors()), MaxStandIns)] {
		standIn, err := e.StandIn(ctx, policy, selector)
		switch {
		case err != nil:
			return nil, err
		case !standIn.Admission.Refused():
			members = append(members, standIn)
		case i == 0:
			refused = Lacks("a stand-in for %s is refused: %s", standIn.Ref, FirstRefusal(standIn.Admission.Faults))
		}
	}
	if len(members) == count {
		return nil, refused
	}
	return e.lab.Of(e.Arguments, members).WithAwaitedOverrides().WithFleet(), nil
}

// StandIns returns the assumed objects that are there to be propagated.
func (e *Example) StandIns() []*Member {
	return slices.DeleteFunc(slices.Clone(e.Members), func(m *Member) bool { return !m.standsIn })
}

// WithStandInsAt returns the example with another count in its assumed workloads.
func (e *Example) WithStandInsAt(count int32) *Example {
	members := slices.Clone(e.Members)
	for i, m := range members {
		if m.standsIn {
			members[i] = m.withCount(count)
		}
	}
	return e.WithMembers(members)
}

// withWorkload adds a stand-in if the example has no workload, or lacks the one that `object` names.
func (e *Example) withWorkload(ctx context.Context) (*Example, error) {
	object := e.Arguments.Object
	policies := append(e.Where(engine.Ref.IsPropagationPolicy), e.Where(engine.Ref.IsOverridePolicy)...)
	if len(policies) == 0 || len(e.Where(engine.Ref.IsTemplate)) > 0 || len(e.Where(func(ref engine.Ref) bool { return object.Names(ref) && !ref.IsPropagationPolicy() })) > 0 {
		return e, nil
	}
	policy, selectors := policies[0], append(policies[0].Selectors(), jsontree.Map{})
	selector := selectors[0]
	for _, candidate := range selectors {
		if name := jsontree.At[string](candidate, "name"); object.Names(engine.Ref{Kind: jsontree.At[string](candidate, "kind"), Name: cmp.Or(name, object.Name)}) {
			selector = jsontree.Clone(candidate)
			selector["name"] = object.Name
			break
		}
	}
	standIn, err := e.StandIn(ctx, policy, selector)
	switch {
	case err != nil:
		return nil, err
	case e.Member(standIn.Ref) != nil:
		return e, nil
	case standIn.Admission.Refused():
		return nil, Lacks("the example has no workload, and a stand-in for %s is refused: %s", standIn.Ref, FirstRefusal(standIn.Admission.Faults))
	}
	return e.WithMembers(append(slices.Clone(e.Members), standIn)), nil
}

// withPolicy lets an example that is about overrides alone send its workloads everywhere.
func (e *Example) withPolicy() *Example {
	if len(e.Where(engine.Ref.IsPropagationPolicy)) > 0 || len(e.Where(engine.Ref.IsOverridePolicy)) == 0 {
		return e
	}
	var selectors jsontree.List
	for _, m := range e.Where(engine.Ref.IsTemplate) {
		selectors = append(selectors, jsontree.Map{"apiVersion": m.APIVersion, "kind": m.Kind, "name": m.Name})
	}
	return e.WithMembers(append(slices.Clone(e.Members), newMember(jsontree.Map{
		"apiVersion": policyAPI, "kind": "ClusterPropagationPolicy", "metadata": jsontree.Map{"name": "everywhere"},
		"spec": jsontree.Map{"resourceSelectors": selectors, "placement": jsontree.Map{}},
	}, Assumed)))
}

const policyAPI = "policy.karmada.io/v1alpha1"

// WithAwaitedOverrides assumes the override policies that dependentOverrides waits for. They change nothing.
func (e *Example) WithAwaitedOverrides() *Example {
	members := slices.Clone(e.Members)
	for _, policy := range e.Where(engine.Ref.IsPropagationPolicy) {
		for _, name := range jsontree.Strings(policy.Tree, "spec", "dependentOverrides") {
			awaited := newMember(jsontree.Map{
				"apiVersion": policyAPI, "kind": strings.Replace(policy.Kind, "Propagation", "Override", 1),
				"metadata": jsontree.Map{"name": name, "namespace": policy.Namespace}, "spec": jsontree.Map{},
			}, Assumed)
			if !slices.ContainsFunc(members, func(m *Member) bool { return m.Same(awaited.Ref) }) {
				members = append(members, awaited)
			}
		}
	}
	return e.WithMembers(members)
}

// labelsFor returns labels that a label selector is meant to match. Where it allows several values, variant picks one.
func labelsFor(selector jsontree.Map, variant int) jsontree.Map {
	labels := jsontree.Clone(jsontree.At[jsontree.Map](selector, "matchLabels"))
	for _, expression := range jsontree.Maps(selector, "matchExpressions") {
		key, values := jsontree.At[string](expression, "key"), jsontree.Strings(expression, "values")
		switch operator := expression["operator"]; {
		case operator == "In" && len(values) > 0:
			jsontree.Fill(labels, values[variant%len(values)], key)
		case operator == "Exists":
			jsontree.Fill(labels, "true", key)
		}
	}
	return labels
}
