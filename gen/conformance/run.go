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

// Engines are the two that are compared.
type Engines struct{ Own, Live engine.Engine }

// outcome is one request put to both.
type outcome struct {
	Comparison
	request           engine.Request
	live              engine.Result
	ownTime, liveTime time.Duration
}

func (e Engines) ask(ctx context.Context, request engine.Request) (outcome, error) {
	start := time.Now()
	own, err := e.Own.Run(ctx, request)
	if err != nil {
		return outcome{}, err
	}
	middle := time.Now()
	live, err := e.Live.Run(ctx, request)
	ownTime, liveTime := middle.Sub(start), time.Since(middle)
	return outcome{Comparison: Compare(request, own, live), request: request, live: live, ownTime: ownTime, liveTime: liveTime}, err
}

// mostShrunk bounds the time that a run with many disagreements takes.
const mostShrunk = 5

// Run compares every case, and writes a page for each disagreement.
func (e Engines) Run(ctx context.Context, cases []Case, out io.Writer) (*Tally, error) {
	// A change of settings restarts programs.
	cases = slices.Clone(cases)
	slices.SortStableFunc(cases, func(a, b Case) int {
		return slices.Compare(jsontree.Encode(b.Request.Settings), jsontree.Encode(a.Request.Settings))
	})
	tally := &Tally{}
	for i, example := range cases {
		got, err := e.ask(ctx, example.Request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", example.Name, cmp.Or(ctx.Err(), err))
		}
		tally.add(example, got)
		if len(got.Differences) > 0 {
			if len(tally.Disagreements) <= mostShrunk {
				got = e.shrink(ctx, got)
			}
			fmt.Fprintf(out, "\n%s\n", reproduction(example.Name, got))
		}
		if (i+1)%100 == 0 {
			fmt.Fprintf(out, "%d of %d\n", i+1, len(cases))
		}
	}
	return tally, nil
}

// shrink leaves out each part of a request without which the engines still disagree.
func (e Engines) shrink(ctx context.Context, found outcome) outcome {
	for i := parts(found.request) - 1; i >= 0; i-- {
		if smaller, err := e.ask(ctx, without(found.request, i)); err == nil && len(smaller.Differences) > 0 {
			found = smaller
		}
	}
	return found
}

// parts counts a request's objects and then its steps.
func parts(request engine.Request) int {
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
