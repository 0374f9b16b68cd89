package scenario

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// No claim may rest on a value that docproof made up.

// CheckKnown stops a claim about a placeholder.
func (o *Object) CheckKnown(path jsontree.Path) error {
	path, _ = jsontree.Resolve(o.Tree, path)
	if slices.ContainsFunc(o.Guessed, path.HasPrefix) {
		return diag.Invalidf("%s of %s is a placeholder, so its value is not known", path, o.Ref)
	}
	return nil
}

// CheckWritten also stops a claim about what stands in for an elision.
func (o *Object) CheckWritten(path jsontree.Path) error {
	if o.Source != nil && o.CheckKnown(path) == nil && jsontree.IsScalar(jsontree.LookUp(o.Tree, path)) && jsontree.LookUp(o.Source.Tree, path) == nil {
		return diag.Invalidf("%s of %s is left out, so its value is not known", path, o.Ref)
	}
	return o.CheckKnown(path)
}

// CheckKnown stops a scenario that has a placeholder in a field with one of some keys, at any depth.
func (s *Scenario) CheckKnown(keys []string) error {
	var moot []string
	if len(s.Args.Replicas) > 0 {
		moot = append(moot, "replicas", "parallelism")
	}
	if len(s.Where(engine.Ref.IsPropagationPolicy)) < 2 {
		moot = append(moot, "priority", "preemption")
	}
	// A selector with a placeholder matches a stand-in, or a workload that has the same placeholder.
	if !slices.ContainsFunc(s.Where(engine.Ref.IsTemplate), func(o *Object) bool { return o.HasPods() && len(o.Guessed) == 0 }) {
		moot = append(moot, "resourceSelectors")
	}
	isRead := func(key string) bool { return slices.Contains(keys, key) && !slices.Contains(moot, key) }
	for _, o := range slices.Concat(s.Objects, slices.Concat(s.applied...)) {
		for _, path := range o.Guessed {
			if !o.IsOverridePolicy() && !o.isUnreadResource(path) && slices.ContainsFunc(path, isRead) {
				return diag.Invalidf("%s of %s is a placeholder, and the result depends on it", path, o.Ref).WithHelp("give it a real value")
			}
		}
	}
	return nil
}

// isUnreadResource recognises the resources that no scheduler reads: a volume's, and a limit beside a request.
func (o *Object) isUnreadResource(path jsontree.Path) bool {
	if at := slices.Index(path, "limits"); at >= 0 {
		return jsontree.LookUp(o.Source.Tree, path[:at].Child("requests").Child(path[at+1:]...)) != nil
	}
	return slices.Contains(path, "volumeClaimTemplates") || o.Kind == "PersistentVolumeClaim"
}
