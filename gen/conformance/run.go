package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live"
)

// enginePair is the two sides that are compared. The real one is live for Karmada and admission, and plain for kubectl.
type enginePair struct {
	own, live engine.Engine
	plain     transcriber
}

// comparedRun is one request put to both.
type comparedRun struct {
	comparison
	request           engine.Request
	live              engine.Result
	ownTime, liveTime time.Duration
}

// maxRepeats is how often the live engine is asked again for an outcome that Karmada draws at random.
const maxRepeats = 10

func (e enginePair) compareRequest(ctx context.Context, request engine.Request) (comparedRun, error) {
	got, start := comparedRun{request: request}, time.Now()
	own, err := e.own.Run(ctx, request)
	if err != nil {
		return got, err
	}
	got.ownTime = time.Since(start)
	if hasNoVerdict(own.Problem) {
		// There is nothing to compare, and the request may be past what a control plane can bear.
		got.comparison = compare(request, own, engine.Result{})
		return got, nil
	}
	for repeats := 0; repeats == 0 || got.unseen && repeats <= maxRepeats; repeats++ {
		again, err := e.live.Run(ctx, request)
		if err != nil {
			return got, err
		}
		again.Trials = slices.Clone(again.Trials)
		for i := range min(len(again.Trials), len(got.live.Trials)) {
			again.Trials[i].Branches = slices.Concat(got.live.Trials[i].Branches, again.Trials[i].Branches)
		}
		got.live, got.comparison = again, compare(request, own, again)
	}
	got.liveTime = time.Since(start) - got.ownTime
	return got, nil
}

// compareAll compares every case, and writes a page for each disagreement. It shrinks the first few, which takes long.
func (e enginePair) compareAll(ctx context.Context, cases []testCase, shrunk int, out io.Writer) (*summary, error) {
	total := newSummary()
	isPlain := func(example testCase) bool { return example.request.Plain != nil }
	plain := slices.DeleteFunc(slices.Clone(cases), func(example testCase) bool { return !isPlain(example) })
	if err := e.comparePlainCases(ctx, plain, total, out); err != nil {
		return nil, err
	}
	cases = slices.DeleteFunc(slices.Clone(cases), isPlain)
	slices.SortStableFunc(cases, func(a, b testCase) int { return cmp.Compare(live.SetupOf(a.request), live.SetupOf(b.request)) })
	for i, example := range cases {
		got, err := e.compareRequest(ctx, example.request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", example.name, cmp.Or(ctx.Err(), err))
		}
		total.add(example, got)
		if len(got.differences) > 0 {
			if len(total.disagreements) <= shrunk {
				got = e.shrink(ctx, got)
			}
			fmt.Fprintf(out, "\n%s\n", reproduction(example.name, got))
		}
		if (i+1)%100 == 0 {
			fmt.Fprintf(out, "%d of %d\n", i+1, len(cases))
		}
	}
	return total, nil
}

// shrink leaves out each part of a request without which the engines still disagree.
func (e enginePair) shrink(ctx context.Context, found comparedRun) comparedRun {
	for i := countParts(found.request) - 1; i >= 0; i-- {
		if smaller, err := e.compareRequest(ctx, without(found.request, i)); err == nil && len(smaller.differences) > 0 {
			found = smaller
		}
	}
	return found
}

// countParts counts a request's objects and then its steps.
func countParts(request engine.Request) int {
	if request.Propagate == nil {
		return len(request.Objects)
	}
	return len(request.Objects) + len(request.Propagate.Steps)
}

func without(request engine.Request, part int) engine.Request {
	if step := part - len(request.Objects); step >= 0 {
		propagate := *request.Propagate
		propagate.Steps = slices.Delete(slices.Clone(propagate.Steps), step, step+1)
		request.Propagate = &propagate
	} else {
		request.Objects = slices.Delete(slices.Clone(request.Objects), part, part+1)
	}
	return request
}
