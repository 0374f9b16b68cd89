package claim

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/jsontree"
	"github.com/docproof/docproof/gen/internal/page"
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
	page.Placement:      {"placement", "priority", "preemption", "replicas", "parallelism", "resources", "taints", "resourceSummary"},
	page.Nodes:          {"replicas", "parallelism", "resources", "nodeSelector", "nodeName", "affinity", "tolerations", "topologySpreadConstraints", "taints", "allocatable"},
	page.Winner:         {"priority", "preemption"},
	page.SchedulingType: {"replicaSchedulingType"},
}

// checkDecided refuses an example whose result would turn on a placeholder.
func (t *trial) checkDecided(written *example.Example) error {
	keys := decisiveKeys[t.Directive.Verb]
	if len(t.Arguments.Replicas) > 0 || t.Directive.Verb == page.Placement && t.tableHas(replicasColumn) {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "replicas" || key == "parallelism" })
	}
	for _, member := range written.Everything() {
		for _, path := range member.Guessed {
			if !member.IsOverridePolicy() && slices.ContainsFunc(path, func(key string) bool { return slices.Contains(keys, key) }) {
				return example.Lacks("%s of %s is a placeholder, and the result depends on it", path, member.Ref).WithHelp("give it a real value")
			}
		}
	}
	return nil
}

func (t *trial) tableHas(c column) bool {
	return slices.Contains(t.Arguments.Columns, c.name) || t.Directive.Table != nil && hasHeader(t.Directive.Table, c)
}
