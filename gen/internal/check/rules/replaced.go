package rules

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const replacedName diag.Rule = "replaced"

var replaced = &check.Rule{
	Name: replacedName, Severity: diag.Warning, OnBlock: findReplaced,
	Doc: "A later object of the same name in the same block overwrites an earlier one.",
	Fix: "Give the objects different names.",
}

func findReplaced(pass *check.BlockPass) error {
	type identity struct {
		engine.Ref
		destination string
	}
	seen, name := map[identity]bool{}, jsontree.Path{"metadata", "name"}
	for _, source := range pass.Sources {
		id := identity{scenario.Identity(source.Ref), source.Destination}
		if seen[id] && source.Name != "" && !source.Output && !source.IsUnknown(name) {
			pass.Report(source.At(name, diag.Diagnostic{
				Rule: replacedName, Message: "this " + source.String() + " overwrites an earlier one of the same name",
				Help: "applied together, only the last one stands; give them different names",
			}))
		}
		seen[id] = true
	}
	return nil
}
