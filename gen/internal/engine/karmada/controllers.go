package karmada

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	"github.com/karmada-io/karmada/pkg/controllers/federatedresourcequota"
	"github.com/karmada-io/karmada/pkg/controllers/remediation"
	taintcontroller "github.com/karmada-io/karmada/pkg/controllers/taint"
	"github.com/karmada-io/karmada/pkg/controllers/workloadrebalancer"
	"github.com/karmada-io/karmada/pkg/dependenciesdistributor"
	events "k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// reconcile hands a task to its controller. An error means that upstream would try again.
func (sim *simulation) reconcile(t task) error {
	defer func() {
		if cause := recover(); cause != nil {
			sim.checkPanic(cause)
			sim.abort(engine.Crashed, sim.subject(t.key), "", "Karmada panicked on %s/%s: %v", t.key.Kind, t.key.Name, cause)
		}
	}()
	switch t.controller {
	case clusterController:
		return sim.poll(newClusterController(sim.store), t.key, errClusterInUse)
	case remedyController:
		return sim.call(&remediation.RemedyController{Client: sim.store.Client()}, t.key)
	case taintPolicyController:
		return sim.call(&taintcontroller.ClusterTaintPolicyController{Client: sim.store.Client(), EventRecorder: noEvents}, t.key)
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
		return sim.assessEvictions(t)
	case bindingController:
		return sim.makeWorks(t.key)
	case namespaceController:
		return sim.syncNamespace(t.key)
	case quotaSyncController:
		return sim.call(&federatedresourcequota.SyncController{Client: sim.store.Client(), EventRecorder: noEvents}, t.key)
	case executionController:
		return sim.execute(t.key)
	case workStatusController:
		return sim.syncWorkStatus(t.key)
	case bindingStatusController:
		return sim.aggregateStatus(t.key)
	case applicationFailoverController:
		return sim.failOver(t)
	case autoscalerController:
		return sim.autoscale(t.key)
	case cronController:
		sim.scheduleRules(t.key)
	case cronRule:
		sim.runRule(t)
	case assumptionExpiry:
		sim.scheduler.forget(t.key)
	case rebalancerExpiry:
		sim.store.Remove(t.key)
	case taintManager:
		// It looks at every binding once the others are idle.
	default:
		panic(fmt.Sprintf("no controller %d", t.controller))
	}
	return nil
}

func (sim *simulation) call(controller reconcile.Reconciler, key store.Key) error {
	_, err := controller.Reconcile(sim.ctx, reconcile.Request{NamespacedName: key.ObjectKey})
	return err
}

var (
	errClusterInUse = errors.New("the cluster still has Works or bindings")
	errAwaitsPurge  = errors.New("purgeMode Directly holds the Work back until the evicted copy is gone")
)

// poll is call for a controller that asks to be called again until something has happened. It is retried after every change.
func (sim *simulation) poll(controller reconcile.Reconciler, key store.Key, waiting error) error {
	result, err := controller.Reconcile(sim.ctx, reconcile.Request{NamespacedName: key.ObjectKey})
	if err == nil && result.RequeueAfter > 0 {
		return waiting
	}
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
	err := sim.call(&workloadrebalancer.RebalancerController{Client: noDeletes{sim.store.Client()}}, key)
	// Upstream counts the time to live on the real clock, from when the rebalancer last finished.
	expiry, r := task{controller: rebalancerExpiry, key: key}, sim.records[key]
	delete(sim.timers, expiry)
	if rebalancer, ok := sim.store.Find(key).(*appsv1alpha1.WorkloadRebalancer); ok {
		if !reflect.DeepEqual(r.rebalanced, rebalancer.Status.ObservedWorkloads) {
			r.rebalanced, r.finished = rebalancer.Status.ObservedWorkloads, sim.now
		}
		if seconds := rebalancer.Spec.TTLSecondsAfterFinished; seconds != nil {
			sim.setTimer(expiry, r.finished.Add(time.Duration(*seconds)*time.Second).Sub(sim.now))
		}
	}
	return err
}

// noDeletes keeps the rebalancer controller from deleting by the real clock.
type noDeletes struct{ client.Client }

func (noDeletes) Delete(context.Context, client.Object, ...client.DeleteOption) error { return nil }

// noEvents drops the events that controllers record.
var noEvents = &events.FakeRecorder{}
