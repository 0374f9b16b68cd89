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

// world is one control plane, run once from nothing.
type world struct {
	*example
	choices *choices
	members pace
	// doubt is set once a controller waits for a member's report.
	doubt *engine.Problem

	store       *store.Store
	queue       queue
	detector    *resourceDetector
	interpreter *interpreter
	scheduler   *scheduler

	// records holds the example's own objects, and order their keys as first applied.
	records map[store.Key]*record
	order   []store.Key

	now time.Time
	// alarms are the times at which a controller wants to look again.
	alarms []time.Time
	// used is what earlier steps have placed, by cluster.
	used map[string]corev1.ResourceList
	// evicted holds the evictions of this instant.
	evicted map[eviction]bool
	// ties holds the UIDs that have been chosen so far.
	ties []types.UID

	// overriding is for the namespace controller, which applies overrides from goroutines.
	overriding sync.Mutex
}

// record is what a world knows of an object besides its stored form.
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
	// unwound is the attempt whose panic ended the last reconciliation.
	unwound *attempt

	// expires is when the object deletes itself, and assumedUntil when the scheduler stops reserving room for it.
	expires, assumedUntil time.Time
}

func newWorld(e *example, series *choices, members pace) *world {
	w := &world{example: e, choices: series, members: members, now: epoch, records: map[store.Key]*record{}}
	w.store = store.New(w)
	w.interpreter = &interpreter{world: w}
	w.scheduler = newScheduler(w)
	w.detector = newDetector(w)
	return w
}

// run takes the world from the start through every step.
func (w *world) run(count *int32) (history engine.History) {
	w.start(count)
	w.settle()
	history.States = append(history.States, w.observe(nil))
	for _, step := range w.Ask.Steps {
		if w.problem != nil {
			break
		}
		refusals := w.take(step)
		w.settle()
		history.States = append(history.States, w.observe(refusals))
	}
	w.detector.release()
	w.scheduler.release()
	return history
}

func (w *world) start(count *int32) {
	w.spend(costPerWorld + int64(len(w.seeds))*costPerSeed)
	for _, seed := range w.seeds {
		w.store.Seed(w.enrol(seed))
	}
	w.checkFleet()
	if count != nil {
		w.startWithReplicas(*count)
	}
}

// enrol starts the record of a new object, and returns the object to store.
func (w *world) enrol(seed seed) client.Object {
	key := store.KeyOf(seed.object)
	if _, known := w.records[key]; !known {
		w.order = append(w.order, key)
	}
	r := &record{ref: seed.ref, applied: seed.written}
	w.records[key] = r
	if w.Ask.Deliver && key.GroupKind == jobKind {
		// The binding controller divides a Job's completions by the stored UID, so it cannot be chosen later.
		seed.object = store.Copy(seed.object)
		seed.object.SetUID(w.chooseTie(r))
	}
	return seed.object
}

// find returns the key of the existing object that ref names.
func (w *world) find(ref engine.Ref) (store.Key, bool) {
	i := slices.IndexFunc(w.order, func(key store.Key) bool {
		return key.Name == ref.Name && w.records[key].ref.Same(ref) && w.store.Find(key) != nil
	})
	if i < 0 {
		return store.Key{}, false
	}
	return w.order[i], true
}

// tick returns a time later than every one before it, by too little for any timeout to notice.
func (w *world) tick() time.Time {
	w.now = w.now.Add(time.Nanosecond)
	return w.now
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
func (w *world) bindings() []binding {
	var all []binding
	for _, object := range append(w.store.OfKind(bindingKind), w.store.OfKind(clusterBindingKind)...) {
		b, _ := asBinding(object)
		all = append(all, b)
	}
	return all
}

// template returns an object that the detector watches, or nil.
func (w *world) template(key store.Key) *unstructured.Unstructured {
	template, _ := w.store.Find(key).(*unstructured.Unstructured)
	return template
}
