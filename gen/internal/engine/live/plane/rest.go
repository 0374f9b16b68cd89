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

// Drain waits for a moment at which the attending team has been given every change, has no call under
// way, and has no thread that wants to run.
func (p *Plane) Drain(ctx context.Context) (relay.Mark, error) {
	var attending []*process.Process
	for _, program := range teams[p.team] {
		attending = append(attending, p.process(program))
	}
	for {
		before, err := p.Relay.Flush(ctx)
		if err != nil {
			return before, err
		}
		if process.Asleep(attending...) {
			// A controller may be asleep because it waits for an answer.
			unheard, err := p.Relay.Unheard(ctx)
			if err != nil {
				return before, err
			}
			if after, err := p.Relay.Flush(ctx); err != nil || !unheard && after == before {
				return before, err
			}
		}
		if err := pause(ctx, 2*time.Millisecond); err != nil {
			return before, err
		}
	}
}

// Settle waits until the attending team has nothing left to do: it is drained, every retry that it
// was sleeping on has run, and none of them has changed anything.
func (p *Plane) Settle(ctx context.Context) error {
	before, err := p.Drain(ctx)
	for calm := 0; err == nil; {
		timer, rounds := p.longestTimer(before)
		if calm >= rounds {
			p.watches = before.Watches
			return nil
		}
		if err := pause(ctx, timer+timerSlack); err != nil {
			return err
		}
		var after relay.Mark
		after, err = p.Drain(ctx)
		if calm++; after.Changes != before.Changes || after.Watches != before.Watches {
			before, calm = after, 0
		}
	}
	return err
}

// longestTimer bounds the timer that a controller may be sleeping on, and how many can follow it unseen.
func (p *Plane) longestTimer(now relay.Mark) (timer time.Duration, rounds int) {
	timer = conflictRetry
	for range min(p.Relay.Conflicts(), conflictSteps) - 1 {
		timer *= conflictFactor
	}
	if now.Watches != p.watches {
		return max(timer, syncPoll), syncPolls
	}
	return max(timer, longestRetry), 1
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Unseen makes changes that the attending team hears of only once all are made.
func (p *Plane) Unseen(change func() error) error {
	p.deliver(relay.Hold)
	defer p.deliver(relay.Pass)
	return change()
}
