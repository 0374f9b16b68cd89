package cluster

import (
	"errors"
	"fmt"
	"sync/atomic"
)

// Work is counted and not timed, so that a page is within the limit on every machine or on none.
// A unit is about a microsecond of one core.
const (
	// maxWork has room for a StatefulSet of 1,000 pods, whose controller looks at all of them for each new one.
	maxWork = 6_000_000

	costPerAdmission = 400
	costPerWrite     = 30
	costPerKilobyte  = 30
	costPerRead      = 100
	costPerListed    = 4
	costPerSync      = 100
	costPerCycle     = 50
	costPerFork      = 2_000
	costPerCommand   = 300
)

// MaxPods bounds what one workload may ask for, since some controllers allocate for all of it at once.
const MaxPods = 2_000

// ErrOverBudget is the problem of a cluster that has done too much work.
var ErrOverBudget = errors.New("the page's clusters have too much work to do for one check; use fewer pods or commands")

// Budget counts work. The zero value has done none.
type Budget struct{ spent atomic.Int64 }

// Spend counts work that is done on behalf of a cluster, and reports whether it is within the limit.
func (b *Budget) Spend(cost int64) bool { return b.spent.Add(cost) <= maxWork }

// SpendOnCommand counts a client's own work, by the size of its reply.
func (c *Cluster) SpendOnCommand(bytes int) {
	c.spend(costPerCommand + int64(bytes>>10)*costPerKilobyte)
}

func (c *Cluster) spend(cost int64) {
	if !c.config.Budget.Spend(cost) {
		c.fail(ErrOverBudget)
	}
	if err := c.ctx.Err(); err != nil {
		c.fail(err)
	}
}

// checkSize refuses a workload that asks for more pods than can be run.
func checkSize(object Object) error {
	if wanted := wantedPods(object); wanted > MaxPods {
		return fmt.Errorf("%s asks for %d pods, and commands are followed with at most %d", refOf(object), wanted, MaxPods)
	}
	return nil
}
