package karmada

import (
	"fmt"
	"time"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	"github.com/karmada-io/karmada/pkg/controllers/federatedresourcequota"
	"github.com/karmada-io/karmada/pkg/controllers/taint"
	"github.com/karmada-io/karmada/pkg/controllers/workloadrebalancer"
	"github.com/karmada-io/karmada/pkg/dependenciesdistributor"
	events "k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// reconcile hands a task to its controller. An error means that upstream would try again.
func (sim *simulation) reconcile(t task) error {
	defer func() {
		if cause := recover(); cause != nil {
			sim.abort(engine.Crashed, sim.subject(t.key), "", "Karmada panicked on %s/%s: %v", t.key.Kind, t.key.Name, cause)
		}
	}()
	switch t.controller {
	case taintPolicyController:
		return sim.call(&taint.ClusterTaintPolicyController{Client: sim.store.Client(), EventRecorder: noEvents}, t.key)
	case quotaController:
		return sim.call(&federatedresourcequota.QuotaEnforcementController{Client: sim.store.Client(), EventRecorder: noEvents}, t.key)
	case policyDetector:
		return sim.detector.reconcilePolicy(t.key)
	case templateDetector:
		return sim.detector.reconcileTemplate(t)
	case rebalancerController:
		return sim.rebalance(t.key)
	case bindingScheduler:
		return sim.scheduler.reconcile(t.key)
	case dependenciesDistributor:
		return sim.call(&dependenciesdistributor.DependenciesDistributor{
			Client: sim.store.Client(), DynamicClient: sim.store.Dynamic(), InformerManager: sim.store.Informers(),
			RESTMapper: store.Mapper{}, ResourceInterpreter: sim.interpreter, EventRecorder: noEvents,
		}, t.key)
	case gracefulEvictionController:
		return sim.assessEvictions(t.key)
	case bindingController:
		return sim.makeWorks(t.key)
	case namespaceController:
		return sim.syncNamespace(t.key)
	}
	panic(fmt.Sprintf("no controller %d", t.controller))
}

func (sim *simulation) call(controller reconcile.Reconciler, key store.Key) error {
	_, err := controller.Reconcile(sim.ctx, reconcile.Request{NamespacedName: key.ObjectKey})
	return err
}

// subject returns the example's object that a key stands for, or nil.
func (sim *simulation) subject(key store.Key) *engine.Ref {
	if b, ok := asBinding(sim.store.Find(key)); ok {
		key = b.templateKey()
	}
	if r := sim.records[key]; r != nil {
		return &r.ref
	}
	return nil
}

func (sim *simulation) rebalance(key store.Key) error {
	err := sim.call(&workloadrebalancer.RebalancerController{Client: sim.store.Client()}, key)
	// Upstream counts the time to live on the real clock.
	if rebalancer, ok := sim.store.Find(key).(*appsv1alpha1.WorkloadRebalancer); ok && rebalancer.Spec.TTLSecondsAfterFinished != nil {
		sim.records[key].expires = sim.setTimer(time.Duration(*rebalancer.Spec.TTLSecondsAfterFinished) * time.Second)
	}
	return err
}

// noEvents drops the events that controllers record.
var noEvents = &events.FakeRecorder{}
