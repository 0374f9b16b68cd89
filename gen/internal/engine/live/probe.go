package live

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// probed is a plane that must answer some known questions rightly before it is asked any other.
type probed struct {
	*Engine
	dir string
	// linked is the release that conformance tests, whose way of breaking ties is known.
	linked engine.Release

	mu   sync.Mutex
	done bool
	err  error
}

func (p *probed) Run(ctx context.Context, request engine.Request) (engine.Result, error) {
	if err := p.probe(ctx); err != nil {
		return engine.Result{}, err
	}
	return p.Engine.Run(ctx, request)
}

func (p *probed) probe(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done {
		return p.err
	}
	wrong, err := misreading(ctx, p.Engine)
	if err == nil && wrong == "" && p.Versions().Release() != p.linked {
		p.randomTies, err = breaksTiesAtRandom(ctx, p.Engine)
	}
	if wrong != "" {
		err = fmt.Errorf("docproof does not understand Karmada %s in %s, so it checks nothing with it: %s", p.Versions().Karmada, p.dir, wrong)
	}
	p.done, p.err = ctx.Err() == nil, err
	return err
}

//go:embed probe.yaml
var probeText []byte

// probeObjects returns the objects of one of the lists in probe.yaml.
func probeObjects(list string) (objects []engine.Object) {
	// A test reads the file, which cannot change afterwards.
	encoded, _ := yaml.YAMLToJSON(probeText)
	for _, tree := range jsontree.Maps(jsontree.DecodeMap(encoded), list) {
		ref := engine.Ref{APIVersion: jsontree.At[string](tree, "apiVersion"), Kind: jsontree.At[string](tree, "kind"), Name: jsontree.At[string](tree, "metadata", "name")}
		objects = append(objects, engine.Object{Ref: ref, JSON: jsontree.Encode(tree)})
	}
	return objects
}

var probeWorkload = engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}

// knownAnswers hold in every release: the weights divide the counts exactly, so no rounding has a say.
var knownAnswers = []string{
	"Deployment/web: by weights, 6 replicas, a 4 (sent 4), b 2 (sent 2, overridden)",
	"ConfigMap/settings: by one, b 0 (sent 0)",
	"Secret/nowhere: by none, fails",
	"Deployment/web: by weights, 12 replicas, a 8 (sent 8), b 4 (sent 4, overridden)",
	"ConfigMap/settings: by one, b 0 (sent 0)",
	"Secret/nowhere: by none, fails",
}

// misreading says how an engine's answers to the probes differ from the known ones, or returns "".
func misreading(ctx context.Context, e engine.Engine) (string, error) {
	result, err := e.Run(ctx, engine.Request{
		Objects:   probeObjects("placement"),
		Propagate: &engine.Propagate{Workload: probeWorkload, Steps: []engine.Step{{Scale: new(int32(12))}}, Deliver: true},
	})
	if wrong := whyNoTrial(result); err != nil {
		return "", err
	} else if wrong != "" {
		return wrong, nil
	}
	for _, branch := range result.Trials[0].Branches {
		var answers []string
		for _, state := range branch.States {
			for _, binding := range state.Bindings {
				answers = append(answers, describe(binding))
			}
		}
		for i, want := range knownAnswers {
			if got := append(answers, slices.Repeat([]string{"nothing"}, len(knownAnswers))...)[i]; got != want {
				return fmt.Sprintf("a probe should give %q, and gave %q", want, got), nil
			}
		}
	}
	return "", nil
}

func whyNoTrial(result engine.Result) string {
	for _, admission := range result.Admissions {
		if admission.Rejected() {
			return "it rejects a probe: " + admission.Faults[0].Message
		}
	}
	switch {
	case result.Problem != nil:
		return "a probe has no answer: " + result.Problem.Message
	case len(result.Trials) == 0 || len(result.Trials[0].Branches) == 0:
		return "a probe has no answer"
	}
	return ""
}

func describe(binding engine.Binding) string {
	parts := []string{"by no policy"}
	if binding.Policy != nil {
		parts[0] = "by " + binding.Policy.Name
	}
	if binding.HasReplicas {
		parts = append(parts, fmt.Sprintf("%d replicas", binding.Replicas))
	}
	for _, target := range binding.Targets {
		sent := "not sent"
		for _, delivery := range binding.Deliveries {
			if delivery.Cluster != target.Cluster || len(delivery.JSON) == 0 {
				continue
			}
			object := jsontree.DecodeMap(delivery.JSON)
			replicas, _ := jsontree.Int(object, "spec", "replicas")
			if sent = fmt.Sprint("sent ", replicas); jsontree.At[string](object, "metadata", "labels", "overridden") != "" {
				sent += ", overridden"
			}
		}
		parts = append(parts, fmt.Sprintf("%s %d (%s)", target.Cluster, target.Replicas, sent))
	}
	if binding.Failure != "" {
		parts = append(parts, "fails")
	}
	return binding.Object.String() + ": " + strings.Join(parts, ", ")
}

// breaksTiesAtRandom gives one replica to four equal clusters. A release that goes by the UID picks the first in one
// order and the last in the other, every time. Chance does that in all of these rounds less than once in a million.
func breaksTiesAtRandom(ctx context.Context, e engine.Engine) (bool, error) {
	const rounds = 8
	for range rounds {
		result, err := e.Run(ctx, engine.Request{Objects: probeObjects("tie"), Propagate: &engine.Propagate{}})
		if err != nil {
			return false, err
		}
		if wrong := whyNoTrial(result); wrong != "" {
			return false, fmt.Errorf("docproof cannot tell how Karmada %s breaks ties: %s", e.Versions().Karmada, wrong)
		}
		var picked []string
		for _, branch := range result.Trials[0].Branches {
			binding, _ := branch.States[0].Binding(probeWorkload)
			for _, target := range binding.Targets {
				if target.Replicas > 0 {
					picked = append(picked, target.Cluster)
				}
			}
		}
		if slices.Sort(picked); !slices.Equal(picked, []string{"a", "d"}) {
			return true, nil
		}
	}
	return false, nil
}
