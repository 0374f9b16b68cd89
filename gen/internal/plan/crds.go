package plan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/memo"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Runner runs scenarios with some arguments' settings. The page's CRDs count in this order: those of the files that
// the example uses, those above an offset, and those below it.
func (p *Page) Runner(values args.Values, offset int, used []*scenario.Source) scenario.Runner {
	nearest := func(ref engine.Ref) (project.CRD, bool) {
		if !strings.Contains(ref.Group(), ".") {
			return project.CRD{}, false
		}
		p.noteGroup(ref)
		var above, below []project.CRD
		for _, b := range p.Blocks {
			if b.Owner == nil && b.Offset() <= offset {
				above = appendCRDs(above, b.Sources)
			} else if b.Owner == nil {
				below = appendCRDs(below, b.Sources)
			}
		}
		above = appendCRDs(above, used)
		slices.Reverse(above)
		return p.CRDs.Nearest(ref, append(above, below...), p.Absolute)
	}
	backend := p.Backend(values.Release)
	return scenario.Runner{
		Engine: backend.Engine, Settings: values.Settings, Next: backend.Release == engine.Next,
		CRD: func(ref engine.Ref) (engine.Object, bool) {
			crd, found := nearest(ref)
			// Whether an object passes can turn on any definition of its kind.
			for _, read := range append(p.CRDs.Others(crd, p.Absolute), crd) {
				if read.Path != "" && !slices.Contains(p.Reads, read.Path) {
					p.Reads = append(p.Reads, read.Path)
				}
			}
			return crd.Object, found
		},
		OtherCRDs: func(ref engine.Ref) (others []engine.Object) {
			crd, _ := nearest(ref)
			for _, other := range p.CRDs.Others(crd, p.Absolute) {
				others = append(others, other.Object)
			}
			return others
		},
	}
}

// projectCRDs returns every CRD of the project, all of which the file then depends on.
func (p *Page) projectCRDs() crdSet {
	p.Files.Note(project.Access{Question: project.Definitions})
	return p.allCRDs()
}

// AllCRDs returns the CRDs of the project and of the page, and a hash of them.
func (p *Page) AllCRDs() ([]engine.Object, memo.Key) {
	var own []project.CRD
	for _, b := range p.Blocks {
		own = appendCRDs(own, b.Sources)
	}
	all := p.allCRDs().with(own)
	return all.objects, all.digest
}

// NoteNamedKinds has the file depend on the project's CRDs, and read those whose kinds its text names.
func (p *Page) NoteNamedKinds() {
	p.Files.Note(project.Access{Question: project.Definitions})
	for _, crd := range p.CRDs.All() {
		if bytes.Contains(p.Source, []byte(crd.Defines)) && !slices.Contains(p.Reads, crd.Path) {
			p.Reads = append(p.Reads, crd.Path)
		}
	}
}

func (p *Page) noteGroup(ref engine.Ref) {
	if strings.Contains(ref.Group(), ".") {
		p.Files.Note(project.Access{Question: project.Definitions, Name: ref.Group()})
	}
}

// NoteNamedGroups has the file depend on the CRDs of each API group that its blocks name. A block whose results came
// from a copy on another page has not asked for them itself.
func (p *Page) NoteNamedGroups() {
	for _, b := range p.Blocks {
		for _, document := range b.Documents {
			jsontree.Walk(document.Tree, func(path jsontree.Path, value jsontree.Value) {
				version, isText := value.(string)
				if isText && path[len(path)-1] == "apiVersion" {
					p.noteGroup(engine.Ref{APIVersion: version})
				}
			})
		}
	}
}

func appendCRDs(crds []project.CRD, sources []*scenario.Source) []project.CRD {
	for _, source := range sources {
		if crd, ok := project.Definition(source.Document, ""); ok {
			crds = append(crds, crd)
		}
	}
	return crds
}
