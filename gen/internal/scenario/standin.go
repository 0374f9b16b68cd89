package scenario

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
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
func (s *Scenario) StandIn(ctx context.Context, policy *Object, selector jsontree.Map) (*Object, error) {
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
	standIn := newObject(tree, Assumed)
	standIn.standsIn = true
	if field, ok := replicaField(standIn.Ref); ok {
		jsontree.Set(tree, standInReplicas, "spec", field)
		standIn = standIn.With(tree)
	}
	err := s.runner.admit(ctx, standIn, false)
	if _, custom := s.runner.CRD(standIn.Ref); err == nil && custom && standIn.Admission.Rejected() {
		standIn.Admission = engine.Admission{Unchecked: reason.MissingInput.With("a stand-in")}
	}
	if !standIn.Admission.Unchecked.IsZero() {
		// Most custom workloads are shaped like a Deployment, and their interpreters count on it.
		jsontree.Set(tree, standInReplicas, "spec", "replicas")
		completePods(tree, standIn.Kind, podTemplates["Deployment.apps"])
		standIn = standIn.With(tree)
	}
	return standIn, err
}

// MaxStandIns bounds the selectors of one policy that are tried.
const MaxStandIns = 8

// Standalone returns the scenario with one policy, and stand-ins for its selectors in place of the workloads.
// The stand-in for its first selector that has one comes first.
func (s *Scenario) Standalone(ctx context.Context, policy *Object) (*Scenario, error) {
	var standIns []*Object
	var rejected error = diag.Invalidf("%s selects nothing", policy.Ref)
	for i, selector := range policy.Selectors()[:min(len(policy.Selectors()), MaxStandIns)] {
		standIn, err := s.StandIn(ctx, policy, selector)
		switch {
		case err != nil:
			return nil, err
		case !standIn.Admission.Rejected():
			standIns = append(standIns, standIn)
		case i == 0:
			rejected = diag.Invalidf("a stand-in for %s is rejected: %s", standIn.Ref, FirstRejection(standIn.Admission.Faults))
		}
	}
	if len(standIns) == 0 {
		return nil, rejected
	}
	return s.Around([]*Object{policy}, standIns...), nil
}

// StandIns returns the assumed objects that are there to be propagated.
func (s *Scenario) StandIns() []*Object {
	return slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool { return !o.standsIn })
}

// withWorkload adds a stand-in if the example has no workload, or lacks the one that `object` names.
func (s *Scenario) withWorkload(ctx context.Context) (*Scenario, error) {
	named := s.Args.Object
	policies := append(s.Where(engine.Ref.IsPropagationPolicy), s.Where(engine.Ref.IsOverridePolicy)...)
	if len(policies) == 0 || len(s.Where(engine.Ref.IsTemplate)) > 0 || len(s.Where(func(ref engine.Ref) bool { return named.Names(ref) && !ref.IsPropagationPolicy() })) > 0 {
		return s, nil
	}
	policy, selectors := policies[0], append(policies[0].Selectors(), jsontree.Map{})
	selector := selectors[0]
	for _, candidate := range selectors {
		if name := jsontree.At[string](candidate, "name"); named.Names(engine.Ref{Kind: jsontree.At[string](candidate, "kind"), Name: cmp.Or(name, named.Name)}) {
			selector = jsontree.Clone(candidate)
			selector["name"] = named.Name
			break
		}
	}
	standIn, err := s.StandIn(ctx, policy, selector)
	switch {
	case err != nil:
		return nil, err
	case s.Find(standIn.Ref) != nil:
		return s, nil
	case standIn.Admission.Rejected():
		return nil, diag.Invalidf("the example has no workload, and a stand-in for %s is rejected: %s", standIn.Ref, FirstRejection(standIn.Admission.Faults))
	}
	return s.WithObjects(append(slices.Clone(s.Objects), standIn)), nil
}

// withPolicy lets an example that is about overrides alone send its workloads everywhere.
func (s *Scenario) withPolicy() *Scenario {
	if len(s.Where(engine.Ref.IsPropagationPolicy)) > 0 || len(s.Where(engine.Ref.IsOverridePolicy)) == 0 || len(s.Where(engine.Ref.IsTemplate)) == 0 {
		return s
	}
	var selectors jsontree.List
	for _, o := range s.Where(engine.Ref.IsTemplate) {
		selectors = append(selectors, jsontree.Map{"apiVersion": o.APIVersion, "kind": o.Kind, "name": o.Name})
	}
	return s.WithObjects(append(slices.Clone(s.Objects), newObject(jsontree.Map{
		"apiVersion": policyAPI, "kind": "ClusterPropagationPolicy", "metadata": jsontree.Map{"name": "everywhere"},
		"spec": jsontree.Map{"resourceSelectors": selectors, "placement": jsontree.Map{}},
	}, Assumed)))
}

// WithStorageClasses assumes a class that binds on first use, on any node, for each that a StatefulSet's claim
// templates need. An example that shows any class or volume is left as it is.
func (s *Scenario) WithStorageClasses() *Scenario {
	if len(s.Where(func(ref engine.Ref) bool { return ref.Kind == "StorageClass" || ref.Kind == "PersistentVolume" })) > 0 {
		return s
	}
	var classes []*Object
	for _, set := range s.Where(func(ref engine.Ref) bool { return ref.IsWorkload() && ref.Kind == "StatefulSet" }) {
		for _, claim := range jsontree.Maps(set.Tree, "spec", "volumeClaimTemplates") {
			metadata := jsontree.Map{"name": jsontree.At[string](claim, "spec", "storageClassName")}
			if metadata["name"] == "" {
				metadata = jsontree.Map{"name": "assumed-default", "annotations": jsontree.Map{"storageclass.kubernetes.io/is-default-class": "true"}}
			}
			classes = append(classes, newObject(jsontree.Map{
				"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": metadata,
				"provisioner": "example.com/disk", "volumeBindingMode": "WaitForFirstConsumer",
			}, Assumed))
		}
	}
	return s.WithObjects(append(lastOfEach(classes), s.Objects...))
}

const policyAPI = "policy.karmada.io/v1alpha1"

// WithAwaitedOverrides assumes the override policies that dependentOverrides waits for. They change nothing.
func (s *Scenario) WithAwaitedOverrides() *Scenario {
	objects := slices.Clone(s.Objects)
	for _, policy := range s.Where(engine.Ref.IsPropagationPolicy) {
		for _, name := range jsontree.Strings(policy.Tree, "spec", "dependentOverrides") {
			awaited := newObject(jsontree.Map{
				"apiVersion": policyAPI, "kind": strings.Replace(policy.Kind, "Propagation", "Override", 1),
				"metadata": jsontree.Map{"name": name, "namespace": policy.Namespace}, "spec": jsontree.Map{},
			}, Assumed)
			if !slices.ContainsFunc(objects, func(o *Object) bool { return o.Same(awaited.Ref) }) {
				objects = append(objects, awaited)
			}
		}
	}
	return s.WithObjects(objects)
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
