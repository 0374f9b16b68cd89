package tutorial

import (
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// This file finds the moment that a statement is of. A reader may look again once a timer has fired.

// maxMoments bounds the later moments that are tried for one statement.
const maxMoments = 8

// closest compares a statement with now, and then with each later moment, and returns the best of them.
func (c *checker) closest(statement *timeline.Statement, how assumptions) (best Verdict, waits map[int]int64, err error) {
	step := statement.Steps[len(statement.Steps)-1]
	now, err := c.run(how, c.waits)
	if err != nil {
		return best, nil, err
	}
	best = c.inRun(statement, now)
	waits = c.waits
	later := now.laterMoments(step)
	for _, seconds := range later[:min(len(later), maxMoments)] {
		if best.Holds() {
			break
		}
		if !c.mayComeCloser(statement, now, seconds, best) {
			continue
		}
		longer := map[int]int64{}
		maps.Copy(longer, c.waits)
		longer[step] = c.waits[step] + seconds
		then, err := c.run(how, longer)
		if err != nil {
			return best, nil, err
		}
		verdict := c.inRun(statement, then)
		if verdict.closerThan(best) {
			best = verdict
			if verdict.Unchecked.IsZero() {
				waits = longer
			}
		}
	}
	return best, waits, nil
}

// laterMoments returns the waits after which a step would print something else.
func (r *run) laterMoments(step int) []int64 {
	if !r.reaches(step) {
		return nil
	}
	distinct := map[int64]bool{}
	for _, o := range r.agreeing {
		for _, later := range o.replies([]int{step}).Later {
			if later.Unsupported == "" {
				distinct[later.AfterSeconds] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(distinct))
}

// mayComeCloser judges a statement by what the engine has seen ahead, so that a page is run again only for a moment that is
// kinder to it. A plain cluster looks ahead on only some of its ties, and a sentence may be about the steps that follow.
func (c *checker) mayComeCloser(statement *timeline.Statement, now *run, seconds int64, best Verdict) bool {
	if c.isPlain() || statement.Sentence != nil && statement.Sentence.Announces {
		return true
	}
	step := statement.Steps[len(statement.Steps)-1]
	for _, o := range now.agreeing {
		for _, then := range o.after(step, seconds) {
			if c.compare(statement, then).closerThan(best) {
				return true
			}
		}
	}
	return false
}

// after returns the ways in which a branch would end at a step, had the reader waited before it.
func (o branch) after(step int, seconds int64) (ways []branch) {
	present := o.replies([]int{step})
	for _, later := range present.Later {
		if later.AfterSeconds == seconds {
			later.Later = present.Later
			ways = append(ways, append(slices.Clip(o[:step]), engine.State{Bindings: later.Bindings, Reply: &later}))
		}
	}
	return ways
}
