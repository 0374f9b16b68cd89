package override

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/project/era"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// statedResult is a block that shows an object after its overrides.
type statedResult struct {
	block *plan.Block
	// pieces are the block's documents, or its one fragment.
	pieces []piece
	leadIn leadIn
	// isAlone is set if the policies have no other result, which might be that of another cluster.
	isAlone bool
	// withheld, if set, is why the page's structure allows no verdict.
	withheld reason.Reason
}

// piece is some YAML that states an object or a part of one.
type piece struct {
	*manifest.Document
	// root leads to the stated value in the document's tree. It is empty for a whole object.
	root    jsontree.Path
	example *example
}

// addResult reports whether a block is the result of the policies above it.
func (r *reader) addResult(b *plan.Block, below []*plan.Block) bool {
	if len(r.group) == 0 {
		return false
	}
	last := r.group[len(r.group)-1]
	lead := r.prose.leadInOf(b)
	inSection := b.Fence.Section == last.Fence.Section || resultHeading.MatchString(b.Fence.Section.Heading)
	if !inSection || lead.role() == input || r.prose.readsObjects(between(last, b)) {
		return false
	}
	pieces := r.piecesOf(b)
	if len(pieces) == 0 {
		return false
	}
	stated := &statedResult{block: b, pieces: pieces, leadIn: lead, isAlone: len(r.answers) == 0 && len(pieces) == 1}
	isGiven := lead.role() == result || resultHeading.MatchString(b.Fence.Section.Heading) || len(lead.among(clusterNames(r.group))) > 0
	lacksObject := slices.ContainsFunc(pieces, func(p piece) bool { return p.example == nil })
	switch {
	case !isGiven && (lacksObject || opensExample(b, below)):
		return false
	case lacksObject && len(b.Documents) > 0 && !isSelectedKind(last, b.Documents[0].Kind):
		return false
	case era.IsPast(r.page.Project.Relative(r.page.Absolute), r.page.Source):
		stated.withheld = reason.PastResult.With()
	case lacksObject:
		stated.withheld = reason.MissingInput.With("the page does not show the object as it is before the override")
	case !isGiven:
		stated.withheld = reason.UnclearResult.With("the prose does not say that it is the result of the override above")
	case lead.supposes(len(r.answers) == 0):
		stated.withheld = reason.UnclearResult.With("the prose gives it for another case than the policy above")
	case r.prose.changesObjects(between(pieces[0].example.object.block, b)):
		stated.withheld = reason.UnclearResult.With("a command above may have changed the object or the policy")
	}
	if len(r.answers) > 0 {
		r.answers[0].isAlone = false
	}
	r.answers = append(r.answers, stated)
	r.results = append(r.results, stated)
	// What is not plainly a result may be the object of a later policy.
	return isGiven
}

// opensExample reports whether a block has whole objects, and the next one has a policy for them.
func opensExample(b *plan.Block, below []*plan.Block) bool {
	return len(b.Documents) > 0 && len(below) > 0 && below[0].Fence.Section == b.Fence.Section && len(policiesIn(below[0])) > 0
}

func isSelectedKind(policies *plan.Block, kind string) bool {
	return slices.ContainsFunc(selectorsIn(policies), func(selector jsontree.Map) bool { return selector["kind"] == kind })
}

// piecesOf returns nothing for a block that can be no result, such as one that a command applies.
func (r *reader) piecesOf(b *plan.Block) (pieces []piece) {
	if len(b.Documents) == 0 {
		return r.fragmentOf(b)
	}
	for _, d := range b.Documents {
		if !d.IsTemplate() || d.Applied || d.Templated {
			return nil
		}
		pieces = append(pieces, piece{Document: d, example: r.exampleFor(d, r.prose.leadInOf(b))})
	}
	return pieces
}

// exampleFor returns that of the latest object which a document shows again, or nil. A result whose name the page has
// not shown is of the one object of its kind that the policies select, and has that name wrong.
func (r *reader) exampleFor(d *manifest.Document, lead leadIn) *example {
	for _, object := range slices.Backward(r.objects) {
		if object.isShownBy(d) {
			return r.exampleOf(object)
		}
	}
	last := r.group[len(r.group)-1]
	ofKind := slices.DeleteFunc(r.selected(last), func(o shown) bool { return o.Kind != d.Kind })
	selectors := selectorsIn(last)
	isOnlyOne := len(ofKind) == 1 && len(selectors) == 1 && selectors[0]["name"] == ofKind[0].Name
	if isOnlyOne && lead.role() == result && !lead.mayBeOfOtherClusters() {
		return r.exampleOf(ofKind[0])
	}
	return nil
}

// fragmentRoot holds a fragment, which may be a list, until its place in the object is known.
var fragmentRoot = jsontree.Path{"fragment"}

func (r *reader) fragmentOf(b *plan.Block) []piece {
	isPolicy := func(d *manifest.Document) bool { return d.IsPropagationPolicy() && !d.Shared }
	if b.Shown != nil || manifest.NamesSettings(b.Fence.Title) || slices.ContainsFunc(b.Parts, isPolicy) {
		return nil
	}
	held := manifest.ReadSubset(b.Text.String, fragmentRoot)
	if len(held.Documents) == 0 {
		return nil
	}
	stated := piece{Document: held.Documents[0], root: fragmentRoot}
	if jsontree.IsLeaf(stated.value()) {
		return nil
	}
	objects := r.selected(r.group[len(r.group)-1])
	named := slices.DeleteFunc(slices.Clone(objects), func(o shown) bool { return len(r.prose.leadInOf(b).among([]string{o.Name})) == 0 })
	switch {
	case len(objects) == 1:
		stated.example = r.exampleOf(objects[0])
	case len(named) == 1:
		stated.example = r.exampleOf(named[0])
	}
	return []piece{stated}
}

func (p piece) value() jsontree.Value { return jsontree.LookUp(p.Tree, p.root) }
