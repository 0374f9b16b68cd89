package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/conformance/internal/random"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// testCase is one example.
type testCase struct {
	name string
	// source is what the case is counted under, family what it is timed under, and topics are what it exercises.
	source, family string
	topics         []string
	// page is the file that the case comes from. It is empty for a random case.
	page    string
	request engine.Request
}

// randomCases returns the first examples of a seed.
func randomCases(seed uint64, count int) []testCase {
	cases := make([]testCase, count)
	for n := range cases {
		cases[n] = randomCase(seed, n)
	}
	return cases
}

func randomCase(seed uint64, n int) testCase { return caseOf(random.New(seed, n), seed, n) }

// sequenceCases returns the first sequences of commands of a seed.
func sequenceCases(seed uint64, count int) []testCase {
	cases := make([]testCase, count)
	for n := range cases {
		cases[n] = caseOf(random.Sequence(seed, n), seed, n)
	}
	return cases
}

func caseOf(example random.Example, seed uint64, n int) testCase {
	return testCase{
		name: fmt.Sprintf("%s-%d-%d", example.Family, seed, n), source: fmt.Sprintf("random (seed %d)", seed),
		family: example.Family, topics: example.Topics, request: example.Request,
	}
}

// pageCases returns every distinct request that checking the pages under a path makes.
func pageCases(ctx context.Context, path string, linked engine.Engine) ([]testCase, error) {
	project, err := project.Find(".", driver.Severities)
	if err != nil {
		return nil, err
	}
	record := &recorder{Engine: linked, source: path, seen: map[string]bool{}}
	options := driver.Options{
		Project: project, Paths: []string{path}, Workers: 1,
		Engine: func(string) (engine.Engine, error) { return record, nil },
	}
	if options.Paths, err = driver.Sources(options); err != nil {
		return nil, err
	}
	for _, file := range options.Paths {
		record.page = project.Display(file)
		options.Only = func(absolute string) bool { return absolute == file }
		if _, err := driver.Check(ctx, options); err != nil {
			return nil, err
		}
	}
	if len(record.cases) == 0 {
		return nil, fmt.Errorf("%s holds no examples", path)
	}
	return record.cases, nil
}

// distinct leaves out each case that makes the same request as an earlier one.
func distinct(cases []testCase) []testCase {
	seen := map[string]bool{}
	return slices.DeleteFunc(cases, func(example testCase) bool {
		request := string(jsontree.Encode(example.request))
		repeated := seen[request]
		seen[request] = true
		return repeated
	})
}

// recorder notes the requests that pass through it.
type recorder struct {
	engine.Engine
	source, page string

	mu    sync.Mutex
	seen  map[string]bool
	cases []testCase
}

func (r *recorder) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return engine.Result{}, err
	}
	r.mu.Lock()
	// A request with no objects and no steps asks about settings or a fragment, which is no question for a server.
	if !r.seen[string(encoded)] && len(request.Objects)+len(request.Steps()) > 0 {
		r.seen[string(encoded)] = true
		r.cases = append(r.cases, testCase{name: fmt.Sprintf("%s#%d", r.page, len(r.cases)+1), source: r.source, family: r.source, page: r.page, request: request})
	}
	r.mu.Unlock()
	return r.Engine.Run(ctx, request)
}
