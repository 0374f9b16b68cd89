package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// enginePair is the two engines that are compared.
type enginePair struct{ own, live engine.Engine }

// comparedRun is one request put to both.
type comparedRun struct {
	comparison
	request           engine.Request
	live              engine.Result
	ownTime, liveTime time.Duration
}

func (e enginePair) compareRequest(ctx context.Context, request engine.Request) (comparedRun, error) {
	start := time.Now()
	own, err := e.own.Run(ctx, request)
	if err != nil {
		return comparedRun{}, err
	}
	middle := time.Now()
	live, err := e.live.Run(ctx, request)
	ownTime, liveTime := middle.Sub(start), time.Since(middle)
	return comparedRun{comparison: compare(request, own, live), request: request, live: live, ownTime: ownTime, liveTime: liveTime}, err
}

// maxShrunk bounds the time that a run with many disagreements takes.
const maxShrunk = 5

// compareAll compares every case, and writes a page for each disagreement.
func (e enginePair) compareAll(ctx context.Context, cases []testCase, out io.Writer) (*summary, error) {
	// A change of settings restarts programs.
	cases = slices.Clone(cases)
	slices.SortStableFunc(cases, func(a, b testCase) int {
		return slices.Compare(jsontree.Encode(b.request.Settings), jsontree.Encode(a.request.Settings))
	})
	total := &summary{sources: counts{}, topics: counts{}, compared: counts{}, skipped: counts{}}
	for i, example := range cases {
		got, err := e.compareRequest(ctx, example.request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", example.name, cmp.Or(ctx.Err(), err))
		}
		total.add(example, got)
		if len(got.differences) > 0 {
			if len(total.disagreements) <= maxShrunk {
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
