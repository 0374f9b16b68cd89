package download

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// IsEditable reports whether a result is a placement on clusters, and has the objects that it was run on.
func IsEditable(result check.Result) bool {
	return Exists(result) && result.Split != nil && result.Evidence.Request.Propagate != nil
}

// Editable fills in the playground's form so that it gives an editable result's table.
func Editable(result check.Result) (playground.Example, error) {
	evidence := result.Evidence
	w := &writer{Bundle: Bundle{arguments: map[string]json.RawMessage{}}, unshown: result.Unshown}
	var (
		start, clusters []scenario.Input
		places          []args.Place
	)
	for _, in := range inputsOf(result) {
		switch {
		case in.IsCluster() && in.Origin == scenario.Assumed:
			// The playground assumes the same clusters, and others once the reader's policy names others.
		case in.Place != nil:
			places = append(places, *in.Place)
		case in.IsCluster():
			clusters = append(clusters, in)
		default:
			start = append(start, in)
		}
	}
	later := w.addSteps(evidence)
	if crds := slices.DeleteFunc(prerequisites(start, later, evidence.Request.CRDs), func(in scenario.Input) bool { return !in.IsCRD() }); len(crds) > 0 {
		w.addFile("crds", "", crds)
	}
	given := slices.Concat(start, later)
	w.addArguments(result, given)
	delete(w.arguments, args.Replicas.Name)
	// A reader may rename a workload that needs no naming.
	if !slices.ContainsFunc(given, func(in scenario.Input) bool { return in.IsTemplate() && !in.Same(result.Subject) }) && result.Subject.IsTemplate() {
		delete(w.arguments, args.Object.Name)
	}

	_, counts := evidence.Counts()
	example := playground.Example{
		Manifests: strings.TrimPrefix(string(w.manifests("", append(applyOrder(start), clusters...))), "---\n"),
		Replicas:  scenario.CountsText(counts), Clusters: w.placesText(places),
	}
	for _, name := range slices.Sorted(maps.Keys(w.arguments)) {
		example.Arguments += w.entry(name, w.arguments[name])
	}
	for _, file := range w.Files {
		example.Files = append(example.Files, playground.File{Name: file.Name, Text: strings.TrimPrefix(string(file.Data), "---\n")})
	}
	return example, w.err
}

// placesText writes a line for each place, or only their names if that is all that they have.
func (w *writer) placesText(places []args.Place) string {
	var names, lines []string
	hasTraits := false
	for _, place := range places {
		traits := place.Traits()
		names, lines, hasTraits = append(names, place.Name), append(lines, w.entry(place.Name, w.encode(traits))), hasTraits || len(traits) > 0
	}
	if hasTraits {
		return strings.TrimSpace(strings.Join(lines, ""))
	}
	return strings.Join(names, ", ")
}

// entry writes a key and its value as a person would type them: on one line, or a line for each step, with few quotes.
func (w *writer) entry(key string, value json.RawMessage) string {
	var parsed yaml.Node
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{%s: %s}", w.encode(key), value), &parsed); err != nil {
		w.err = err
		return ""
	}
	mapping := parsed.Content[0]
	unquote(mapping)
	if mapping.Style = 0; mapping.Content[1].Kind == yaml.SequenceNode {
		mapping.Content[1].Style = 0
	}
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	w.err = errors.Join(w.err, encoder.Encode(mapping), encoder.Close())
	return out.String()
}

// unquote leaves it to the encoder to quote the strings that need it.
func unquote(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		node.Style = 0
	}
	for _, child := range node.Content {
		unquote(child)
	}
}
