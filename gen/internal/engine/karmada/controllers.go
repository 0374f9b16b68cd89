package karmada

import (
	"fmt"
	"time"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	"github.com/karmada-io/karmada/pkg/controllers/federatedresourcequota"
	"github.com/karmada-io/karmada/pkg/controllers/taint"
	"github.com/karmada-io/karmada/pkg/controllers/workloadrebalancer"
	"github.com/karmada-io/karmada/pkg/dependenciesdistributor"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// reconcile hands a task to its controller. An error means that upstream would try again.
func (w *world) reconcile(t task) error {
	defer func() {
		if cause := recover(); cause != nil {
			w.refuse(engine.Crashed, w.subject(t.key), "", "Karmada panicked on %s/%s: %v", t.key.Kind, t.key.Name, cause)
		}
	}()
	switch t.controller {
	case taintPolicyController:
		return w.call(&taint.ClusterTaintPolicyController{Client: w.store.Client(), EventRecorder: noEvents{}}, t.key)
	case quotaController:
		return w.call(&federatedresourcequota.QuotaEnforcementController{Client: w.store.Client(), EventRecorder: noEvents{}}, t.key)
	case policyDetector:
		return w.detector.reconcilePolicy(t.key)
	case templateDetector:
		return w.detector.reconcileTemplate(t)
	case rebalancerController:
		return w.rebalance(t.key)
	case bindingScheduler:
		return w.scheduler.reconcile(t.key)
	case dependenciesDistributor:
		return w.call(&dependenciesdistributor.DependenciesDistributor{
			Client: w.store.Client(), DynamicClient: w.store.Dynamic(), InformerManager: w.store.Informers(),
			RESTMapper: store.Mapper{}, ResourceInterpreter: w.interpreter, EventRecorder: noEvents{},
		}, t.key)
	case gracefulEvictionController:
		return w.assessEvictions(t.key)
	case bindingController:
		return w.makeWorks(t.key)
	case namespaceController:
		return w.syncNamespace(t.key)
	}
	panic(fmt.Sprintf("no controller %d", t.controller))
}

func (w *world) call(controller reconcile.Reconciler, key store.Key) error {
	_, err := controller.Reconcile(w.ctx, reconcile.Request{NamespacedName: key.ObjectKey})
	return err
}

// subject returns the example's object that a key stands for, or nil.
func (w *world) subject(key store.Key) *engine.Ref {
	if b, ok := asBinding(w.store.Find(key)); ok {
		key = b.templateKey()
	}
	if r := w.records[key]; r != nil {
		return &r.ref
	}
	return nil
}

func (w *world) rebalance(key store.Key) error {
	err := w.call(&workloadrebalancer.RebalancerController{Client: w.store.Client()}, key)
	// Upstream counts the time to live on the real clock.
	if rebalancer, ok := w.store.Find(key).(*appsv1alpha1.WorkloadRebalancer); ok && rebalancer.Spec.TTLSecondsAfterFinished != nil {
		w.records[key].expires = w.alarm(time.Duration(*rebalancer.Spec.TTLSecondsAfterFinished) * time.Second)
	}
	return err
}

// noEvents drops the events that controllers record.
type noEvents struct{}

func (noEvents) Event(runtime.Object, string, string, string)          {}
func (noEvents) Eventf(runtime.Object, string, string, string, ...any) {}
func (noEvents) AnnotatedEventf(runtime.Object, map[string]string, string, string, string, ...any) {
}
