package kubectl

import (
	"fmt"
	"slices"
	"strings"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util/lifted"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// taint follows updateTaints and reorganizeTaints in `karmadactl taint`.
func (r *run) taint(t target) error {
	old, err := taintsOf(t)
	if err != nil {
		return err
	}
	add, remove, err := lifted.ParseTaints(r.Changes)
	if err != nil {
		return failure(err.Error())
	}
	var replaced []string
	taints := slices.Clone(add)
	for _, taint := range old {
		if slices.ContainsFunc(add, func(added corev1.Taint) bool { return added.MatchTaint(&taint) }) {
			replaced = append(replaced, taint.Key)
		} else {
			taints = append(taints, taint)
		}
	}
	if len(replaced) > 0 && !r.Overwrite {
		return failf("cluster %s already has %s taint(s) with same effect(s) and --overwrite is false", t.object.GetName(), strings.Join(replaced, ","))
	}
	added := len(taints) != len(old)
	for _, doomed := range remove {
		matches := func(taint corev1.Taint) bool {
			return taint.Key == doomed.Key && (doomed.Effect == "" || taint.Effect == doomed.Effect)
		}
		if slices.ContainsFunc(add, matches) {
			return failf("can not both modify and remove the following taint(s) in the same command")
		}
		if !slices.ContainsFunc(taints, matches) {
			return failf("taint %q not found", doomed.ToString())
		}
		taints = slices.DeleteFunc(taints, matches)
	}
	if err := r.setTaints(t, taints); err != nil {
		return err
	}
	operation := "untainted"
	if r.Overwrite || added && len(remove) > 0 {
		operation = "modified"
	} else if added {
		operation = "tainted"
	}
	r.say("cluster/" + t.object.GetName() + " " + operation)
	return nil
}

// cordon follows RunCordonOrUncordon.
func (r *run) cordon(t target) error {
	taints, err := taintsOf(t)
	if err != nil {
		return err
	}
	unschedulable := corev1.Taint{Key: clusterv1alpha1.TaintClusterUnscheduler, Effect: corev1.TaintEffectNoSchedule}
	at := slices.IndexFunc(taints, func(taint corev1.Taint) bool { return taint.MatchTaint(&unschedulable) })
	switch {
	case (at >= 0) == (r.Verb == engine.VerbCordon):
		r.say(fmt.Sprintf("%s cluster already %sed", t.object.GetName(), r.Verb))
		return nil
	case at < 0:
		taints = append(taints, unschedulable)
	default:
		taints = slices.Delete(taints, at, at+1)
	}
	if err := r.setTaints(t, taints); err != nil {
		return err
	}
	r.say(fmt.Sprintf("%s cluster %sed", t.object.GetName(), r.Verb))
	return nil
}

func taintsOf(t target) ([]corev1.Taint, error) {
	if !t.resource.is(clusterKind) {
		return nil, fmt.Errorf("only clusters can be tainted, and not %s", t.resource.Plural)
	}
	var spec clusterv1alpha1.ClusterSpec
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(jsontree.At[jsontree.Map](t.object.Object, "spec"), &spec)
	return spec.Taints, err
}

func (r *run) setTaints(t target, taints []corev1.Taint) error {
	if jsontree.Set(t.object.Object, taints, "spec", "taints"); len(taints) == 0 {
		jsontree.Delete(t.object.Object, "spec", "taints")
	}
	_, err := r.update(encode(t.object))
	return err
}
