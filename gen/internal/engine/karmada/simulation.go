package karmada

import (
	"slices"
	"sync"
	"time"

	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/util/names"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// simulation is one control plane, run once from nothing.
type simulation struct {
	*explorer
	choices *choices
	members healthTiming
	// healthProblem is set once a controller waits for a member's report.
	healthProblem *engine.Problem

	store       *store.Store
	queue       queue
	detector    *resourceDetector
	interpreter *interpreter
	scheduler   *scheduler

	// records holds the example's own objects, and order their keys as first applied.
	records map[store.Key]*record
	order   []store.Key

	now time.Time
	// timers are the times at which a controller wants to look again.
	timers []time.Time
	// used is what earlier steps have placed, by cluster.
	used map[string]corev1.ResourceList
	// evicted holds the evictions of this instant.
	evicted map[eviction]bool
	// ties holds the UIDs that have been chosen so far.
	ties []types.UID

	// overriding is for the namespace controller, which applies overrides from goroutines.
	overriding sync.Mutex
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
	rounds      []engine.Round

	// attempts holds the last attempt to make each cluster's Work, and workError the last error of all.
	attempts  map[string]attempt
	workError error
	// panicked is the attempt whose panic ended the last reconciliation.
	panicked *attempt

	// expires is when the object deletes itself, and assumedUntil when the scheduler stops reserving room for it.
	expires, assumedUntil time.Time
}

func newSimulation(e *explorer, series *choices, members healthTiming) *simulation {
	sim := &simulation{explorer: e, choices: series, members: members, now: epoch, evicted: map[eviction]bool{}, queue: queue{failed: map[task]int{}}, records: map[store.Key]*record{}}
	sim.store = store.New(sim)
	sim.interpreter = &interpreter{simulation: sim}
	sim.scheduler = newScheduler(sim)
	sim.detector = newDetector(sim)
	return sim
}

// run takes the simulation from the start through every step.
func (sim *simulation) run(count *int32) (history engine.History) {
	sim.start(count)
	sim.runUntilIdle()
	history.States = append(history.States, sim.observe(nil))
	for _, step := range sim.Request.Steps {
		if sim.problem != nil {
			break
		}
		refusals := sim.runStep(step)
		sim.runUntilIdle()
		history.States = append(history.States, sim.observe(refusals))
	}
	sim.detector.release()
	sim.scheduler.release()
	return history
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
}

// register starts the record of a new object, and returns the object to store.
func (sim *simulation) register(seed seed) client.Object {
	key := store.KeyOf(seed.object)
	if _, known := sim.records[key]; !known {
		sim.order = append(sim.order, key)
	}
	r := &record{ref: seed.ref, applied: seed.written, attempts: map[string]attempt{}}
	sim.records[key] = r
	if sim.Request.Deliver && key.GroupKind == jobKind {
		// The binding controller divides a Job's completions by the stored UID, so it cannot be chosen later.
		seed.object = store.Copy(seed.object)
		seed.object.SetUID(sim.chooseTie(r))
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
