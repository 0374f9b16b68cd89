package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// This file tells whether a page is about Karmada, and about which clusters.

// findClusters collects the names that the page's policies and commands use. Its outputs and sentences are on
// trial, so they add none. A page with no such name, and nothing else of Karmada's in its code, is plain.
func (r *reader) findClusters(unshown []*manifest.Document) {
	documents := slices.Concat(unshown, r.Page.Start)
	hasKarmada := false
	for _, it := range r.items {
		documents = append(documents, it.held.Documents...)
		for _, c := range it.commands {
			for _, call := range c.Calls {
				line := strings.Join(call.Arguments(), " ")
				words := strings.NewReplacer("=", " ", "/", " ", ".", " ", "kind-", " ").Replace(line)
				r.Clusters = append(r.Clusters, sentence.Clusters(words, r.Page.Clusters)...)
				hasKarmada = hasKarmada || karmadaWord.MatchString(line+" "+call.Kubeconfig)
			}
		}
	}
	for _, document := range documents {
		hasKarmada = hasKarmada || document.IsKarmada()
		if document.IsKarmada() && !document.Output && !slices.Contains(r.Page.Start, document) {
			r.Clusters = append(r.Clusters, clustersIn(document)...)
		}
	}
	slices.Sort(r.Clusters)
	r.Clusters = slices.DeleteFunc(slices.Compact(r.Clusters), func(name string) bool { return !clusterName.MatchString(name) })
	r.Plain = !hasKarmada && len(r.Clusters) == 0
}

var (
	karmadaWord = regexp.MustCompile(`(?i)karmada|(?:propagation|override)-?polic|\b(?:get|describe) (?:\S+,)?(?:c?(?:rb|pp|op)|(?:cluster)?resourcebindings?|works?|clusters?)[ ,/]`)
	clusterName = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,46}[a-z0-9])?$`)
)

// unshownKarmada returns the objects of Karmada's that commands take from the project's files.
func (r *reader) unshownKarmada() (unshown []*manifest.Document) {
	for c := range r.commands() {
		for _, document := range c.documents {
			if document.IsKarmada() && !slices.ContainsFunc(r.items, func(it *item) bool { return slices.Contains(it.held.Documents, document) }) {
				unshown = append(unshown, document)
			}
		}
	}
	return unshown
}

func clustersIn(document *manifest.Document) (names []string) {
	if document.IsCluster() {
		return []string{document.Name}
	}
	jsontree.Walk(document.Tree, func(path jsontree.Path, value jsontree.Value) {
		if name, ok := value.(string); ok && len(path) > 1 && (path[len(path)-2] == "clusterNames" || path[len(path)-2] == "exclude" || path[len(path)-1] == "clusterName") {
			names = append(names, name)
		}
	})
	return names
}

// fleet returns every name that may be a cluster's.
func (r *reader) fleet() []string { return slices.Concat(r.Page.Clusters, r.Clusters, r.Listed) }
