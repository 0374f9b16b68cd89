package nodes

import (
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// withReplicas admits a workload as if its author had written another count. A Job's count is its parallelism.
func withReplicas(server *admission.Server, written, stored engine.Object, replicas int32) (engine.Object, error) {
	ref, field := &stored.Ref, "replicas"
	switch {
	case replicas < 0:
		return stored, problemf(engine.BadRequest, ref, "", "a replica count cannot be negative")
	case ref.Kind == "Pod" && replicas == 1:
		return stored, nil
	case ref.Kind == "Pod" || ref.Kind == "DaemonSet":
		return stored, problemf(engine.BadRequest, ref, "", "%s has no replica count to replace", ref)
	case ref.Kind == "Job":
		field = "parallelism"
	}
	tree := jsontree.DecodeMap(written.JSON)
	jsontree.Set(tree, replicas, "spec", field)
	admitted := server.Create(engine.Object{Ref: written.Ref, JSON: jsontree.Encode(tree)})
	if admitted.Unsupported != "" {
		return stored, unsupportedf(ref, "", "%s", admitted.Unsupported)
	}
	if admitted.Rejected() {
		return stored, problemf(engine.BadRequest, ref, "", "%s is rejected with %d replicas: %s", ref, replicas, rejectionOf(admitted))
	}
	return admitted.Stored, nil
}

// replicas follows reconcileAutoscaler, which holds a count to an autoscaler's bounds before it reads any metric.
func (c *controllers) replicas(workload *engine.Ref, written *int32) (int, error) {
	count, autoscalers := int(ptr.Deref(written, 1)), 0
	for i, object := range c.cluster.stored {
		if object.Group() != "autoscaling" || object.Kind != "HorizontalPodAutoscaler" || count == 0 {
			continue
		}
		spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(object.JSON), "spec")
		if !workload.Same(refAt(spec["scaleTargetRef"], object.Namespace)) {
			continue
		}
		least, _ := jsontree.Int(spec, "minReplicas")
		most, _ := jsontree.Int(spec, "maxReplicas")
		switch autoscaler := &c.cluster.stored[i].Ref; {
		case autoscalers > 0:
			return 0, unsupportedf(autoscaler, "spec.scaleTargetRef", "%s has more than one autoscaler, and they would compete", workload)
		case count > most:
			return 0, unsupportedf(autoscaler, "spec.maxReplicas",
				"%s would scale %s down, and which pods it deletes depends on when they became ready", autoscaler, workload)
		}
		count, autoscalers = max(count, least), autoscalers+1
	}
	return count, nil
}

// refAt reads a scale target or an owner reference.
func refAt(reference jsontree.Value, namespace string) engine.Ref {
	return engine.Ref{
		APIVersion: jsontree.At[string](reference, "apiVersion"), Kind: jsontree.At[string](reference, "kind"),
		Namespace: namespace, Name: jsontree.At[string](reference, "name"),
	}
}
