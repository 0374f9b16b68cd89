//go:build !js

package explain

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// read makes the report's timeline. The manifests that no step of it applies, such as a dump or another file, were there before.
func (p *player) read() error {
	err := p.admitAll()
	if err != nil {
		return err
	}
	p.Timeline = p.timeline()
	for _, source := range p.Sources.Start {
		if p.documentOf(source) != nil && (!p.isMade(source) || p.isShownAfterUse(source)) {
			p.before = append(p.before, source)
		}
	}
	err = p.addStandIns()
	if err != nil {
		return err
	}
	p.Timeline = p.timeline()
	p.dumped, _ = dumpedIn(p.written)
	p.Clusters = appendNew(p.Clusters, p.patchedClusters()...)
	if p.Plain && !p.hasNodes() && len(p.Nodes.All) == 0 && p.isAboutKarmada() {
		p.Plain = false
	}
	for _, statement := range p.Statements {
		isInput := slices.ContainsFunc(p.file.Sources, func(source *scenario.Source) bool {
			return statement.Span.Contains(p.file.Offset(source)) && (slices.Contains(p.before, source) || p.documentOf(source) == nil)
		})
		if isInput {
			statement.Unchecked = reason.TakenAsGiven.With("objects")
		} else if p.startsFromBindings() && statement.Unchecked.IsZero() {
			statement.Unchecked = reason.UnclearExample.With("outputs are compared with a run from nothing, and the report starts from a dump")
		}
	}
	return nil
}

var (
	// patchedNames matches the list in a merge patch, and the value in a JSON patch.
	patchedNames = regexp.MustCompile(`clusterNames(?:/[-\d]+)?["']?\s*(?::|,\s*["']?value["']?\s*:)\s*(\[[^\]]*|[^,}]*)`)
	clusterName  = regexp.MustCompile(`[a-z0-9][a-z0-9-]*`)
)

// patchedClusters returns those that only a patch of a policy may name.
func (p *player) patchedClusters() (names []string) {
	for _, step := range p.Steps {
		if step.Command == nil {
			continue
		}
		for _, match := range patchedNames.FindAllStringSubmatch(step.Command.Flag("patch"), -1) {
			names = append(names, clusterName.FindAllString(match[1], -1)...)
		}
	}
	return names
}

// admitAll completes the excerpts, also those that a later manifest takes the place of.
func (p *player) admitAll() error {
	p.objects = map[*scenario.Source]*scenario.Object{}
	for _, o := range p.written.Objects {
		p.objects[o.Source] = o
	}
	for _, source := range p.Sources.Start {
		if p.objects[source] != nil {
			continue
		}
		admitted, err := p.Runner.Admit(p.Context, source)
		if err != nil && !diag.IsInputError(err) {
			return err
		}
		if err == nil {
			p.objects[source] = admitted
		}
	}
	return nil
}

// documentOf returns a source as it is applied, or nil for what only Karmada's controllers write.
func (p *player) documentOf(source *scenario.Source) *manifest.Document {
	o := p.objects[source]
	if o == nil || source.Group() == "work.karmada.io" {
		return nil
	}
	document := *source.Document
	document.Object = o.Object
	document.Tree = o.Tree
	document.Elided = o.Origin != scenario.Written
	return &document
}

func (p *player) documentsOf(sources []*scenario.Source) (documents []*manifest.Document) {
	for _, source := range sources {
		document := p.documentOf(source)
		if document != nil {
			documents = append(documents, document)
		}
	}
	return documents
}

func (p *player) timeline() *timeline.Timeline {
	read := timeline.Page{
		Source: p.file.Source, Report: p.file.Outline, Nodes: p.Args.Nodes, Start: p.documentsOf(p.before),
		Clusters: slices.Concat(namesOf(p.Args.Clusters), namesOf(p.room)),
		Block: func(fence *page.Fence) timeline.Block {
			documents := p.file.HeldBy(fence, p.documentOf)
			isBefore := slices.ContainsFunc(p.before, func(source *scenario.Source) bool {
				return slices.Contains(p.file.Sources, source) && fence.Span.Contains(p.file.Offset(source))
			})
			return timeline.Block{Documents: documents, Claimed: fence.IsYAML() && (isBefore || len(documents) == 0 || slices.Contains(p.named, fence))}
		},
		File: func(name string, _ bool) ([]*manifest.Document, error) {
			other, block := p.fileNamed(name), p.file.BlockNamed(name)
			switch {
			case other != nil:
				return p.documentsOf(other.Sources), nil
			case block != nil:
				p.named = append(p.named, block)
				return p.file.HeldBy(block, p.documentOf), nil
			}
			return nil, nil
		},
		Text: func(name string) (string, bool) {
			other := p.fileNamed(name)
			if other == nil {
				return "", false
			}
			return other.Text.String, true
		},
	}
	if p.Timeline != nil {
		read.Clusters = append(read.Clusters, p.Listed...)
	}
	return timeline.Read(read)
}

// fileNamed looks only among the files to explain, so that a report can have no other read.
func (p *player) fileNamed(name string) *plan.LooseFile {
	for _, other := range p.Loose {
		if other != p.file && filepath.Base(other.Path) == path.Base(name) {
			return other
		}
	}
	return nil
}

// makerOf returns the first step that makes a source's object, or -1. A command may give that its namespace.
func (p *player) makerOf(source *scenario.Source) int {
	return slices.IndexFunc(p.Steps, func(step timeline.Step) bool {
		return slices.ContainsFunc(step.Makes(), func(made engine.Object) bool {
			return made.Kind == p.objects[source].Kind && made.Name == p.objects[source].Name && (made.Namespace == "" || made.Same(p.objects[source].Ref))
		})
	})
}

func (p *player) isMade(source *scenario.Source) bool { return p.makerOf(source) >= 0 }

// isShownAfterUse reports whether a manifest stands below the last command, with nothing made by then. People often
// tell what happened first, and give their files last.
func (p *player) isShownAfterUse(source *scenario.Source) bool {
	commands := p.Report.Commands
	if !p.Steps[p.makerOf(source)].Implied || len(commands) == 0 || !slices.Contains(p.file.Sources, source) || p.file.Offset(source) < commands[len(commands)-1].Span.End {
		return false
	}
	lastLine := p.file.Lines.Number(commands[len(commands)-1].Span.End)
	return !slices.ContainsFunc(p.Steps, func(step timeline.Step) bool { return len(step.Makes()) > 0 && step.Line <= lastLine })
}

// addStandIns assumes what a report's policies are about, if neither it nor its commands have anything to propagate.
func (p *player) addStandIns() error {
	makesTemplate := slices.ContainsFunc(p.ObjectsAfter(len(p.Steps)), func(made timeline.Object) bool { return made.JSON == nil && made.IsWorkload() })
	if makesTemplate || !p.hasPolicy() {
		return nil
	}
	staged, err := p.written.ForKarmada(p.Context)
	if diag.IsInputError(err) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, o := range staged.Objects {
		if o.Origin == scenario.Assumed && !o.IsCluster() {
			source := &scenario.Source{Document: &manifest.Document{Object: o.Object, Tree: o.Tree}}
			p.objects[source] = o
			p.before = append(p.before, source)
		}
	}
	return nil
}
