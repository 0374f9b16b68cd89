package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// idleArguments warns on a directive whose result does not mean what its reader would think.
func idleArguments(pass *check.ScenarioPass, claim *plan.Claim) {
	warn := func(detail, message, help string) {
		pass.Report(diag.Diagnostic{Rule: diag.NoEffect, Span: claim.Span, Message: message, Help: help, Detail: detail})
	}
	for _, branch := range pass.Branches {
		for step, state := range branch.States {
			for _, cause := range state.NoEffect {
				if step > 0 {
					cause = fmt.Sprintf("step %d (%s) decides nothing: %s", step, pass.Scenario.Args.Steps[step-1].Label, cause)
				}
				warn(fmt.Sprint("step ", step), cause, "")
			}
		}
	}
	if !claim.Verb.ShowsPlacement && !claim.Args.Own(args.Clusters) {
		return
	}
	stated, requested := statedResources(pass.Scenario), false
	var idle *engine.Binding
	var suspended []string
	pass.EachBinding(func(_ int, binding engine.Binding) {
		unrequested := len(stated) > 0 && !slices.ContainsFunc(stated, func(name string) bool { return !slices.Contains(binding.Unrequested, name) })
		if unrequested {
			idle = &binding
		}
		requested = requested || binding.HasReplicas && binding.Policy != nil && !unrequested
		suspended = append(suspended, binding.Suspended...)
	})
	if idle != nil && !requested {
		warn("capacity", fmt.Sprintf("the clusters' %s decides nothing, since %s requests none", strings.Join(stated, " and "), idle.Object),
			"show a workload with resources.requests, or state the capacity in `pods`")
	}
	if slices.Sort(suspended); len(suspended) > 0 && claim.Verb.ShowsPlacement && !mentionsSuspension(claim.Table) {
		warn("suspended", fmt.Sprintf("dispatching to %s is suspended, so the table shows what is scheduled and not what is sent", strings.Join(slices.Compact(suspended), ", ")),
			"say \"dispatching is suspended\" in an `outcome` column")
	}
}

// statedResources lists what the page says that clusters have, but for pods, which every replica takes.
func statedResources(staged *scenario.Scenario) (names []string) {
	for _, place := range staged.Args.Clusters {
		names = slices.AppendSeq(names, maps.Keys(place.Resources))
	}
	for _, cluster := range staged.Where(engine.Ref.IsCluster) {
		if cluster.IsWritten() {
			// A whole status lists all that a cluster has, and means nothing by it.
			if free := jsontree.At[jsontree.Map](cluster.Source.Tree, "status", "resourceSummary", "allocatable"); free["pods"] == nil {
				names = append(names, jsontree.Keys(free)...)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "pods" })
}

func mentionsSuspension(stated *page.Table) bool {
	return stated == nil || slices.ContainsFunc(stated.Rows, func(row page.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell page.Cell) bool { return strings.Contains(strings.ToLower(cell.Text), "suspend") })
	})
}
