package timeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/cmdline"
)

// fillNodePlaceholders makes a name such as <your-node> that of the node which the page shows it to be.
func (r *reader) fillNodePlaceholders(nodes Nodes) {
	commands := slices.Collect(r.commands())
	meant := map[string]string{}
	for i, c := range commands {
		asked := &c.Invocation.Command
		for _, named := range asked.Resources() {
			if !named.IsNode() || !cmdline.IsPlaceholder(named.Name) || len(c.Faults) > 0 {
				continue
			}
			if _, tried := meant[named.Name]; !tried && len(meant) < maxNodes {
				others := slices.Collect(maps.Values(meant))
				meant[named.Name] = nodeMeantBy(commands[i:], slices.DeleteFunc(nodes.Names(), func(name string) bool { return slices.Contains(others, name) }))
			}
			if meant[named.Name] == "" {
				continue
			}
			asked.Args = slices.Clone(asked.Args)
			for n, arg := range asked.Args {
				asked.Args[n] = strings.Replace(arg, named.Name, meant[named.Name], 1)
			}
			c.Recheck()
		}
	}
}

// nodeMeantBy returns the one node that the first of some commands can be for, or "". Its own reply says best, then a
// list of nodes with its label, and then where the next pods go.
func nodeMeantBy(commands []*command, free []string) string {
	first := commands[0]
	only := func(names []string) string {
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(free, name) })
		if len(names) != 1 {
			return ""
		}
		return names[0]
	}
	if node := cmp.Or(only(nodesNamedBy(first)), only(free)); node != "" || first.Invocation.Command.Verb != engine.VerbLabel {
		return node
	}
	set := engine.LabelsIn(strings.Join(first.Invocation.Command.Changes(), ","))
	for _, c := range commands {
		if !printsNodeTable(c) {
			continue
		}
		var labelled []string
		for _, row := range readListing(c.output.Text()).rows {
			for key, value := range labelsIn(c.Invocation.Command, row) {
				if wanted, isSet := set[key]; isSet && wanted == value {
					labelled = append(labelled, row["NAME"])
				}
			}
		}
		if len(labelled) > 0 {
			return only(labelled)
		}
	}
	for _, c := range commands {
		if len(c.Invocation.Command.Shown) > 0 && len(set) > 0 {
			return only(nodesNamedBy(c))
		}
	}
	return ""
}
