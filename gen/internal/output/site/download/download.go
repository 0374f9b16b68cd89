// Package download writes the example behind a card as files that `kubectl apply` and `docproof explain` take,
// and as the playground's form.
package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// Bundle is one example.
type Bundle struct {
	// Files starts with the objects of the start, which is the file that a reader applies. Clusters and nodes have a
	// file of their own, since applying them would overwrite real ones. So has each step that applies something.
	Files []File
	// arguments are what `docproof explain` needs beside the files to give the card's result.
	arguments map[string]json.RawMessage
}

// File is named by the content of its whole bundle.
type File struct {
	Name, Label string
	Data        []byte
}

var unsafeInName = regexp.MustCompile(`[^\w.]+`)

// Exists reports whether a result has a card, and the objects that it was run on. A recorded one has only their names.
func Exists(result check.Result) bool {
	return !result.Inline && result.Evidence != nil && len(result.Evidence.Inputs) > 0 && len(result.Evidence.Inputs[0].JSON) > 0
}

// Of makes the bundle of a result for which one exists.
func Of(result check.Result) (Bundle, error) {
	evidence := result.Evidence
	inputs := inputsOf(result)
	identity, err := json.Marshal([]any{evidence.Request, inputs, result.Versions, result.Subject, result.Unshown})
	if err != nil {
		return Bundle{}, err
	}
	name := unsafeInName.ReplaceAllString(result.Subject.Name, "-")
	sum := sha256.Sum256(identity)
	w := &writer{stem: fmt.Sprintf("%s-%x", strings.TrimLeft(name[:min(len(name), 60)], ".-"), sum[:6]), Bundle: Bundle{Files: make([]File, 1), arguments: map[string]json.RawMessage{}}}
	w.stem, w.unshown = strings.TrimPrefix(w.stem, "-"), result.Unshown

	w.comment("Run by docproof with Karmada %s and Kubernetes %s.", result.Versions.Karmada, result.Versions.Kubernetes)
	if settings := result.Settings.Describe(); len(settings) > 0 {
		w.comment("Settings: %s", strings.Join(settings, ", "))
	}
	var start, places []scenario.Input
	workload, counts := evidence.Counts()
	for _, in := range inputs {
		if len(counts) > 0 && in.Same(workload) && !in.HasOnly(counts) {
			w.comment("The page runs %s with %s replicas, in place of its count in this file.", workload, scenario.CountsText(counts))
		}
		if in.IsCluster() || in.IsNode() {
			places = append(places, in)
			w.comment("Expects %s", strings.Join(append([]string{in.String()}, in.Traits...), ", "))
		} else {
			start = append(start, in)
		}
	}
	if len(places) > 0 {
		label := map[bool]string{true: "nodes", false: "clusters"}[places[0].IsNode()]
		w.addFile(label, "# For docproof explain only. Applying these would overwrite real "+label+".\n", places)
	}
	later := w.addSteps(evidence)
	w.addArguments(result, slices.Concat(start, later))
	start = append(prerequisites(start, later, evidence.Request.CRDs), start...)
	w.Files[0].Name = w.stem + ".yaml"
	w.comment("To see this result again: %s", w.Command())
	w.Files[0].Data = w.manifests(w.header.String(), applyOrder(start))
	return w.Bundle, w.err
}

type writer struct {
	Bundle
	stem    string
	header  strings.Builder
	unshown []scenario.Unshown
	err     error
}

func (w *writer) comment(format string, args ...any) {
	fmt.Fprintf(&w.header, "# %s\n", escape.Line(fmt.Sprintf(format, args...)))
}

func (w *writer) addFile(label, header string, inputs []scenario.Input) string {
	name := strings.TrimPrefix(w.stem+"-", "-") + strings.ReplaceAll(label, " ", "-") + ".yaml"
	w.Files = append(w.Files, File{name, label, w.manifests(header, inputs)})
	return name
}

func (w *writer) manifests(header string, inputs []scenario.Input) []byte {
	out := bytes.NewBufferString(header)
	for _, in := range inputs {
		in, leftOut := w.withoutUnshown(in)
		text, err := yaml.JSONToYAML(in.JSON)
		if err != nil {
			// YAML refuses a few characters that JSON leaves bare, and kubectl reads JSON too.
			if text, err = escape.JSON(in.JSON); err != nil {
				w.err = err
			}
		}
		out.WriteString("---\n" + leftOut)
		switch in.Origin {
		case scenario.Assumed:
			out.WriteString("# Assumed: the page does not show this object.\n")
		case scenario.Completed:
			out.WriteString("# The page shows part of this object. The rest is assumed.\n")
		}
		out.Write(text)
	}
	return out.Bytes()
}

// addSteps returns the objects that the steps apply.
func (w *writer) addSteps(evidence *scenario.Evidence) (applied []scenario.Input) {
	var steps []json.RawMessage
	for i, step := range evidence.Steps {
		written, text := step.Written, step.Label
		if objects := evidence.Request.Propagate.Steps[i].Apply; len(objects) > 0 {
			var inputs []scenario.Input
			for _, object := range objects {
				inputs = append(inputs, scenario.Input{Object: object})
			}
			name := w.addFile(fmt.Sprint("step ", i+1), "", inputs)
			written, text, applied = w.encode(map[string]string{"apply": name}), "kubectl apply -f "+name, append(applied, inputs...)
		}
		w.comment("Step %d: %s", i+1, text)
		steps = append(steps, written)
	}
	if len(steps) > 0 {
		w.arguments["steps"] = w.encode(steps)
	}
	return applied
}

func (w *writer) addArguments(result check.Result, given []scenario.Input) {
	settings := result.Settings
	// explain cannot be asked about an object that Karmada makes, such as a binding.
	isGiven := slices.ContainsFunc(given, func(in scenario.Input) bool { return in.Same(result.Subject) })
	if request := result.Evidence.Request; isGiven && (request.Propagate != nil || request.PlacePods != nil) {
		w.arguments["object"] = w.encode(result.Subject.String())
	}
	_, counts := result.Evidence.Counts()
	if len(counts) > 0 {
		w.arguments[args.Replicas.Name] = w.encode(counts)
	}
	if settings.Profile != "" {
		w.arguments["profile"] = w.encode(settings.Profile)
	}
	if len(settings.Gates) > 0 {
		w.arguments["gates"] = w.encode(settings.Gates)
	}
	if len(settings.Flags) > 0 {
		w.arguments["flags"] = w.encode(settings.Flags)
	}
}

func (w *writer) encode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	return encoded
}

// AsApplied returns the bundle with no count but the one in its files, which is what a reader who applies them gets.
func (b Bundle) AsApplied() Bundle {
	b.arguments = maps.Clone(b.arguments)
	delete(b.arguments, args.Replicas.Name)
	return b
}

// Explain does what Command does. It returns the findings that kept the example from running, if any did.
func (b Bundle) Explain(ctx context.Context, options driver.Options) (*scenario.Evidence, []diag.Finding, error) {
	sources := make([]driver.Source, len(b.Files))
	for i, file := range b.Files {
		sources[i] = driver.Source{Name: file.Name, Data: file.Data}
	}
	var arguments yamlnode.Node
	encoded, err := json.Marshal(b.arguments)
	if err == nil {
		err = yamlnode.Unmarshal(encoded, &arguments)
	}
	if err != nil {
		return nil, nil, err
	}
	result, findings, err := driver.Run(ctx, options, explain.Verb, sources, arguments.Content[0])
	return result.Evidence, findings, err
}

// Command is the line for a shell that explains the bundle's files.
func (b Bundle) Command() string {
	words := []string{"docproof", "explain"}
	for _, file := range b.Files {
		words = append(words, file.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(b.arguments)) {
		text := string(b.arguments[name])
		_ = json.Unmarshal(b.arguments[name], &text) // a flag takes a string without its quotes, and all else as it is
		words = append(words, "--"+name, "'"+strings.ReplaceAll(text, "'", `'\''`)+"'")
	}
	return strings.Join(words, " ")
}

// applyOrder puts policies before workloads, so that a workload meets all of them at once.
func applyOrder(inputs []scenario.Input) []scenario.Input {
	rank := func(in scenario.Input) int {
		return slices.Index([]bool{in.Kind == "Namespace", in.IsCRD(), in.IsKarmada(), true}, true)
	}
	slices.SortStableFunc(inputs, func(a, b scenario.Input) int { return rank(a) - rank(b) })
	return inputs
}

// prerequisites are the namespaces and CRDs that the objects need and do not include.
func prerequisites(start, later []scenario.Input, crds []engine.Object) []scenario.Input {
	var needed []scenario.Input
	inputs := slices.Concat(start, later)
	need := func(object engine.Object, origin scenario.Origin) {
		same := func(in scenario.Input) bool { return in.Same(object.Ref) }
		if !slices.ContainsFunc(inputs, same) && !slices.ContainsFunc(needed, same) {
			needed = append(needed, scenario.Input{Object: object, Origin: origin})
		}
	}
	for _, in := range inputs {
		if name := in.Namespace; name != "" && name != engine.DefaultNamespace && !strings.HasPrefix(name, "kube-") {
			quoted, _ := json.Marshal(name) // a string always encodes
			need(engine.Object{
				Ref:  engine.Ref{APIVersion: "v1", Kind: "Namespace", Name: name},
				JSON: fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%s}}`, quoted),
			}, scenario.Assumed)
		}
		for _, crd := range crds {
			if _, group, _ := strings.Cut(crd.Name, "."); group == in.Group() {
				need(crd, scenario.Written)
			}
		}
	}
	return needed
}
