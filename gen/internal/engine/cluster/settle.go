package cluster

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// Settle runs the controllers, the scheduler and the kubelets until none has anything left to do. It returns what
// the cluster can become: itself, and a fork for each other way that a tie goes. untried is set if there are more ways.
func (c *Cluster) Settle(ties Ties) (branches []*Cluster, untried bool) {
	for _, q := range c.queues {
		q.retry()
	}
	for active := []*Cluster{c}; len(active) > 0; {
		var next []*Cluster
		for _, branch := range active {
			round := branch.runRound(ties)
			untried = untried || round.untried
			if round.acted {
				next = append(append(next, branch), round.forks...)
			} else {
				branches = append(branches, branch)
			}
		}
		var dropped bool
		active, dropped = ties.keep(next)
		untried = untried || dropped
	}
	branches, dropped := ties.keep(branches)
	return branches, untried || dropped
}

// round is what came of one pass.
type round struct {
	acted, untried bool
	forks          []*Cluster
}

// runRound runs the controllers until they are idle, and then either the scheduler or the kubelets.
func (c *Cluster) runRound(ties Ties) (r round) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail(fmt.Errorf("upstream code panicked: %v", cause))
			r.acted = false
		}
	}()
	c.runControllers()
	if c.problem != nil {
		return r
	}
	c.clock.Step(time.Second)
	plans, untried := c.plan(ties)
	r.untried = untried
	for i := 1; i < len(plans); i++ {
		fork := c.Fork()
		fork.carryOut(plans[i])
		r.forks = append(r.forks, fork)
	}
	if len(plans) > 0 {
		c.carryOut(plans[0])
	}
	if len(c.changes) == 0 {
		c.runKubelets()
	}
	r.acted = len(c.changes) > 0 || slices.ContainsFunc(c.queues, c.isDue)
	if r.acted {
		for _, q := range c.queues {
			q.retry()
		}
	}
	return r
}

func (c *Cluster) runControllers() {
	for c.problem == nil {
		c.deliver()
		c.startControllers()
		for _, drain := range c.drains {
			drain()
		}
		c.spend(costPerSync)
		busy := slices.IndexFunc(c.queues, c.isDue)
		switch {
		case len(c.changes) > 0:
		case busy >= 0:
			c.queues[busy].process()
		case !c.cleanUp():
			return
		}
	}
}

// manyPods is where the time of a sync, which grows with the number of pods, starts to count.
const manyPods = 50

// isDue lets a controller that makes pods one by one lag behind the scheduler and the kubelets, as a busy one does.
// It then looks at all its pods once for each new one, and not at each stage of that pod's start.
func (c *Cluster) isDue(q *queue) bool {
	lags := q.oneByOne && len(c.objects[podKind]) > manyPods && len(c.changedPods) > 0
	return q.Len() > 0 && !lags
}

// cleanUp runs what acts on deletions, and reports whether that has changed anything.
func (c *Cluster) cleanUp() bool {
	for _, step := range []func(){c.collectGarbage, c.emptyNamespaces, c.releaseFinalizers} {
		step()
		if len(c.changes) > 0 {
			return true
		}
	}
	return false
}

// deliver shows the changes to all that watch. It sorts them, since one sync may have made them on several goroutines.
func (c *Cluster) deliver() {
	for len(c.changes) > 0 {
		changes := c.changes
		c.changes = nil
		slices.SortStableFunc(changes, func(a, b change) int { return a.compare(b.key) })
		changes = slices.DeleteFunc(changes, func(ch change) bool { return ch.GroupKind == eventKind })
		for _, ch := range changes {
			c.informer(ch.GroupKind).deliver(ch)
			if c.observer != nil {
				c.observer(ch)
			}
		}
		c.noteScaleDowns(changes)
		for _, ch := range changes {
			if ch.current == c.find(ch.key) {
				c.react(ch)
			}
		}
	}
}

// NextTimer returns how long it is until a toleration runs out, if one will.
func (c *Cluster) NextTimer() (after time.Duration, pending bool) {
	if len(c.evictions) == 0 {
		return 0, false
	}
	first := slices.MinFunc(slices.Collect(maps.Values(c.evictions)), time.Time.Compare)
	return max(first.Sub(c.clock.Now()), 0), true
}

// Wait moves the clock on, and evicts the pods whose time has run out. Settle must follow.
func (c *Cluster) Wait(span time.Duration) {
	c.deliver()
	c.clock.Step(span)
	for _, pod := range slices.SortedFunc(maps.Keys(c.evictions), key.compare) {
		if !c.evictions[pod].After(c.clock.Now()) {
			c.evict(pod)
		}
	}
}
