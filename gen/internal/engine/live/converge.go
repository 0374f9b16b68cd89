package live

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// converge returns once a reader who waits would see no further change. Whenever the controllers are
// idle, it does the next thing that a real control plane would do within seconds.
func (r *trialRun) converge(ctx context.Context) error {
	state := &convergence{trialRun: r}
	for acted := true; acted; {
		if err := r.plane.Quiesce(ctx); err != nil {
			return err
		}
		acted = false
		for _, act := range []func(context.Context) (bool, error){
			r.reportJoining, r.reportPods, r.collectGarbage, r.reportFreedRoom, state.requeueClusters, state.awaitPurge,
		} {
			var err error
			if acted, err = act(ctx); err != nil {
				return err
			} else if acted {
				break
			}
		}
	}
	return r.checkTimers()
}

// convergence is what one call of converge remembers.
type convergence struct {
	*trialRun
	// requeues counts the calls of requeueClusters that acted, and requeued is the count of changes after the last.
	requeues, requeued int
	purged             bool
}

// maxRequeues is more than any chain of evictions and deletions needs, unless it goes in a circle.
const maxRequeues = 6

// requeueClusters brings forward what Karmada does every ten seconds: it looks again at each cluster that
// is being deleted or has a NoExecute taint. An annotation that comes and goes makes it do that now.
func (c *convergence) requeueClusters(ctx context.Context) (acted bool, err error) {
	var paths []string
	for _, record := range c.plane.Relay.Records(clusters) {
		evicts := c.flags.EnableNoExecuteTaintEviction && len(noExecuteTaints(record)) > 0 && slices.ContainsFunc(c.bindings(), func(b binding) bool {
			return b.Spec.TargetContains(record.Meta.Name)
		})
		if evicts || record.Meta.DeletionTimestamp != "" {
			paths = append(paths, record.Path)
		}
	}
	now, err := c.plane.Relay.Flush(ctx)
	if err != nil || len(paths) == 0 || now.Changes == c.requeued {
		return false, err
	}
	if c.requeues++; c.requeues > maxRequeues {
		return false, problemf(engine.Unanswerable, nil, "Karmada evicts a workload and schedules it back, again and again")
	}
	return true, c.plane.Batch(func() error {
		for _, path := range paths {
			for _, value := range []jsontree.Value{"now", nil} {
				patch := jsontree.Map{"metadata": jsontree.Map{"annotations": jsontree.Map{"docproof.invalid/requeue": value}}}
				if _, err := c.plane.Call(ctx, http.MethodPatch, path, patch); err != nil {
					return err
				}
			}
		}
		now, err = c.plane.Relay.Flush(ctx)
		c.requeued = now.Changes
		return err
	})
}

// purgeRequeue is how long the binding controller holds new Works back once it has found an old one that is to be purged directly.
const purgeRequeue = 5 * time.Second

func (c *convergence) awaitPurge(ctx context.Context) (acted bool, err error) {
	if c.purged || !slices.ContainsFunc(c.bindings(), binding.isPurgingDirectly) {
		return false, nil
	}
	c.purged = true
	select {
	case <-time.After(purgeRequeue):
		return true, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}
