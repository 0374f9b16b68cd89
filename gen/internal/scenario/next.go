package scenario

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// mayBeNewField reports whether a fault is an unknown field that the next release of Karmada may have: one that is
// neither misspelt nor misplaced.
func (o *Object) mayBeNewField(fault engine.Fault) bool {
	return o.newerThan != "" && o.IsKarmada() && fault.Kind == engine.UnknownField && fault.Help == "" && !fault.FitsBelow && !fault.FitsStatus
}

// HasOnlyNewFields reports whether the object is rejected for nothing but fields that the next release may have.
func (o *Object) HasOnlyNewFields() bool {
	return o.AtFault() && !slices.ContainsFunc(o.Faults, func(fault engine.Fault) bool { return fault.Kind.Rejects() && !o.mayBeNewField(fault) })
}

func (o *Object) allowingNewFields(fault engine.Fault, diagnostic diag.Diagnostic) diag.Diagnostic {
	if o.mayBeNewField(fault) && diagnostic.Help == "" {
		return diagnostic.InNextRelease(o.newerThan, "this field")
	}
	return diagnostic
}
