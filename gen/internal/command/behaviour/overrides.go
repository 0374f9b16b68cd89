package behaviour

import (
	"cmp"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// delivered looks past a placement that stays the same, at what overrides make of the object on each cluster.
func (e Example) delivered() Example {
	if !e.Same() || e.Before.Split == nil || e.Before.Evidence == nil || e.After.Evidence == nil {
		return e
	}
	before, after := *e.Before, *e.After
	if before.Actual, after.Actual = overridden(&before), overridden(&after); sameTable(before.Actual, after.Actual) {
		return e
	}
	return Example{File: e.File, Before: &before, After: &after, Delivered: true}
}

// overridden lists the fields that overrides change, in the last row of a placement.
func overridden(proof *check.Result) table.Text {
	fields := table.Text{Header: []string{"cluster", "field", "value"}}
	if trials := proof.Evidence.Result.Trials; len(trials) > 0 {
		states := trials[len(trials)-1].Branches[0].States
		binding, _ := states[len(states)-1].Binding(proof.Subject)
		for _, delivery := range binding.Deliveries {
			if len(delivery.Base) == 0 || len(delivery.JSON) == 0 {
				fields.Rows = append(fields.Rows, []string{delivery.Cluster, "-", cmp.Or(delivery.Failure, "not known")})
				continue
			}
			for _, change := range jsontree.Diff(jsontree.DecodeMap(delivery.Base), jsontree.DecodeMap(delivery.JSON)) {
				value := "removed"
				if change.After != nil {
					value = jsontree.Text(change.After)
				}
				fields.Rows = append(fields.Rows, []string{delivery.Cluster, change.Path.String(), value})
			}
		}
	}
	if len(fields.Rows) == 0 {
		fields.Rows = [][]string{{"every one", "-", "as written"}}
	}
	return fields
}
