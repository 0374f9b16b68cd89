package relay

import (
	"context"
	"slices"
)

// Counters is how much had passed through the relay at some moment.
type Counters struct {
	Changes, Calls int
	// Watches grows when a watch opens, and when it has caught up.
	Watches int
}

// Flush waits until no call is under way, and every change has reached each watch that is not held.
func (r *Relay) Flush(ctx context.Context) (Counters, error) {
	var counters Counters
	err := r.await(ctx, func() bool {
		counters = Counters{Changes: r.store.changes, Calls: r.calls, Watches: r.opened}
		return r.delivered() && r.writes == 0 && !r.handling()
	})
	return counters, err
}

// delivered forgets the changes that every watch has been given, and reports whether only held ones remain.
func (r *Relay) delivered() bool {
	all := true
	for watch := range r.watches {
		all = all && (!watch.syncing && !watch.broken || r.delivery(watch) == Hold)
	}
	r.store.pending = slices.DeleteFunc(r.store.pending, func(change pendingChange) bool {
		done := true
		for watch := range r.watches {
			if watch.awaits(change) {
				done, all = false, all && r.delivery(watch) == Hold
			}
		}
		return done
	})
	return all
}

// Conflicts returns the longest run of conflicts that a controller has not yet got past.
// The longer it is, the longer the controller sleeps before it tries again.
func (r *Relay) Conflicts() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	longest := 0
	for _, run := range r.conflicts {
		longest = max(longest, run)
	}
	return longest
}
