package claim

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// No claim may rest on a value that docproof made up.

// checkKnown refuses a claim about a placeholder.
func checkKnown(member *example.Member, path jsontree.Path) error {
	path, _ = jsontree.Resolve(member.Tree, path)
	if slices.ContainsFunc(member.Guessed, path.HasPrefix) {
		return example.Lacks("%s of %s is a placeholder, so its value is not known", path, member.Ref)
	}
	return nil
}

// checkWritten also refuses a claim about what stands in for an elision.
func checkWritten(member *example.Member, path jsontree.Path) error {
	if err := checkKnown(member, path); err != nil {
		return err
	}
	if member.Source != nil && isScalar(lookUp(member.Tree, path)) && lookUp(member.Source.Tree, path) == nil {
		return example.Lacks("%s of %s is left out, so its value is not known", path, member.Ref)
	}
	return nil
}

// decisiveKeys are the fields, at any depth, on which the result of a verb turns.
var decisiveKeys = map[page.Verb][]string{
	page.Placement:      {"resourceSelectors", "placement", "priority", "preemption", "replicas", "parallelism", "resources", "taints", "resourceSummary"},
	page.Nodes:          {"replicas", "parallelism", "resources", "nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints", "taints", "allocatable"},
	page.Winner:         {"resourceSelectors", "priority", "preemption"},
	page.SchedulingType: {"replicaSchedulingType"},
}

// checkDecided refuses an example whose result would turn on a placeholder.
func (t *trial) checkDecided(written *example.Example) error {
	verb := t.Directive.Verb
	if t.Arguments.Cluster != "" && (verb == page.Value || verb == page.Manifest) {
		verb = page.Placement
	}
	keys := slices.Clone(decisiveKeys[verb])
	drop := func(moot ...string) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(moot, key) })
	}
	if len(t.Arguments.Replicas) > 0 || verb == page.Placement && t.tableHas(replicasColumn) {
		drop("replicas", "parallelism")
	}
	if len(written.Where(engine.Ref.IsPropagationPolicy)) < 2 {
		drop("priority", "preemption")
	}
	// A selector with a placeholder matches a stand-in, or a workload that has the same placeholder.
	if !slices.ContainsFunc(written.Where(engine.Ref.IsTemplate), func(m *example.Member) bool { return m.HasPods() && len(m.Guessed) == 0 }) {
		drop("resourceSelectors")
	}
	for _, member := range written.Everything() {
		for _, path := range member.Guessed {
			if !member.IsOverridePolicy() && !isMoot(member, path) && slices.ContainsFunc(path, func(key string) bool { return slices.Contains(keys, key) }) {
				return example.Lacks("%s of %s is a placeholder, and the result depends on it", path, member.Ref).WithHelp("give it a real value")
			}
		}
	}
	return nil
}

// isMoot recognises the resources that no scheduler reads: a volume's, and a limit beside a request.
func isMoot(member *example.Member, path jsontree.Path) bool {
	if at := slices.Index(path, "limits"); at >= 0 {
		return lookUp(member.Source.Tree, path[:at].Child("requests").Child(path[at+1:]...)) != nil
	}
	return slices.Contains(path, "volumeClaimTemplates") || member.Kind == "PersistentVolumeClaim"
}

func (t *trial) tableHas(c column) bool {
	return slices.Contains(t.Arguments.Columns, c.name) || t.Directive.Table != nil && hasHeader(t.Directive.Table, c)
}
