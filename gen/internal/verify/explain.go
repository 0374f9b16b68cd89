package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/docproof/docproof/gen/internal/advice"
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// Source is manifests that come with no page.
type Source struct {
	// Name stands for the file in findings.
	Name string
	Data []byte
}

// inquiry is one call of Explain. Each source has a checker to hold its notes.
type inquiry struct {
	*run
	checkers []*checker
	sources  map[string][]*example.Source
}

// Explain runs manifests as one example, and returns what happened in full. The evidence is nil if a finding
// kept the example from running. A step applies a source by its name, which keeps that source out of the start.
func Explain(ctx context.Context, options Options, sources []Source, given config.Arguments) (evidence *example.Evidence, findings []diag.Finding, err error) {
	if len(sources) == 0 {
		return nil, nil, errors.New("there is nothing to explain")
	}
	defer guard(sources[0].Name, &err)
	q := &inquiry{run: newRun(options), sources: map[string][]*example.Source{}}
	if q.crds, err = q.indexCRDs(nil); err != nil {
		return nil, nil, err
	}
	for _, one := range sources {
		q.add(one)
	}
	evidence, err = q.answer(ctx, given)
	if obstacle, ok := errors.AsType[*example.Obstacle](err); ok && (obstacle.Kind == engine.OverLimit || obstacle.Kind == engine.Crashed) {
		err = q.checkers[0].noteObstacle(err, diag.Span{})
	} else if ok && q.hasErrors() {
		err = nil
	}
	for _, c := range q.checkers {
		c.finish()
		findings = append(findings, c.file.Findings...)
	}
	return evidence, findings, withHelp(err)
}

func (q *inquiry) add(one Source) {
	path := q.Project.Absolute(one.Name)
	c := &checker{
		run: q.run, source: source{path: path}, file: &File{Path: one.Name, Absolute: path, Source: one.Data},
		scope: q.Project.Scope(path), lines: diag.NewLines(one.Data),
	}
	q.checkers = append(q.checkers, c)
	if note, refused := refuseYAML(one.Data); refused {
		c.note(note)
		return
	}
	text := page.WholeFile(one.Data)
	b := c.addBlock(nil, text, c.readWhole(text))
	for _, note := range b.Diagnostics {
		c.note(b.moved(note))
	}
	for _, fragment := range b.Fragments {
		c.note(diag.Newf(diag.Syntax, text.Span(fragment.Span), "this cannot be applied: %s", fragment.Reason))
	}
	// What `kubectl get` printed is the usual start of a bug report.
	for _, source := range b.sources {
		source.Document = source.AsInput()
	}
	warnOfReplaced(b.sources)
	q.sources[one.Name] = b.sources
}

func (q *inquiry) hasErrors() bool {
	return slices.ContainsFunc(q.checkers, func(c *checker) bool { return slices.ContainsFunc(c.notes, diag.Diagnostic.IsError) })
}

func (q *inquiry) answer(ctx context.Context, given config.Arguments) (*example.Evidence, error) {
	first := q.checkers[0]
	configured, err := first.configured(ctx)
	if err != nil {
		return nil, err
	}
	arguments, err := first.withArguments(ctx, example.Arguments{Settings: configured.Settings}, given, slices.DeleteFunc(slices.Clone(claim.DefaultArguments), func(name string) bool { return name == "use" }))
	if err != nil {
		return nil, errors.New(err.Error()) // a flag is at fault and no file, so even a limit is no finding
	}
	if q.hasErrors() {
		return nil, nil
	}
	var (
		start, all []*example.Source
		applied    [][]*example.Source
		stepped    = map[string]bool{}
	)
	for _, step := range arguments.Steps {
		var sources []*example.Source
		for _, name := range step.Apply {
			if stepped[name] = true; len(q.sources[name]) == 0 {
				return nil, fmt.Errorf("a step applies %s, which must be one of the files to explain: %v", name, slices.Sorted(maps.Keys(q.sources)))
			}
			sources = append(sources, q.sources[name]...)
		}
		applied = append(applied, sources)
	}
	for _, c := range q.checkers {
		if all = append(all, q.sources[c.file.Path]...); !stepped[c.file.Path] {
			start = append(start, q.sources[c.file.Path]...)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("found no manifest: each needs an apiVersion and a kind")
	}
	written, err := first.lab(arguments, 0, all).Assemble(ctx, arguments, start, applied)
	if err != nil {
		return nil, err
	}
	return explain(ctx, written)
}

// explain asks whichever scheduler the example is about.
func explain(ctx context.Context, written *example.Example) (*example.Evidence, error) {
	arguments := written.Arguments
	hasPolicy := len(written.Where(func(ref engine.Ref) bool { return ref.IsPropagationPolicy() || ref.IsOverridePolicy() })) > 0
	switch {
	case len(arguments.Nodes) > 0 || !hasPolicy && len(written.Where(engine.Ref.IsNode)) > 0:
		return explainPods(ctx, written)
	case !hasPolicy && len(arguments.Clusters)+len(arguments.Replicas)+len(arguments.Steps) == 0:
		return written.Admissions(ctx)
	}
	staged, err := written.ForKarmada(ctx)
	if err != nil {
		return nil, err
	}
	question := engine.Propagate{Replicas: arguments.Replicas, Explain: true, Deliver: true}
	scales := slices.ContainsFunc(arguments.Steps, func(step example.Step) bool { return step.Scale != nil })
	withPods := slices.DeleteFunc(staged.Where(engine.Ref.IsTemplate), func(m *example.Member) bool { return !m.HasPods() })
	if workload, err := staged.Workload(); err == nil {
		question.Workload = workload.Ref
	} else if len(withPods) == 1 && !arguments.Own("object") {
		question.Workload = withPods[0].Ref
	} else if scales || len(arguments.Replicas) > 0 || arguments.Own("object") {
		return nil, err
	}
	evidence, err := staged.Propagate(ctx, question)
	if err == nil {
		_, err = advice.Review(ctx, staged, question.Workload, advice.Surroundings{})
	}
	return evidence, err
}

func explainPods(ctx context.Context, written *example.Example) (*example.Evidence, error) {
	staged, err := written.ForScheduler()
	if err != nil {
		return nil, err
	}
	workload, err := staged.Pick("workload", engine.Ref.IsTemplate)
	if err != nil {
		return nil, err
	}
	question := engine.PlacePods{Workload: workload.Ref}
	switch counts := written.Arguments.Replicas; len(counts) {
	case 0:
	case 1:
		question.Replicas = &counts[0]
	default:
		return nil, errors.New("with nodes, replicas must be one number")
	}
	return staged.PlacePods(ctx, question)
}
