package kubectl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// readDrain sorts the lines about pods, which come in any order, or leaves them out if it is not known which pods the node has.
func (r *run) readDrain() {
	r.reply.Open = len(r.doubtsOf(r.Member).Counted) > 0 || !r.placesAll(r.Member)
	rank := func(line engine.Line) int {
		return slices.IndexFunc([]string{"cordoned", "evicting ", "pod/", "drained"}, func(word string) bool { return strings.Contains(line.Text, word) })
	}
	r.reply.Lines = slices.DeleteFunc(r.reply.Lines, func(line engine.Line) bool { return r.reply.Open && !strings.HasPrefix(line.Text, "node/") })
	slices.SortStableFunc(r.reply.Lines, func(a, b engine.Line) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Text, b.Text)) })
	r.reply.Elsewhere = r.podsElsewhere()
}

// podsElsewhere returns the names of the pods that are sure to be on no node that is drained.
func (r *run) podsElsewhere() (names []string) {
	isDrained := func(node string) bool {
		return slices.ContainsFunc(r.targets, func(t target) bool { return t.resource.GroupKind() == nodeKind && t.object.GetName() == node })
	}
	server := r.server(r.Member)
	stored, _ := server.Storage.List(podKind.WithVersion("v1"), "") // the command has listed them
	pods := slices.DeleteFunc(slices.Clone(r.targets), func(t target) bool { return t.resource.GroupKind() != podKind })
	for _, pod := range stored {
		pods = append(pods, target{server.Catalog.Kind(podKind), r.Member, pod})
	}
	// Pods whose names are generated alike cannot be told apart.
	mayBeHere := map[string]bool{}
	for _, pod := range pods {
		name := r.withoutSuffixes(maskedName(pod.object))
		mayBeHere[name] = mayBeHere[name] || isDrained(jsontree.At[string](pod.object.Object, "spec", "nodeName")) ||
			!r.isPlaced(pod) || !r.isCounted(r.Member, subjectOf(pod))
	}
	for _, name := range slices.Sorted(maps.Keys(mayBeHere)) {
		if !mayBeHere[name] {
			names = append(names, name)
		}
	}
	// But the page has shown where its own are, and a pod that is made anew gets another generated name.
	for _, shown := range slices.Sorted(maps.Keys(r.nodes)) {
		_, isOurs := mayBeHere[shown]
		if node := r.nodes[shown]; node != "" && !isDrained(node) && !isOurs && !engine.HasPlaceholder(shown) && !engine.HasPlaceholder(node) {
			names = append(names, shown)
		}
	}
	return names
}
