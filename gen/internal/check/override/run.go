package override

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// readings lists the sets of policies that may be in place. A page seldom says whether a policy is an alternative to the
// one before or an addition, so the last block counts alone, with its group, and with all since the object.
func (e *example) readings(isSeveral bool) [][]*plan.Block {
	all := [][]*plan.Block{e.group[len(e.group)-1:], e.group, slices.Concat(e.earlier, e.group)}
	all = slices.CompactFunc(all, slices.Equal)
	if isSeveral && len(all) > 1 && len(policiesIn(e.lastBlock())) == 1 {
		return all[1:]
	}
	return all
}

// run is what Karmada sends of an object under some policies.
type run struct {
	staged     *scenario.Scenario
	object     *scenario.Object
	policies   []*scenario.Object
	deliveries []engine.Delivery
	// hasFleet is set if the page gives the clusters.
	hasFleet bool
}

// unnamedClusters stand for those that no policy names. The first is given what a rule's selector asks for.
var unnamedClusters = []string{"member", "other-member"}

// run sends the object to every cluster, whatever the page's propagation policies say.
func (e *example) run(ctx context.Context, blocks []*plan.Block) (*run, error) {
	last := e.lastBlock()
	used, err := e.page.UsedFleet(last)
	if err != nil {
		return nil, err
	}
	sources := slices.Concat(plan.SourcesOf(used, diag.Nowhere), e.clusters)
	r := &run{hasFleet: len(sources)+len(last.Args.Clusters) > 0}
	sources = append(sources, e.object.Source)
	for _, b := range blocks {
		sources = append(sources, policiesIn(b)...)
	}
	values := last.Args
	values.Object = args.Name{}
	values.Steps = nil
	written, err := e.page.Runner(values, last.Offset(), nil).Assemble(ctx, values, scenario.Sources{Start: sources})
	if err != nil {
		return nil, err
	}
	err = written.CheckAdmitted()
	if err != nil {
		return nil, err
	}
	templates := written.Where(engine.Ref.IsTemplate)
	if len(templates) == 0 {
		return nil, diag.Invalidf("%s is not something that is propagated", e.object.Ref)
	}
	r.object = templates[0]
	r.policies = written.Where(engine.Ref.IsOverridePolicy)
	written.KnownClusters = slices.Concat(unnamedClusters, clusterNames(blocks))
	r.staged, err = written.ForKarmada(ctx)
	if err != nil {
		return nil, err
	}
	evidence, err := r.staged.Propagate(ctx, engine.Propagate{Deliver: true})
	if err != nil {
		return nil, err
	}
	binding, _ := check.BindingOf(evidence.Result.Trials[0].Branches[0].States[0], r.staged, r.object.Ref)
	r.deliveries = binding.Deliveries
	return r, nil
}

// targetsOf returns the targetCluster of each rule that has one.
func targetsOf(policy jsontree.Map) (targets []jsontree.Map) {
	for _, rule := range append(jsontree.Maps(policy, "spec", "overrideRules"), jsontree.At[jsontree.Map](policy, "spec")) {
		target := jsontree.At[jsontree.Map](rule, "targetCluster")
		if len(target) > 0 {
			targets = append(targets, target)
		}
	}
	return targets
}

// clusterNames returns the clusters that some policies name.
func clusterNames(blocks []*plan.Block) (names []string) {
	for _, b := range blocks {
		for _, policy := range policiesIn(b) {
			for _, target := range targetsOf(policy.Tree) {
				names = slices.Concat(names, jsontree.Strings(target, "clusterNames"), jsontree.Strings(target, "exclude"))
			}
		}
	}
	return names
}

func (r *run) targets() (all []jsontree.Map) {
	for _, policy := range r.policies {
		all = append(all, targetsOf(policy.Tree)...)
	}
	return all
}

// guessesClusters reports whether a rule goes by labels or fields that the page's clusters are not shown with.
func (r *run) guessesClusters() bool {
	return !r.hasFleet && slices.ContainsFunc(r.targets(), func(target jsontree.Map) bool {
		return target["labelSelector"] != nil || target["fieldSelector"] != nil
	})
}

// knownNames lists the clusters of which it is certain which rules apply to them.
func (r *run) knownNames() (names []string) {
	for _, delivery := range r.deliveries {
		if r.hasFleet || !r.guessesClusters() && !slices.Contains(unnamedClusters, delivery.Cluster) {
			names = append(names, delivery.Cluster)
		}
	}
	return names
}
