package karmada

import (
	"slices"
	"sync"
	"time"

	appsv1alpha1 "github.com/karmada-io/karmada/pkg/apis/apps/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util/names"
	"github.com/karmada-io/karmada/pkg/util/objectwatcher"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// simulation is one control plane. What is added here must be copied in fork.
type simulation struct {
	*explorer
	choices *choices

	store       *store.Store
	queue       queue
	detector    *resourceDetector
	interpreter *interpreter
	scheduler   *scheduler

	// records holds the example's own objects, and order their keys as first applied.
	records map[store.Key]*record
	order   []store.Key

	now time.Time
	// timers holds the tasks that are to be queued later.
	timers map[task]time.Time
	// used is what earlier steps have placed, by cluster.
	used map[string]corev1.ResourceList
	// counted is the part of that which the clusters' status includes, since it was running when they were dumped.
	counted map[string]corev1.ResourceList
	// evicted holds the evictions of this instant.
	evicted map[eviction]bool
	// ties holds the UIDs that have been chosen so far.
	ties []types.UID

	// members is empty, and objectWatcher nil, unless withMembers is set.
	members       map[string]*member.Cluster
	objectWatcher objectwatcher.ObjectWatcher
	backend       func(member.Config) member.Backend
	// preserves is set once a binding with preserveResourcesOnDeletion has left a cluster.
	preserves bool
	failing   map[failure]bool
	// unhealthySince holds, by binding and cluster, the failures that application failover is timing.
	unhealthySince map[store.Key]map[string]time.Time

	// inCommand is set while a command runs. events is kept only for commands.
	inCommand bool
	session   session
	events    []engine.Event
	// noEffect holds the causes noted so far.
	noEffect []string

	// parallel is for the namespace controller, which applies overrides and writes Works from goroutines.
	parallel sync.Mutex
}

// record is what a simulation knows of an object besides its stored form.
type record struct {
	ref engine.Ref
	// applied is the manifest as last written, which `kubectl apply` keeps.
	applied []byte

	// detectorError is why the detector's last attempt failed.
	detectorError error

	// tie is the UID that breaks the object's ties, once one has mattered.
	tie types.UID
	// unordered counts the clusters at the end of the binding that upstream listed in a map's order.
	unordered   int
	idleWeights []int
	// eligible holds the clusters that passed the filters when it was last scheduled.
	eligible []string
	// rounds and evictions are those of this step.
	rounds    []engine.Round
	evictions []engine.Eviction

	// attempts holds the last attempt to make each cluster's Work, and workError the last error of all.
	attempts  map[string]attempt
	workError error
	// panicked is the attempt whose panic ended the last reconciliation.
	panicked *attempt

	// rebalanced is what a WorkloadRebalancer had done at the time finished.
	rebalanced []appsv1alpha1.ObservedWorkload
	finished   time.Time
}

func newSimulation(e *explorer, series *choices) *simulation {
	sim := &simulation{
		explorer: e, choices: series, now: epoch, queue: queue{failed: map[task]int{}},
		records: map[store.Key]*record{}, timers: map[task]time.Time{}, evicted: map[eviction]bool{}, counted: map[string]corev1.ResourceList{},
	}
	sim.store = store.New(sim)
	sim.interpreter = &interpreter{simulation: sim}
	sim.scheduler = newScheduler(sim)
	sim.detector = newDetector(sim)
	if e.withMembers {
		sim.members, sim.failing, sim.unhealthySince = map[string]*member.Cluster{}, map[failure]bool{}, map[store.Key]map[string]time.Time{}
		sim.objectWatcher = sim.newObjectWatcher()
		sim.backend = e.memberBackend()
	}
	return sim
}

func (sim *simulation) release() {
	sim.detector.release()
	sim.scheduler.release()
	for _, m := range sim.members {
		sim.closeMember(m)
	}
}

// run takes the simulation from the start through every step.
func (sim *simulation) run(count *int32) (branch engine.Branch) {
	defer sim.release()
	sim.step = 0
	sim.start(count)
	var start engine.State
	if len(sim.Request.Steps)+len(sim.Request.Dumped) > 0 {
		// What holds from the start is no step's doing, but it may be why a dump is as it is.
		if sim.findNoEffect(); len(sim.Request.Dumped) > 0 {
			start.NoEffect = slices.Clip(sim.noEffect)
		}
	}
	branch.States = append(branch.States, sim.observe(start))
	var later [][]engine.Reply
	for i, step := range sim.Request.Steps {
		if sim.problem != nil {
			break
		}
		sim.step = i + 1
		noted := len(sim.noEffect)
		if step.Reads() && len(later) == 0 && sim.hasPendingTimers() {
			later = sim.laterReplies(i)
		}
		state := sim.runStep(step)
		if len(later) > 0 {
			state.Reply.Later = engine.DistinctLater(*state.Reply, later[0])
			later = later[1:]
		}
		if sim.findNoEffect(); len(sim.noEffect) > noted {
			state.NoEffect = slices.Clip(sim.noEffect[noted:])
		}
		branch.States = append(branch.States, sim.observe(state))
	}
	return branch
}

func (sim *simulation) start(count *int32) {
	sim.spend(costPerSimulation + int64(len(sim.seeds))*costPerSeed)
	for _, seed := range sim.seeds {
		sim.store.Seed(sim.register(seed))
	}
	sim.checkFleet()
	if count != nil {
		sim.startWithReplicas(*count)
	}
	sim.runUntilIdle()
	sim.checkMembers()
}

// register starts the record of a new object, and returns the object to store.
func (sim *simulation) register(seed seed) client.Object {
	key := store.KeyOf(seed.object)
	if _, known := sim.records[key]; !known {
		sim.order = append(sim.order, key)
	}
	r := &record{ref: seed.ref, applied: seed.written, attempts: map[string]attempt{}, tie: types.UID(sim.dumpOf(seed.ref).UID)}
	sim.records[key] = r
	if sim.makesWorks() && key.GroupKind == jobKind {
		// The binding controller divides a Job's completions by the stored UID, so it cannot be chosen later.
		seed.object = store.Copy(seed.object)
		if r.tie == "" {
			sim.chooseTie(r)
		}
		seed.object.SetUID(r.tie)
	}
	return seed.object
}

// find returns the key of the existing object that ref names.
func (sim *simulation) find(ref engine.Ref) (store.Key, bool) {
	i := slices.IndexFunc(sim.order, func(key store.Key) bool {
		return key.Name == ref.Name && sim.records[key].ref.Same(ref) && sim.store.Find(key) != nil
	})
	if i < 0 {
		return store.Key{}, false
	}
	return sim.order[i], true
}

// tick returns a time later than every one before it, by too little for any timeout to notice.
func (sim *simulation) tick() time.Time {
	sim.now = sim.now.Add(time.Nanosecond)
	return sim.now
}

var (
	jobKind            = schema.GroupKind{Group: "batch", Kind: "Job"}
	namespaceKind      = schema.GroupKind{Kind: "Namespace"}
	bindingKind        = store.KeyOf(&workv1alpha2.ResourceBinding{}).GroupKind
	clusterBindingKind = store.KeyOf(&workv1alpha2.ClusterResourceBinding{}).GroupKind
)

// binding is a ResourceBinding or a ClusterResourceBinding.
type binding struct {
	client.Object
	spec   *workv1alpha2.ResourceBindingSpec
	status *workv1alpha2.ResourceBindingStatus
}

func asBinding(object client.Object) (binding, bool) {
	switch typed := object.(type) {
	case *workv1alpha2.ResourceBinding:
		return binding{typed, &typed.Spec, &typed.Status}, true
	case *workv1alpha2.ClusterResourceBinding:
		return binding{typed, &typed.Spec, &typed.Status}, true
	}
	return binding{}, false
}

func (b binding) key() store.Key { return store.KeyOf(b.Object) }

// editable returns a copy that may be changed.
func (b binding) editable() binding {
	copied, _ := asBinding(store.Copy(b.Object))
	return copied
}

func (b binding) templateKey() store.Key {
	resource := b.spec.Resource
	return store.Key{
		GroupKind: schema.FromAPIVersionAndKind(resource.APIVersion, resource.Kind).GroupKind(),
		ObjectKey: client.ObjectKey{Namespace: resource.Namespace, Name: resource.Name},
	}
}

// bindingKey returns the key of a template's binding.
func bindingKey(template store.Key) store.Key {
	key := store.Key{GroupKind: bindingKind, ObjectKey: template.ObjectKey}
	key.Name = names.GenerateBindingName(template.Kind, template.Name)
	if template.Namespace == "" {
		key.GroupKind = clusterBindingKind
	}
	return key
}

// bindings returns the bindings of both scopes.
func (sim *simulation) bindings() (all []binding) {
	for _, object := range append(sim.store.OfKind(bindingKind), sim.store.OfKind(clusterBindingKind)...) {
		b, _ := asBinding(object)
		all = append(all, b)
	}
	return all
}

// template returns an object that the detector watches, or nil.
func (sim *simulation) template(key store.Key) *unstructured.Unstructured {
	template, _ := sim.store.Find(key).(*unstructured.Unstructured)
	return template
}
