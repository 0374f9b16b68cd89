package karmada

import (
	"errors"
	"fmt"
	"strings"

	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/helper"
	"github.com/karmada-io/karmada/pkg/util/names"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// This file stands in for the worker of the work status controller, which is unexported.

var errMemberDown = errors.New("the member does not answer")

// syncWorkStatus follows its namesake. It undoes a change to a Work's object on the member, and reports its status.
func (sim *simulation) syncWorkStatus(key store.Key) error {
	work, exists := sim.store.Find(key).(*workv1alpha1.Work)
	cluster := strings.TrimPrefix(key.Namespace, names.ExecutionSpacePrefix)
	m := sim.members[cluster]
	if !exists || m == nil || work.DeletionTimestamp != nil || !helper.IsResourceApplied(&work.Status) {
		return nil
	}
	if m.Down() {
		return errMemberDown
	}
	desired, err := manifestOf(work)
	if err != nil {
		return err
	}
	dispatching := !util.IsWorkSuspendDispatching(work)
	observed, err := m.Get(desired.GroupVersionKind(), desired.GetNamespace(), desired.GetName())
	switch {
	case apierrors.IsNotFound(err) && dispatching:
		return sim.objectWatcher.Create(sim.ctx, cluster, desired)
	case err != nil:
		return client.IgnoreNotFound(err)
	case dispatching && sim.objectWatcher.NeedsUpdate(cluster, desired, observed):
		if _, err := sim.objectWatcher.Update(sim.ctx, cluster, desired, observed); err != nil {
			return err
		}
	}
	return sim.reflectStatus(work.DeepCopy(), cluster, observed)
}

// manifestOf returns a Work's object. Karmada's controllers put one in each.
func manifestOf(work *workv1alpha1.Work) (*unstructured.Unstructured, error) {
	if count := len(work.Spec.Workload.Manifests); count != 1 {
		return nil, fmt.Errorf("the Work has %d manifests", count)
	}
	manifest := &unstructured.Unstructured{}
	return manifest, manifest.UnmarshalJSON(work.Spec.Workload.Manifests[0].Raw)
}

// reflectStatus follows its namesake and buildStatusIdentifier.
func (sim *simulation) reflectStatus(work *workv1alpha1.Work, cluster string, observed *unstructured.Unstructured) (err error) {
	kind := observed.GroupVersionKind()
	status := workv1alpha1.ManifestStatus{Health: sim.interpretHealth(cluster, observed), Identifier: workv1alpha1.ResourceIdentifier{
		Group: kind.Group, Version: kind.Version, Kind: kind.Kind, Namespace: observed.GetNamespace(), Name: observed.GetName(),
	}}
	if member.ReportsStatus(kind.GroupKind()) {
		if status.Status, err = sim.interpreter.ReflectStatus(observed); err != nil {
			return err
		}
	}
	work.Status.ManifestStatuses = []workv1alpha1.ManifestStatus{status}
	sim.store.Put(work)
	return nil
}

// interpretHealth follows its namesake. No controller writes the status of a third party's kind,
// so such an object is healthy unless a step has made it fail.
func (sim *simulation) interpretHealth(cluster string, observed *unstructured.Unstructured) workv1alpha1.ResourceHealth {
	kind := observed.GroupVersionKind()
	if !sim.interpreter.HookEnabled(kind, configv1alpha1.InterpreterOperationInterpretHealth) {
		return workv1alpha1.ResourceHealthy
	}
	healthy := !sim.failing[failure{store.KeyOf(observed), cluster}]
	if member.ReportsStatus(kind.GroupKind()) {
		var err error
		if healthy, err = sim.interpreter.InterpretHealth(observed); err != nil {
			return workv1alpha1.ResourceUnknown
		}
	}
	if healthy {
		return workv1alpha1.ResourceHealthy
	}
	return workv1alpha1.ResourceUnhealthy
}
