package plane

import (
	"context"
	"time"

	"github.com/docproof/docproof/gen/internal/engine/live/process"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
)

// The timers that an idle controller may be sleeping on. These bound when a timer is due, not how
// long work takes: a controller whose timer has fired is awake until it is done.
const (
	// longestRetry is the longest that a failed reconciliation waits to run again.
	longestRetry = 15 * time.Millisecond
	// A conflict is tried again after conflictRetry, and each further one waits conflictFactor times longer.
	conflictRetry, conflictFactor, conflictSteps = 11 * time.Millisecond, 5, 3
	// syncPoll is how often client-go checks whether a new watch has caught up. Up to syncPolls follow one another.
	syncPoll, syncPolls = 100 * time.Millisecond, 4
	// timerSlack covers the rounding of timers.
	timerSlack = 4 * time.Millisecond
)

// Drain waits for a moment at which the active controllers have been given every change, have no call under
// way, and have no thread that wants to run.
func (p *Plane) Drain(ctx context.Context) (relay.Counters, error) {
	var active []*process.Process
	for _, program := range controllerSets[p.active] {
		active = append(active, p.process(program))
	}
	for {
		before, err := p.Relay.Flush(ctx)
		if err != nil {
			return before, err
		}
		if process.Idle(active...) {
			// A controller may be asleep because it waits for an answer.
			unread, err := p.Relay.HasUnreadRequest(ctx)
			if err != nil {
				return before, err
			}
			after, err := p.Relay.Flush(ctx)
			if idle := !unread && after == before; err != nil || idle && !p.Relay.Resume() {
				return before, err
			} else if idle {
				continue
			}
		}
		if err := sleep(ctx, 2*time.Millisecond); err != nil {
			return before, err
		}
	}
}

// Quiesce waits until the active controllers have nothing left to do: they are drained, every retry that they
// were sleeping on has run, and none of them has changed anything.
func (p *Plane) Quiesce(ctx context.Context) error {
	before, err := p.Drain(ctx)
	for idleRounds := 0; err == nil; {
		timer, rounds := p.longestTimer(before)
		if idleRounds >= rounds {
			p.watches = before.Watches
			return nil
		}
		if err := sleep(ctx, timer+timerSlack); err != nil {
			return err
		}
		var after relay.Counters
		after, err = p.Drain(ctx)
		if idleRounds++; after.Changes != before.Changes || after.Watches != before.Watches {
			before, idleRounds = after, 0
		}
	}
	return err
}

// longestTimer bounds the timer that a controller may be sleeping on, and how many can follow it unseen.
func (p *Plane) longestTimer(now relay.Counters) (timer time.Duration, rounds int) {
	timer = conflictRetry
	for range min(p.Relay.Conflicts(), conflictSteps) - 1 {
		timer *= conflictFactor
	}
	if now.Watches != p.watches {
		return max(timer, syncPoll), syncPolls
	}
	return max(timer, longestRetry), 1
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Batch makes changes that the active controllers see only once all are made, and only in their last state.
func (p *Plane) Batch(change func() error) error {
	defer p.deliver(relay.Pass)
	return p.hold(change)
}

func (p *Plane) hold(change func() error) error {
	p.deliver(relay.Hold)
	p.Relay.Coalesce(true)
	defer p.Relay.Coalesce(false)
	return change()
}

// BatchSchedulerFirst is Batch, but Karmada's scheduler deals with the changes before its controller manager sees
// them. The scheduler writes a binding with no lock, and could otherwise undo an eviction that it has not seen yet.
func (p *Plane) BatchSchedulerFirst(ctx context.Context, change func() error) error {
	defer p.deliver(relay.Pass)
	if err := p.hold(change); err != nil {
		return err
	}
	p.deliver(relay.Pass, karmadaManager)
	_, err := p.Drain(ctx)
	return err
}

// ShowManagerOnly has Karmada's controller manager act on a change, and undoes that before the scheduler goes on.
func (p *Plane) ShowManagerOnly(ctx context.Context, change, undo func() error) error {
	defer p.deliver(relay.Pass)
	p.deliver(relay.Pass, karmadaScheduler)
	p.Relay.Coalesce(true)
	defer p.Relay.Coalesce(false)
	if err := change(); err != nil {
		return err
	}
	if err := p.Quiesce(ctx); err != nil {
		return err
	}
	if err := undo(); err != nil {
		return err
	}
	_, err := p.Drain(ctx)
	return err
}
