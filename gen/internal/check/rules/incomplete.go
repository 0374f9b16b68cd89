package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const incompleteName diag.Rule = "incomplete"

var incomplete = &check.Rule{
	Name: incompleteName, Severity: diag.Warning, OnBlock: findIncomplete,
	Doc: "An object looks whole, and lacks a required field. It was checked as an excerpt.",
	Fix: "Add the field, or mark the object as an excerpt with a line of `# ...`.",
}

func findIncomplete(pass *check.BlockPass) error {
	for _, object := range pass.Admitted {
		lacks := object.Lacks()
		if len(lacks) == 0 || !looksWhole(object.Source.Tree, lacks) {
			continue
		}
		var names []string
		for _, path := range lacks {
			names = append(names, describeGap(object.Source.Tree, path))
		}
		pass.ReportAt(object, lacks[0], diag.Diagnostic{
			Rule:    incompleteName,
			Message: fmt.Sprintf("a server would reject this %s, which lacks %s", object.Kind, strings.Join(names, ", ")),
			Help:    "add what it lacks or, if this is an excerpt, say so with a line of `# ...` inside it",
		})
	}
	return nil
}

func describeGap(written jsontree.Map, path jsontree.Path) string {
	switch {
	case len(path) == 0:
		return "a required field"
	case jsontree.LookUp(written, path) != nil:
		return "a required field of " + path.String()
	}
	return path.String()
}

// valuesForEachGap is how many values an object must show, outside its metadata, for each field that it lacks.
const valuesForEachGap = 3

// looksWhole tells an object that a reader would copy from one that shows a field or two. The former has
// metadata, many values for each gap, and more fields beside each gap than are missing there.
func looksWhole(written jsontree.Map, lacks []jsontree.Path) bool {
	values := 0
	jsontree.Walk(written, func(path jsontree.Path, value jsontree.Value) {
		if jsontree.IsLeaf(value) && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, path[0]) {
			values++
		}
	})
	if written["metadata"] == nil || values < valuesForEachGap*len(lacks) {
		return false
	}
	missing := map[string]int{}
	for _, path := range lacks {
		parent, _ := jsontree.Resolve(written, path)
		missing[parent.String()]++
		shown := len(jsontree.At[jsontree.Map](written, parent...))
		// A spec with one field is how most excerpts look, however much that field holds.
		if slices.Equal(parent, jsontree.Path{"spec"}) {
			shown--
		}
		if missing[parent.String()] > shown {
			return false
		}
	}
	return true
}
