package cluster

import (
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
)

// queue stands in for a controller's work queue. What has failed, or is due later, waits until something else has changed.
type queue struct {
	workqueue.TypedRateLimitingInterface[string]
	// process takes one key and syncs it.
	process func()
	// oneByOne is set if the controller may make a pod only once the last one has started or ended.
	oneByOne bool

	mutex        sync.Mutex
	keys, parked []string
}

func (q *queue) Add(key string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if at, queued := slices.BinarySearch(q.keys, key); !queued {
		q.keys = slices.Insert(q.keys, at, key)
	}
}

func (q *queue) AddAfter(key string, delay time.Duration) {
	// The Job controller gathers the changes of a second.
	if delay >= 0 && delay <= time.Second {
		q.Add(key)
	} else {
		q.AddRateLimited(key)
	}
}

func (q *queue) AddRateLimited(key string) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.parked = append(q.parked, key)
}

func (q *queue) Get() (key string, shutdown bool) {
	key, q.keys = q.keys[0], q.keys[1:]
	return key, false
}

func (q *queue) Len() int               { return len(q.keys) }
func (q *queue) ShutDown()              {}
func (q *queue) Done(string)            {}
func (q *queue) Forget(string)          {}
func (q *queue) NumRequeues(string) int { return 0 }

// retry queues what is parked.
func (q *queue) retry() {
	parked := q.parked
	q.parked = nil
	for _, key := range parked {
		q.Add(key)
	}
}
