package cluster

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	testingclock "k8s.io/utils/clock/testing"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// Config describes a cluster.
type Config struct {
	// Server admits objects. Its settings must be held while the cluster is in use.
	Server *admission.Server
	// Installed are the custom resources that it has from the start.
	Installed []*apiserver.Resource
	// Absent is as in engine.Request.
	Absent []engine.Ref
	Nodes  engine.NodeFacts
	// Budget is shared with its forks, and may be with other clusters.
	Budget *Budget
	// Explain has it note why pods go where they do.
	Explain bool
}

// Cluster is for one user at a time. Close it, since upstream's controllers start goroutines.
type Cluster struct {
	config Config
	// ctx ends with Close, and parent is the caller's.
	parent, ctx context.Context
	stop        context.CancelFunc
	clock       *testingclock.FakeClock

	// mutex guards the store, which one controller may call from several goroutines.
	mutex sync.Mutex
	state
	// changes have not been shown to the controllers yet.
	changes []change
	// admitter is nil once an object that admission reads has changed.
	admitter *admission.Server
	// encoded holds what the last admitter was given, and lastPod the last pod that one admitted.
	encoded map[Object]engine.Object
	lastPod admittedPod
	// problem is why the cluster cannot go on. Once it is set, nothing more runs.
	problem error

	// api and client are the controllers' ways to the store.
	api    *apiserver.Server
	client kubernetes.Interface
	controllers
	// isMember is set for one of Karmada's, whose observer is shown every change.
	isMember bool
	observer func(change)
	failing  []engine.Ref
}

// state is all that a fork takes over.
type state struct {
	objects map[schema.GroupKind]map[types.NamespacedName]Object
	// namesakes counts the removed objects of each name, and generated the names made from each content.
	namesakes map[key]int
	generated map[uint64]int
	addresses int
	// guesses holds what is not sure about the scheduling of a pod.
	guesses map[types.UID]guess
	// exposed is what MayBeEvicted returns. Forks share it, so it is never changed in place.
	exposed []engine.Ref
	// evictions holds when each pod's toleration runs out.
	evictions map[key]time.Time
	// collects is set once there has been anything for the garbage collector to do.
	collects bool
	// ranShort is set once a pod has found no node.
	ranShort bool
	notes    []note
}

// epoch is long past, so that what upstream times by the real clock, such as minReadySeconds, has always run out.
var epoch = time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)

// New returns a cluster that holds what every cluster does, and then the given objects as admission has stored them.
func New(ctx context.Context, config Config, start []engine.Object) (*Cluster, error) {
	c := restore(ctx, config, epoch, state{
		objects: map[schema.GroupKind]map[types.NamespacedName]Object{}, namesakes: map[key]int{}, generated: map[uint64]int{},
		guesses: map[types.UID]guess{}, evictions: map[key]time.Time{},
	})
	if err := c.bootstrap(start); err != nil {
		c.Close()
		return nil, err
	}
	c.Settle(Ties{})
	return c, nil
}

func restore(ctx context.Context, config Config, now time.Time, from state) *Cluster {
	c := &Cluster{config: config, parent: ctx, clock: testingclock.NewFakeClock(now), state: from}
	c.ctx, c.stop = context.WithCancel(logr.NewContext(ctx, logr.Discard()))
	c.client = c.newClient()
	c.api = &apiserver.Server{Storage: c}
	c.readCatalog()
	return c
}

// Fork returns a copy that shares the objects. Its controllers are new, as after their restart.
func (c *Cluster) Fork() *Cluster {
	copied := c.state
	copied.objects = maps.Clone(c.objects)
	copied.namesakes, copied.generated = maps.Clone(c.namesakes), maps.Clone(c.generated)
	copied.guesses, copied.evictions = maps.Clone(c.guesses), maps.Clone(c.evictions)
	var changes []change
	for kind, objects := range c.objects {
		copied.objects[kind] = maps.Clone(objects)
		for name, object := range objects {
			changes = append(changes, change{key{kind, name}, nil, object})
		}
	}
	fork := restore(c.parent, c.config, c.clock.Now(), copied)
	fork.changes, fork.problem = changes, c.problem
	fork.spend(costPerFork + int64(len(changes))*costPerListed)
	return fork
}

// Close ends the controllers' goroutines.
func (c *Cluster) Close() { c.stop() }

// Problem returns why the cluster is no longer what a real one would be, or nil.
func (c *Cluster) Problem() error { return c.problem }

func (c *Cluster) fail(err error) {
	if c.problem == nil {
		c.problem = err
	}
}

func (c *Cluster) now() metav1.Time { return metav1.NewTime(c.clock.Now()) }

func (c *Cluster) readCatalog() {
	c.api.Catalog = apiserver.Kubernetes().With(c.config.Installed, c)
}

// must is for calls that fail only if this package or upstream is at fault. Settle recovers.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
