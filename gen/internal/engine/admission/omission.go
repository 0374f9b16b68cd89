package admission

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var word = lazyPattern(`[A-Za-z][A-Za-z\d]*`)

// absence says why a fault asks for something that is not written, if it does.
func (r *request) absence(raw rawFault, fault engine.Fault) engine.Absence {
	value, _ := jsontree.Get(r.written, raw.path...)
	_, isObject := value.(jsontree.Map)
	switch {
	case fault.Reason == engine.ReasonSelectorMismatch && jsontree.LookUp(r.written, jsontree.Path{"spec", "selector"}) == nil:
		return engine.Omitted
	case raw.kind != engine.Missing && raw.kind != engine.Invalid, fault.Reason == engine.ReasonSelectorMismatch:
		return ""
	case value != nil && (!isObject || !fault.Incomplete && raw.kind != engine.Missing), len(raw.path) == 0 && !fault.Incomplete:
		return ""
	case r.namesWrittenField(raw, value), r.isNameOfSecondPort(raw.path):
		return engine.Demanded
	case value == nil && hasDefault(raw):
		return engine.Defaulted
	}
	return engine.Omitted
}

// namesWrittenField reports whether a message names a field that the author wrote. For an absent field, that
// is one beside it or beside a parent. For a rule about a mapping, it is one in that mapping.
func (r *request) namesWrittenField(raw rawFault, value jsontree.Value) bool {
	named := slices.DeleteFunc(word().FindAllString(raw.reason(), -1), func(name string) bool {
		return slices.Contains(raw.path, name) || slices.Contains([]string{"apiVersion", "kind", "metadata", "name", "spec"}, name)
	})
	has := func(object jsontree.Value) bool {
		return slices.ContainsFunc(named, func(name string) bool { _, ok := jsontree.Get(object, name); return ok })
	}
	if value != nil {
		return has(value) || len(raw.path) == 0 && has(r.written["spec"])
	}
	// Where its parent is absent as well, the author has left out more than this.
	if _, parentIsWritten := jsontree.Get(r.written, raw.path[:len(raw.path)-1]...); !parentIsWritten {
		return false
	}
	for end := range len(raw.path) {
		if parent, _ := jsontree.Get(r.written, raw.path[:end]...); has(parent) {
			return true
		}
	}
	return false
}

// reason is the message without its path and value.
func (raw rawFault) reason() string {
	if raw.cause.label != "" {
		return raw.cause.detail
	}
	return raw.message
}

// isNameOfSecondPort recognises the one rule of this sort whose message gives no reason.
func (r *request) isNameOfSecondPort(path jsontree.Path) bool {
	return r.gvk.Kind == "Service" && len(path) == 4 && path[1] == "ports" && path[3] == "name"
}

// hasDefault reports whether the server had filled in the absent field that it then rejects. For a Job,
// upstream calls restartPolicy required when it finds the pod's default there.
func hasDefault(raw rawFault) bool {
	return raw.path[len(raw.path)-1] == "restartPolicy" || raw.cause.text() != ""
}
