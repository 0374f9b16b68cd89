package example

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	wantsMore = regexp.MustCompile(`(?i)required|must (be )?(specif|set|provid|have|populate|enabled in one)|at least one|exactly one|(not be|is) empty|no such key|missing`)
	wantsLess = regexp.MustCompile(`(?i)at most|more than|too many|mutually|both|duplicate`)
)

// elisionExcuses reports whether a fault that survived completion is still about something absent.
func elisionExcuses(fault engine.Fault, document *manifest.Document) bool {
	written := document.Tree
	if fault.Kind == engine.RemovedAPI || fault.Kind == engine.TooLarge {
		return false
	}
	path, present := jsontree.Resolve(written, pathOf(fault))
	value, _ := jsontree.Get(written, path...)
	_, isMap := value.(jsontree.Map)
	_, isList := value.(jsontree.List)
	switch {
	case fault.Kind == engine.WrongType:
		return isMap && wantsList(fault) && document.MayLackDash(path)
	case fault.Kind == engine.UnknownField:
		// The line `spec:` or `status:` is often among those left out, and its fields then seem to be those of the key before.
		ofSpec := fault.Respelling == "" && len(path) > 1 && path[len(path)-2] == "metadata"
		return (ofSpec || fault.FitsStatus && len(path) == 2) && document.MayLackParent(path)
	case !present:
		return true
	case isMap || isList:
		return jsontree.IsLeaf(value) || fault.Kind == engine.Missing || wantsMore.MatchString(fault.Message) && !wantsLess.MatchString(fault.Message)
	}
	// A name that refers to something which is not shown.
	return strings.Contains(fault.Message, ": Not found: ")
}

// Adrift lists the fields that are not judged because an elision may stand for where they belong.
func (m *Member) Adrift() []jsontree.Path {
	var paths []jsontree.Path
	for _, fault := range m.Admission.Faults {
		if (fault.Kind == engine.UnknownField || fault.Kind == engine.WrongType) && m.Source.Elided && elisionExcuses(fault, m.Source.Document) {
			paths = append(paths, pathOf(fault))
		}
	}
	return paths
}

func wantsList(fault engine.Fault) bool {
	return strings.Contains(fault.Message, "must be of type array")
}

func wantsMap(fault engine.Fault) bool {
	return strings.Contains(fault.Message, "must be of type object")
}

// admitEmptied judges the keys whose values are left out. Completion takes them for absent, but they are written.
func (l Lab) admitEmptied(ctx context.Context, member *Member) error {
	emptied := member.Source.Emptied
	if len(emptied) == 0 {
		return nil
	}
	tree := jsontree.Clone(member.Source.Tree)
	for _, path := range emptied {
		jsontree.Set(tree, nil, path...)
	}
	probe := member.With(tree)
	err := l.admit(ctx, probe, true)
	for _, fault := range probe.Admission.Faults {
		if fault.Kind == engine.UnknownField && slices.ContainsFunc(emptied, func(path jsontree.Path) bool { return slices.Equal(path, pathOf(fault)) }) {
			member.Admission.Faults = append(slices.Clip(member.Admission.Faults), fault)
		}
	}
	return err
}
