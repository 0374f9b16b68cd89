package settings

import (
	"maps"
	"slices"
	"sync"
)

// Hold makes r's gates the process's own until release is called. Holders of equal gates run at
// once; the others take turns in order of arrival. A holder must not call Hold again.
func (r Resolved) Hold() (release func()) {
	registerAggregatedGate()
	gates := gateSet{}
	maps.Copy(gates, r.gates)
	maps.Copy(gates, r.serverGates)
	<-turns.join(gates)
	return sync.OnceFunc(turns.leave)
}

var turns queue

// queue hands the process's gates to one group of holders at a time.
type queue struct {
	mutex sync.Mutex
	// groups[0] is running and the rest wait.
	groups    []*group
	installed gateSet
}

type group struct {
	gates   gateSet
	holders int
	started chan struct{}
}

// join returns a channel that is closed when the gates are in place.
func (q *queue) join(gates gateSet) <-chan struct{} {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	open := q.groups
	if len(open) > 1 {
		open = open[1:] // a running group that took newcomers could starve those who wait
	}
	if i := slices.IndexFunc(open, func(g *group) bool { return maps.Equal(g.gates, gates) }); i >= 0 {
		open[i].holders++
		return open[i].started
	}
	joined := &group{gates: gates, holders: 1, started: make(chan struct{})}
	q.groups = append(q.groups, joined)
	if len(q.groups) == 1 {
		q.startNext()
	}
	return joined.started
}

func (q *queue) leave() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.groups[0].holders--; q.groups[0].holders == 0 {
		q.groups = q.groups[1:]
		q.startNext()
	}
}

// startNext starts the first group, or puts the defaults back if there is none.
func (q *queue) startNext() {
	var gates gateSet
	if len(q.groups) > 0 {
		gates = q.groups[0].gates
		defer close(q.groups[0].started)
	}
	if !maps.Equal(gates, q.installed) {
		gates.install()
		gates.installInServer(q.installed)
		q.installed = gates
	}
}
