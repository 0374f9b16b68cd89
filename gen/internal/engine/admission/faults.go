package admission

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// objection is a fault as one step raised it, before echoes and duplicates are weeded out.
type objection struct {
	kind                      engine.FaultKind
	path                      jsontree.Path
	message, help, respelling string
	fitsStatus                bool
	// cause is set if the objection is a field error.
	cause fieldError
}

func (r *request) report(kind engine.FaultKind, path jsontree.Path, message string) {
	r.add(objection{kind: kind, path: path, message: message})
}

func (r *request) add(o objection) {
	o.message = oneLine(o.message)
	r.objections = append(r.objections, o)
}

var (
	address   = lazyPattern(`0x[0-9a-f]{8,}`)
	diffStart = lazyPattern(`\n(?:@@|---|[\s\x{a0}]*&?\w+\.\w+\{)`)
)

// oneLine drops the diff that follows some of upstream's messages, and joins what is left.
func oneLine(message string) string {
	if strings.Contains(message, "\n") {
		message = diffStart().Split(message, 2)[0]
		message = strings.Join(strings.Fields(message), " ")
	}
	if strings.Contains(message, "0x") {
		message = address().ReplaceAllString(message, "…")
	}
	return message
}

// faults returns one fault a field, in the order of their paths.
func (r *request) faults() []engine.Fault {
	kept := r.withoutEchoes()
	slices.SortFunc(kept, func(a, b objection) int {
		return cmp.Or(slices.CompareFunc(a.path, b.path, compareElements), rank(a.kind)-rank(b.kind),
			trueFirst(a.cause.isRequired(), b.cause.isRequired()), strings.Compare(a.message, b.message))
	})
	var faults []engine.Fault
	var first objection
	for i, o := range kept {
		if i == 0 || !slices.Equal(o.path, first.path) {
			first = o
			faults = append(faults, engine.Fault{
				Kind: o.kind, Path: o.path.String(), Message: o.message, Help: o.help, Respelling: o.respelling, FitsStatus: o.fitsStatus,
			})
			continue
		}
		fault := &faults[len(faults)-1]
		more := cmp.Or(o.cause.detail, o.message)
		if o.kind == first.kind && !first.cause.isRequired() && o.kind != engine.WrongType && !strings.Contains(fault.Message, more) {
			fault.Message += "; " + more
		}
	}
	return faults
}

// rank orders the faults of one field, the most basic first.
func rank(kind engine.FaultKind) int {
	return slices.Index([]engine.FaultKind{
		engine.TooLarge, engine.RemovedAPI, engine.UnknownField, engine.WrongType, engine.Missing, engine.Invalid, engine.Deprecated, engine.GatedOff,
	}, kind)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// compareElements puts index 2 before index 10, and numbers before names.
func compareElements(a, b string) int {
	isNumber := func(element string) bool { return strings.Trim(element, "0123456789") == "" }
	if isNumber(a) && isNumber(b) {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}
	return cmp.Or(trueFirst(isNumber(a), isNumber(b)), strings.Compare(a, b))
}
