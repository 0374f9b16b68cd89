package playground

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// objects are the manifests in a field's text, as they are written.
type objects struct {
	documents []*manifest.Document
	// commands are the lines of a report that run a program.
	commands []string
	// hasPieces is set if there is also YAML that is no whole object, and broken if some cannot be read.
	hasPieces, broken bool
}

func readObjects(text string) objects {
	text = page.WholeFile([]byte(text)).String
	block := manifest.Read(text, manifest.File)
	var commands []string
	if !block.IsPlain() {
		block, _ = manifest.ReadReport(text)
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(strings.TrimLeft(line, "> "))
			if shell.OpensCommand(line) {
				commands = append(commands, line)
			}
		}
	}
	return objects{documents: block.Documents, commands: commands, hasPieces: len(block.Fragments) > 0, broken: len(block.Diagnostics) > 0}
}

func (all objects) isEmpty() bool { return len(all.documents)+len(all.commands) == 0 && !all.hasPieces }

func (all objects) where(test func(engine.Ref) bool) []*manifest.Document {
	return slices.DeleteFunc(slices.Clone(all.documents), func(document *manifest.Document) bool { return !test(document.Ref) })
}

func (all objects) has(other *manifest.Document) bool { return len(all.where(other.Same)) > 0 }

// clusterNames lists the clusters that the propagation policies name.
func (all objects) clusterNames() (names []string) {
	for _, policy := range all.where(engine.Ref.IsPropagationPolicy) {
		jsontree.Walk(policy.Tree, func(path jsontree.Path, value jsontree.Value) {
			name, isText := value.(string)
			if isText && slices.Contains(path, "clusterNames") {
				names = append(names, name)
			}
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}
