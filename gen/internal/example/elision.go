package example

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/jsontree"
	"github.com/docproof/docproof/gen/internal/manifest"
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
		// The line `spec:` is often among those left out, and its fields then seem to be metadata's.
		return fault.Respelling == "" && len(path) > 1 && path[len(path)-2] == "metadata" && document.MayLackParent(path)
	case !present:
		return true
	case isMap || isList:
		return jsontree.IsLeaf(value) || fault.Kind == engine.Missing || wantsMore.MatchString(fault.Message) && !wantsLess.MatchString(fault.Message)
	}
	// A name that refers to something which is not shown.
	return strings.Contains(fault.Message, ": Not found: ")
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

// over completes an elided workload from the one that it updates: what a step leaves out stays as it was.
func (s *Source) over(earlier []*Member) *Source {
	for _, m := range slices.Backward(earlier) {
		if s.Elided && s.IsTemplate() && m.Same(s.Ref) {
			document := *s.Document
			document.Tree = jsontree.Clone(s.Tree)
			fillFrom(document.Tree, jsontree.Clone(m.Tree))
			document.Object = manifest.ObjectOf(document.Tree)
			return &Source{Document: &document, Report: s.Report}
		}
	}
	return s
}

// fillFrom adds what a mapping lacks. It pairs the items of lists by name.
func fillFrom(tree, earlier jsontree.Map) {
	for key, old := range earlier {
		if tree[key] == nil {
			tree[key] = old
			continue
		}
		if inner, both := jsontree.At[jsontree.Map](tree, key), jsontree.At[jsontree.Map](earlier, key); inner != nil {
			fillFrom(inner, both)
		}
		olds := jsontree.Maps(earlier, key)
		for i, item := range jsontree.Maps(tree, key) {
			name := jsontree.At[string](item, "name")
			if at := slices.IndexFunc(olds, func(old jsontree.Map) bool { return jsontree.At[string](old, "name") == name }); name != "" && at >= 0 {
				fillFrom(item, olds[at])
			} else if name == "" && i < len(olds) && olds[i]["name"] != nil {
				fillFrom(item, olds[i])
			}
		}
	}
}
