package karmada

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/controllers/execution"
	statuscontroller "github.com/karmada-io/karmada/pkg/controllers/status"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/util/fedinformer/genericmanager"
	"github.com/karmada-io/karmada/pkg/util/objectwatcher"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// needsMembers is the problem that ends a simulation without members at the point where a member's report
// would matter. The trial then starts again with them, so that other examples do not pay for them.
var needsMembers = &engine.Problem{Kind: engine.Internal, Message: "the simulation needs members"}

func (sim *simulation) requireMembers() {
	if !sim.withMembers {
		sim.problem = cmp.Or(sim.problem, needsMembers)
	}
}

// involvesMembers reports whether a request acts on members, or reads what they report.
func involvesMembers(request engine.Propagate) bool {
	return slices.ContainsFunc(request.Steps, func(step engine.Step) bool {
		return step.Command != nil || step.Unhealthy+step.Healthy+step.Down+step.Up != ""
	}) || slices.ContainsFunc(request.Read, func(ref engine.Ref) bool {
		return !ref.IsCluster() && !ref.IsPropagationPolicy() && !ref.IsOverridePolicy()
	})
}

// makesWorks reports whether the binding controller runs for more than deletions.
func (e *explorer) makesWorks() bool { return e.Request.Deliver || e.withMembers }

// syncMember starts, resizes or drops the member behind a Cluster object, which is nil once it has gone.
func (sim *simulation) syncMember(name string, cluster *clusterv1alpha1.Cluster) {
	switch m := sim.members[name]; {
	case !sim.withMembers:
	case cluster == nil:
		sim.closeMember(m)
		delete(sim.members, name)
	case m == nil:
		sim.members[name] = member.New(member.Config{
			Name: name, Server: sim.Server.ForMember(), Free: sim.freeRoom(cluster), Backend: sim.backend, Changed: sim.watchMember(name),
		})
	default:
		m.SetFree(sim.freeRoom(cluster))
	}
}

func (sim *simulation) watchMember(name string) func(old, current *unstructured.Unstructured) {
	return func(old, current *unstructured.Unstructured) { sim.memberChanged(name, old, current) }
}

func (sim *simulation) closeMember(m *member.Cluster) {
	sim.readsRoom = sim.readsRoom || m.RanShort()
	m.Close()
}

// checkMembers ends the simulation once a member is no longer what a real one would be.
func (sim *simulation) checkMembers() {
	for _, name := range slices.Sorted(maps.Keys(sim.members)) {
		if err := sim.members[name].Problem(); err != nil {
			sim.abort(engine.Unsupported, nil, "", "on %s, %v", name, err)
		}
	}
}

func (sim *simulation) freeRoom(cluster *clusterv1alpha1.Cluster) corev1.ResourceList {
	summary := cluster.Status.ResourceSummary
	if summary == nil {
		return nil
	}
	taken := quota.Subtract(quota.Add(summary.Allocated, summary.Allocating), sim.counted[cluster.Name])
	return quota.SubtractWithNonNegativeResult(summary.Allocatable, quota.Mask(taken, quota.ResourceNames(summary.Allocatable)))
}

// memberChanged follows generateKey: an object is reported through the Work that its annotations name.
func (sim *simulation) memberChanged(name string, old, current *unstructured.Unstructured) {
	sim.spend(costPerMemberChange)
	sim.queue.changes++
	object := cmp.Or(current, old)
	if object.GroupVersionKind().GroupKind() == crdKind && sim.backend != nil {
		sim.reportCRD(name, object, current != nil)
	}
	annotations := object.GetAnnotations()
	if namespace := annotations[workv1alpha2.WorkNamespaceAnnotation]; namespace != "" {
		sim.enqueue(workStatusController, store.Key{GroupKind: workKind, ObjectKey: client.ObjectKey{Namespace: namespace, Name: annotations[workv1alpha2.WorkNameAnnotation]}})
	}
}

// memberInformers gives Karmada's controllers the members' caches.
type memberInformers struct {
	genericmanager.MultiClusterInformerManager
	members map[string]*member.Cluster
}

func (i memberInformers) GetSingleClusterManager(name string) genericmanager.SingleClusterInformerManager {
	if m := i.members[name]; m != nil {
		return m.Informers()
	}
	return nil
}

// newObjectWatcher returns upstream's code for writing to members.
func (sim *simulation) newObjectWatcher() objectwatcher.ObjectWatcher {
	connect := func(name string, _ client.Client, _ *util.ClientOption) (*util.DynamicClusterClient, error) {
		m := sim.members[name]
		if m == nil {
			return nil, apierrors.NewNotFound(clusterv1alpha1.Resource(clusterv1alpha1.ResourcePluralCluster), name)
		}
		return &util.DynamicClusterClient{ClusterName: name, DynamicClientSet: m.Dynamic()}, nil
	}
	watcher := objectwatcher.NewObjectWatcher(sim.store.Client(), store.Mapper{}, connect, nil, sim.interpreter)
	// The constructor takes the process's one informer manager. The field is exported, but its type is not.
	reflect.ValueOf(watcher).Elem().FieldByName("InformerManager").Set(reflect.ValueOf(memberInformers{members: sim.members}))
	return watcher
}

// execute runs the execution controller, which for a Pull cluster is the agent's.
func (sim *simulation) execute(key store.Key) error {
	if work := sim.store.Find(key); work != nil && work.GetDeletionTimestamp() == nil {
		sim.spend(costPerAdmission)
	}
	return sim.call(&execution.Controller{
		Client: sim.store.Client(), EventRecorder: noEvents, RESTMapper: store.Mapper{},
		ObjectWatcher: sim.objectWatcher, InformerManager: memberInformers{members: sim.members},
	}, key)
}

// aggregateStatus runs the binding status controller.
func (sim *simulation) aggregateStatus(key store.Key) error {
	c, dynamic := sim.store.Client(), sim.store.Dynamic()
	if key.GroupKind == clusterBindingKind {
		return sim.call(&statuscontroller.CRBStatusController{
			Client: c, DynamicClient: dynamic, ResourceInterpreter: sim.interpreter, EventRecorder: noEvents, RESTMapper: store.Mapper{},
		}, key)
	}
	return sim.call(&statuscontroller.RBStatusController{
		Client: c, DynamicClient: dynamic, ResourceInterpreter: sim.interpreter, EventRecorder: noEvents, RESTMapper: store.Mapper{},
	}, key)
}

// failure is a workload whose pods fail on one cluster.
type failure struct {
	workload store.Key
	cluster  string
}

// setHealthy makes the workload's pods on a cluster fail, or recover.
func (sim *simulation) setHealthy(name string, healthy bool) {
	if sim.stepCluster("names", name) == nil {
		return
	}
	key, exists := sim.find(sim.Request.Workload)
	if !exists {
		sim.abort(engine.BadRequest, nil, "", "the health of %s cannot be set: no such workload exists at that point", sim.Request.Workload)
		return
	}
	ref := sim.records[key].ref
	if healthy && !sim.failing[failure{key, name}] {
		sim.abort(engine.BadRequest, nil, "", "a step makes %s healthy on %s, where it is not unhealthy at that point", ref, name)
	}
	sim.failing[failure{key, name}] = !healthy
	sim.members[name].SetHealthy(ref, healthy)
	sim.enqueue(workStatusController, workKey(key, name))
}

// setDown makes a member stop answering, or answer again, and gives its Cluster the condition that would follow:
// a failed health check for a Push cluster, and an expired lease for a Pull cluster.
func (sim *simulation) setDown(name string, down bool) {
	stored := sim.stepCluster("names", name)
	if stored == nil {
		return
	}
	cluster, status := stored.DeepCopy(), metav1.ConditionTrue
	switch {
	case down && cluster.Spec.SyncMode == clusterv1alpha1.Push:
		status = metav1.ConditionFalse
	case down:
		status = metav1.ConditionUnknown
	case util.IsClusterReady(&cluster.Status):
		sim.abort(engine.BadRequest, nil, "", "a step brings %s up, which is not down at that point", name)
	}
	sim.members[name].SetDown(down)
	setReady(cluster, status)
	sim.store.Put(cluster)
}

// preserved lists the objects that Karmada once sent to a member, that are still there, and that it no longer manages.
func (sim *simulation) preserved() (kept []engine.Preserved) {
	if !sim.preserves {
		return nil
	}
	for _, key := range sim.order {
		r := sim.records[key]
		for _, name := range slices.Sorted(maps.Keys(r.attempts)) {
			if sim.members[name] == nil {
				continue
			}
			// The cache answers for a member that is down too.
			found, _ := sim.members[name].Informers().Lister(schema.GroupVersionResource{Group: key.Group, Resource: key.Kind}).ByNamespace(key.Namespace).Get(key.Name)
			if object, ok := found.(*unstructured.Unstructured); ok && object.GetLabels()[util.ManagedByKarmadaLabel] == "" {
				delete(object.Object, "status")
				kept = append(kept, engine.Preserved{Cluster: name, Object: engine.Object{Ref: r.ref, JSON: admission.MaskJSON(sim.encode(object))}})
			}
		}
	}
	return kept
}
