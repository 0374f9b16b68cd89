package override

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// shown is an object in its block.
type shown struct {
	*scenario.Source
	block *plan.Block
}

// example is an object with the override policies that follow it.
type example struct {
	page   *plan.Page
	object shown
	// group holds the blocks of policies that stand together, and earlier those between the object and them.
	group, earlier []*plan.Block
	// clusters are those that the page shows above the policies.
	clusters []*scenario.Source
}

func (e *example) lastBlock() *plan.Block { return e.group[len(e.group)-1] }

// reader goes down a page's blocks.
type reader struct {
	page  *plan.Page
	prose prose
	// objects are the templates so far, and policies the blocks of override policies.
	objects  []shown
	clusters []*scenario.Source
	policies []*plan.Block
	// group holds the policies that a result would now be about, and answers the results that they have.
	group   []*plan.Block
	answers []*statedResult

	examples []*example
	results  []*statedResult
}

// read returns each block of policies with the object that it selects in an earlier block, and the stated results.
func read(p *plan.Page) ([]*example, []*statedResult) {
	r := &reader{page: p, prose: readProse(p.Source)}
	for i, b := range p.Blocks {
		switch {
		case b.Owner != nil || len(b.Diagnostics) > 0:
			r.passOver(b)
		case len(policiesIn(b)) > 0:
			r.addPolicies(b)
		case !r.addResult(b, p.Blocks[i+1:]):
			r.addObjects(b)
		}
	}
	return r.examples, r.results
}

func policiesIn(b *plan.Block) []*scenario.Source {
	all := slices.Concat(b.Sources, plan.SourcesOf(b.Parts, b.In))
	return slices.DeleteFunc(all, func(s *scenario.Source) bool { return !s.IsOverridePolicy() || s.Output })
}

func selectorsIn(b *plan.Block) (selectors []jsontree.Map) {
	for _, policy := range policiesIn(b) {
		selectors = append(selectors, jsontree.Maps(policy.Tree, "spec", "resourceSelectors")...)
	}
	return selectors
}

func (r *reader) endGroup() {
	r.group = nil
	r.answers = nil
}

// passOver takes a block that is no example. What follows may be about it, and so not about what came before.
func (r *reader) passOver(b *plan.Block) {
	if len(b.Diagnostics) > 0 || len(policiesIn(b)) > 0 {
		r.endGroup()
	}
	if len(b.Diagnostics) > 0 {
		r.objects = nil
	}
	if b.Owner != nil && b.Owner.Verb.Role == plan.Exempt && len(r.group) == 0 {
		r.objects = slices.DeleteFunc(r.objects, func(o shown) bool { return slices.ContainsFunc(b.Documents, o.isShownBy) })
	}
}

func (r *reader) addObjects(b *plan.Block) {
	for _, source := range b.Sources {
		switch {
		case source.IsCluster():
			r.clusters = append(r.clusters, source)
		case source.IsTemplate() && !source.Output:
			// A new object opens a new example, unless it is another that the policies may select.
			if len(r.answers) > 0 || slices.ContainsFunc(r.objects, func(o shown) bool { return o.isShownBy(source.Document) }) {
				r.endGroup()
			}
			r.objects = append(r.objects, shown{source, b})
		}
	}
}

func (r *reader) addPolicies(b *plan.Block) {
	r.addObjects(b)
	if len(r.answers) > 0 || len(r.group) > 0 && r.group[0].Fence.Section != b.Fence.Section {
		r.endGroup()
	}
	r.group = append(slices.Clip(r.group), b)
	r.policies = append(r.policies, b)
	for _, object := range r.selected(b) {
		// Within one block, the rule `invalid` sees them together.
		if object.block != b && !r.prose.changesObjects(between(object.block, b)) {
			r.examples = append(r.examples, r.exampleOf(object))
		}
	}
}

func (r *reader) exampleOf(object shown) *example {
	e := &example{page: r.page, object: object, group: r.group, clusters: slices.Clip(r.clusters)}
	for _, b := range r.policies {
		if b.Offset() >= object.block.Offset() && !slices.Contains(r.group, b) {
			e.earlier = append(e.earlier, b)
		}
	}
	return e
}

func between(first, last *plan.Block) diag.Span {
	return diag.Span{Start: min(first.Fence.Span.End, last.Fence.Span.Start), End: last.Fence.Span.Start}
}

// maxSelected bounds the objects that one block of policies is tried on.
const maxSelected = 8

// selected returns the objects that a block's policies seem meant for, the nearest first. Whether they do select one is
// for Karmada to say. A policy that shows no selector is taken to be about the nearest object alone.
func (r *reader) selected(b *plan.Block) (objects []shown) {
	selectors := selectorsIn(b)
	for _, object := range slices.Backward(r.objects) {
		isOfKind := func(selector jsontree.Map) bool { return selector["kind"] == object.Kind }
		isNamed := func(selector jsontree.Map) bool { return isOfKind(selector) && selector["name"] == object.Name }
		isNear := object.block.Fence.Section == b.Fence.Section || r.prose.sectionNames(b.Fence, object.Name)
		isLatest := !slices.ContainsFunc(objects, func(later shown) bool { return later.isShownBy(object.Document) })
		switch {
		case len(objects) == maxSelected:
			return objects
		case len(selectors) == 0 && isNear:
			return []shown{object}
		case isLatest && (slices.ContainsFunc(selectors, isNamed) || isNear && slices.ContainsFunc(selectors, isOfKind)):
			objects = append(objects, object)
		}
	}
	return objects
}

// isShownBy reports whether a document shows the same object, as far as the two give names.
func (o shown) isShownBy(d *manifest.Document) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return o.Kind == d.Kind && o.Group() == d.Group() && agree(o.Name, d.Name) && agree(o.Namespace, d.Namespace)
}
