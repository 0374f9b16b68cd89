package rewrite

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Whole takes the fixes from the differences of one block unless all have one, since a block is corrected whole or not at all.
func Whole(differences ...[]diag.Diagnostic) {
	all := slices.Concat(differences...)
	unfixed := slices.IndexFunc(all, func(found diag.Diagnostic) bool { return found.Fix == nil })
	for _, some := range differences {
		if unfixed >= 0 {
			Withdraw(some, adviceIn(all[unfixed].Help))
		}
	}
}

// Withdraw takes the fix from each difference that has one, and adds the help that says why.
func Withdraw(differences []diag.Diagnostic, help string) {
	for i, found := range differences {
		if found.Fix != nil {
			differences[i].Fix = nil
			differences[i].Help = Help(found.Help, help)
		}
	}
}

// SameEdits reports whether two sets of differences are corrected alike.
func SameEdits(a, b []diag.Diagnostic) bool { return slices.Equal(editsOf(a), editsOf(b)) }

// HasFix reports whether some differences are corrected.
func HasFix(differences []diag.Diagnostic) bool { return len(editsOf(differences)) > 0 }

// editsOf takes each fix once, since all the differences of an output share one.
func editsOf(differences []diag.Diagnostic) (edits []diag.Edit) {
	var last *diag.Fix
	for _, found := range differences {
		if found.Fix != nil && found.Fix != last {
			edits = append(edits, found.Fix.Edits...)
			last = found.Fix
		}
	}
	return diag.Applicable(edits)
}

// Help joins pieces of advice, any of which may be empty.
func Help(pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), "; ")
}

// adviceIn returns the part of a help that is about `update`, or else all of it.
func adviceIn(help string) string { return help[max(strings.Index(help, leftAlone), 0):] }
