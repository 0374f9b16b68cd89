package driver

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// runner runs scenarios with some arguments' settings. The page's CRDs count in this order: those of the files that
// the example uses, those above an offset, and those below it.
func (c *checker) runner(values args.Values, offset int, used []*scenario.Source) scenario.Runner {
	nearest := func(ref engine.Ref) (project.CRD, bool) {
		if !strings.Contains(ref.Group(), ".") {
			return project.CRD{}, false
		}
		c.noteGroup(ref)
		var above, below []project.CRD
		for _, b := range c.blocks {
			if b.owner == nil && b.offset() <= offset {
				above = appendCRDs(above, b.sources)
			} else if b.owner == nil {
				below = appendCRDs(below, b.sources)
			}
		}
		above = appendCRDs(above, used)
		slices.Reverse(above)
		return c.crds.Nearest(ref, append(above, below...), c.file.Absolute)
	}
	j := c.judgeOf(values)
	return scenario.Runner{
		Engine: j.engine, Settings: values.Settings, Next: j.release == engine.Next,
		CRD: func(ref engine.Ref) (engine.Object, bool) {
			crd, found := nearest(ref)
			// Whether an object passes can turn on any definition of its kind.
			for _, read := range append(c.crds.Others(crd, c.file.Absolute), crd) {
				if read.Path != "" && !slices.Contains(c.file.Reads, read.Path) {
					c.file.Reads = append(c.file.Reads, read.Path)
				}
			}
			return crd.Object, found
		},
		OtherCRDs: func(ref engine.Ref) (others []engine.Object) {
			crd, _ := nearest(ref)
			for _, other := range c.crds.Others(crd, c.file.Absolute) {
				others = append(others, other.Object)
			}
			return others
		},
	}
}

// projectCRDs returns every CRD of the project, all of which the file then depends on.
func (c *checker) projectCRDs() crdSet {
	c.files.Note(project.Access{Question: project.Definitions})
	return c.allCRDs()
}

func (c *checker) noteGroup(ref engine.Ref) {
	if strings.Contains(ref.Group(), ".") {
		c.files.Note(project.Access{Question: project.Definitions, Name: ref.Group()})
	}
}

// noteNamedGroups has the file depend on the CRDs of each API group that its blocks name. A block whose outcome came
// from a copy on another page has not asked for them itself.
func (c *checker) noteNamedGroups() {
	for _, b := range c.blocks {
		for _, document := range b.Documents {
			jsontree.Walk(document.Tree, func(path jsontree.Path, value jsontree.Value) {
				version, isText := value.(string)
				if isText && path[len(path)-1] == "apiVersion" {
					c.noteGroup(engine.Ref{APIVersion: version})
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
