package admission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// rawFault is a fault as one step raised it, before cascading errors and duplicates are dropped.
type rawFault struct {
	kind                      engine.FaultKind
	path                      jsontree.Path
	message, help, respelling string
	fitsStatus, fitsBelow     bool
	gate                      string
	// cause is set if the fault is a field error.
	cause fieldError
}

func (r *request) report(kind engine.FaultKind, path jsontree.Path, message string) {
	r.add(rawFault{kind: kind, path: path, message: message})
}

func (r *request) add(o rawFault) {
	o.message = oneLine(o.message)
	r.rawFaults = append(r.rawFaults, o)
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
	kept := r.withoutCascadingErrors()
	slices.SortFunc(kept, func(a, b rawFault) int {
		return cmp.Or(slices.CompareFunc(a.path, b.path, compareElements), rank(a.kind)-rank(b.kind),
			trueFirst(a.cause.isRequired(), b.cause.isRequired()), strings.Compare(a.message, b.message))
	})
	var faults []engine.Fault
	var first rawFault
	for i, o := range kept {
		if i == 0 || !slices.Equal(o.path, first.path) {
			first = o
			faults = append(faults, engine.Fault{Kind: o.kind, Path: o.path.String(), Message: o.message,
				Help: o.help, Gate: o.gate, Respelling: o.respelling, FitsStatus: o.fitsStatus, FitsBelow: o.fitsBelow, Reason: engine.Reason(errorTypes[o.cause.label])})
		} else if last, more := &faults[len(faults)-1], cmp.Or(o.cause.detail, o.message); o.kind == first.kind &&
			!first.cause.isRequired() && o.kind != engine.WrongType && !strings.Contains(last.Message, more) {
			last.Message += "; " + more
		}
		last := &faults[len(faults)-1]
		classify(last)
		last.Absence = r.absence(first, *last)
	}
	if r.truncated && len(faults) > 0 {
		faults[len(faults)-1].Help = fmt.Sprintf("this %s has more errors: only the first %d are shown", r.gvk.Kind, maxFieldErrors)
	}
	return faults
}

var (
	wantsMore = lazyPattern(`(?i)required|must (be )?(specif|set|provid|have|populate|enabled in one)|at least one|exactly one|(not be|is) empty|no such key|missing`)
	wantsLess = lazyPattern(`(?i)at most|more than|too many|mutually|both|duplicate`)
	details   = lazyPattern("must be of type (\\w+)|when `([^`]+)`| (\\S+) limit of ")
)

// classify fills in what upstream says only in words. Nothing outside the engine reads those words.
func classify(f *engine.Fault) {
	f.Incomplete = wantsMore().MatchString(f.Message) && !wantsLess().MatchString(f.Message)
	for _, match := range details().FindAllStringSubmatch(f.Message, -1) {
		f.WantType, f.When, f.Limit = cmp.Or(f.WantType, match[1]), cmp.Or(f.When, match[2]), cmp.Or(f.Limit, match[3])
	}
	if strings.HasSuffix(f.Path, "template.metadata.labels") && strings.Contains(f.Message, "`selector` does not match") {
		f.Reason = engine.ReasonSelectorMismatch
	}
}

// rank orders the faults of one field, the most basic first.
func rank(kind engine.FaultKind) int {
	return slices.Index([]engine.FaultKind{
		engine.TooLarge, engine.RemovedAPI, engine.UnknownField, engine.WrongType, engine.Missing, engine.Invalid, engine.Deprecated, engine.GatedOff,
	}, kind)
}

func trueFirst(a, b bool) int {
	order := map[bool]int{true: 0, false: 1}
	return order[a] - order[b]
}

// compareElements puts index 2 before index 10, and numbers before names.
func compareElements(a, b string) int {
	isNumber := func(element string) bool { return strings.Trim(element, "0123456789") == "" }
	if isNumber(a) && isNumber(b) {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	}
	return cmp.Or(trueFirst(isNumber(a), isNumber(b)), strings.Compare(a, b))
}
