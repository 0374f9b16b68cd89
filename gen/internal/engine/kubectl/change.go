package kubectl

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// delete follows DeleteOptions.PrintObj. Older releases of kubectl do not name the namespace.
func (r *run) delete(t target) error {
	if err := r.api.Delete(t.resource.gvk(), t.object.GetNamespace(), t.object.GetName()); err != nil {
		return err
	}
	operation := "deleted"
	if r.Force {
		operation = "force deleted"
	}
	deleted := fmt.Sprintf(`%s "%s" %s`, t.resource.qualifiedKind(), maskedName(t.object), operation)
	switch {
	case r.Output.Format == "name":
		r.done(t, "")
	case t.resource.Namespaced:
		r.say(deleted+" from "+t.object.GetNamespace()+" namespace", deleted)
	default:
		r.say(deleted)
	}
	return nil
}

func (r *run) patch(t target) error {
	if r.Patch == nil {
		return errors.New("there is no patch")
	}
	if r.Patch.Type == "strategic" && t.resource.served != nil {
		return failf("the body of the request was in an unknown format")
	}
	patched, err := ApplyPatch(t.object, *r.Patch)
	if errors.Is(err, errNotApplicable) {
		return failf("the server rejected our request due to an error in our request")
	}
	if err != nil {
		return err
	}
	stored, err := r.api.Update(patched)
	if err != nil {
		return err
	}
	if equality.Semantic.DeepEqual(stored, t.object) {
		r.done(t, "patched (no change)")
	} else {
		r.done(t, "patched")
	}
	return nil
}

// scale writes the field behind the kind's scale subresource.
func (r *run) scale(t target) error {
	path := ".spec.replicas"
	switch served := t.resource.served; {
	case r.Replicas == nil:
		return errors.New("there is no replica count")
	case served != nil && served.Subresources != nil && served.Subresources.Scale != nil:
		path = served.Subresources.Scale.SpecReplicasPath
	case !isReplicated(t.resource.gvk().GroupKind()):
		return fmt.Errorf("%s has no scale subresource that docproof knows", t.resource.Kind)
	}
	jsontree.Set(t.object.Object, int64(*r.Replicas), strings.Split(strings.TrimPrefix(path, "."), ".")...)
	if _, err := r.api.Update(t.object); err != nil {
		return err
	}
	r.done(t, "scaled")
	return nil
}

// label follows LabelOptions.RunLabel.
func (r *run) label(t target) error {
	before := t.object.GetLabels()
	after, absent, err := r.changePairs(before)
	if err != nil {
		return err
	}
	t.object.SetLabels(after)
	if _, err := r.api.Update(t.object); err != nil {
		return err
	}
	for _, key := range absent {
		r.say(fmt.Sprintf("label %q not found.", key))
	}
	switch {
	case maps.Equal(before, after):
		r.done(t, "not labeled")
	case !r.Overwrite && len(jsontree.Encode(after)) < len(jsontree.Encode(before)):
		r.done(t, "unlabeled", "labeled") // as older releases say
	default:
		r.done(t, "labeled")
	}
	return nil
}

func (r *run) annotate(t target) error {
	after, _, err := r.changePairs(t.object.GetAnnotations())
	if err != nil {
		return err
	}
	t.object.SetAnnotations(after)
	if _, err := r.api.Update(t.object); err != nil {
		return err
	}
	r.done(t, "annotated")
	return nil
}

// changePairs applies key=value and key-, and returns the keys that were not there to be removed.
func (r *run) changePairs(before map[string]string) (after map[string]string, absent []string, err error) {
	after = map[string]string{}
	maps.Copy(after, before)
	for _, change := range r.Changes {
		key, value, sets := strings.Cut(change, "=")
		if !sets {
			var removes bool
			if key, removes = strings.CutSuffix(change, "-"); !removes {
				return nil, nil, fmt.Errorf("%s is neither KEY=VALUE nor KEY-", change)
			}
		}
		switch old, present := before[key]; {
		case sets && present && old != value && !r.Overwrite && key != "kubernetes.io/change-cause":
			return nil, nil, failf("'%s' already has a value (%s)", key, old)
		case sets:
			after[key] = value
		case present:
			delete(after, key)
		default:
			absent = append(absent, key)
		}
	}
	return after, absent, nil
}
