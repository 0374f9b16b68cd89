package karmada

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// controller names one of Karmada's work queues. Those listed first run first.
type controller int

const (
	clusterController controller = iota
	taintPolicyController
	remedyController
	assumptionExpiry
	rebalancerExpiry
	cronRule
	cronController
	quotaController
	policyDetector
	templateDetector
	rebalancerController
	bindingScheduler
	dependenciesDistributor
	bindingController
	namespaceController
	quotaSyncController
	executionController
	workStatusController
	bindingStatusController
	gracefulEvictionController
	applicationFailoverController
	autoscalerController
	taintManager
)

// task is an object that a controller must look at.
type task struct {
	controller controller
	key        store.Key
	// variant is a template's API version, or the name of a cron rule.
	variant string
	// byKarmada is set when the detector hears of a change that Karmada made.
	byKarmada bool
	// rank puts a controller's tasks in order before their names do.
	rank int64
}

// compare gives tasks one order, whatever order a map handed them over in.
func (t task) compare(other task) int {
	if order := cmp.Or(cmp.Compare(t.controller, other.controller), cmp.Compare(t.rank, other.rank)); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(t.key.Namespace, other.key.Namespace), cmp.Compare(t.key.Name, other.key.Name),
		cmp.Compare(t.key.Kind, other.key.Kind), cmp.Compare(t.key.Group, other.key.Group),
		cmp.Compare(t.variant, other.variant), cmp.Compare(strconv.FormatBool(t.byKarmada), strconv.FormatBool(other.byKarmada)),
	)
}

// queue holds every controller's work.
type queue struct {
	// waiting is sorted, and holds no task twice.
	waiting []task
	// failed holds the tasks that upstream would retry for ever, each with the value of changes at its last try.
	failed  map[task]int
	changes int
}

func (q *queue) add(t task) {
	if i, found := slices.BinarySearchFunc(q.waiting, t, task.compare); !found {
		q.waiting = slices.Insert(q.waiting, i, t)
	}
}

func (q *queue) done(t task, err error) {
	if err == nil {
		delete(q.failed, t)
		return
	}
	q.failed[t] = q.changes
}

// retry queues the failed tasks that could now end differently, and reports whether there are any.
func (q *queue) retry() bool {
	for t, tried := range q.failed {
		if tried != q.changes {
			q.add(t)
		}
	}
	return len(q.waiting) > 0
}

func (sim *simulation) enqueue(c controller, key store.Key) {
	sim.queue.add(task{controller: c, key: key})
}

// runUntilIdle runs the controllers until none has anything left to do.
func (sim *simulation) runUntilIdle() {
	for sim.problem == nil && (len(sim.queue.waiting) > 0 || sim.queue.retry() || sim.evict() || sim.freeCapacity()) {
		if len(sim.queue.waiting) == 0 {
			continue
		}
		next := 0
		if sim.queue.waiting[0].controller == bindingScheduler {
			next = sim.scheduler.pick(sim.queue.waiting)
		}
		t := sim.queue.waiting[next]
		sim.queue.waiting = slices.Delete(sim.queue.waiting, next, next+1)
		sim.queue.done(t, sim.reconcile(t))

		sim.spend(costPerTask + int64(sim.store.Listed())*costPerListed)
		if err := sim.ctx.Err(); err != nil {
			sim.abort(engine.Unsupported, nil, "", "%v", err)
		}
	}
}
