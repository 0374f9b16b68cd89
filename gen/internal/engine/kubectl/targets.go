package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// target is an object that a command acts on.
type target struct {
	resource *resource
	object   *unstructured.Unstructured
	// cluster is the member that holds the object, or empty for the control plane.
	cluster string
}

func (t target) ref() engine.Ref {
	return engine.Ref{APIVersion: t.object.GetAPIVersion(), Kind: t.object.GetKind(), Namespace: t.object.GetNamespace(), Name: t.object.GetName()}
}

// query names one object, or with no name all those of a kind that the selectors match.
type query struct {
	resource        *resource
	namespace, name string
}

func (q query) ref() engine.Ref {
	return engine.Ref{APIVersion: q.resource.gvk().GroupVersion().String(), Kind: q.resource.Kind, Namespace: q.namespace, Name: q.name}
}

// manifests returns the objects of the command's files, each in its namespace.
func (r *run) manifests() ([]target, error) {
	var all []target
	for _, written := range r.Objects {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(written.JSON); err != nil || object.IsList() || object.GetAPIVersion() == "" {
			return nil, fmt.Errorf("%s is not a single object with an apiVersion and a kind", written.Ref)
		}
		described := r.resourceOf(object.GroupVersionKind())
		r.noteKind(described.Kind)
		switch own := object.GetNamespace(); {
		case !described.Namespaced:
			object.SetNamespace("")
		case own == "":
			object.SetNamespace(r.namespace())
		case r.Namespace != "" && own != r.Namespace:
			// With -n the tool fails, and with a context's namespace it does not.
			return nil, fmt.Errorf("%s is in the namespace %s, and the command works in %s", written.Ref, own, r.Namespace)
		}
		all = append(all, target{resource: described, object: object, cluster: r.Member})
	}
	return all, nil
}

func (r *run) queries() ([]query, error) {
	manifests, err := r.manifests()
	var all []query
	for _, t := range manifests {
		all = append(all, query{t.resource, t.object.GetNamespace(), t.object.GetName()})
	}
	for _, named := range r.Resources {
		resources, err := r.resourcesNamed(named.Type)
		if err != nil {
			return nil, err
		}
		for _, resource := range resources {
			r.noteKind(resource.Kind)
			q := query{resource: resource, name: named.Name}
			switch {
			case named.Name != "" && (r.Selector != "" || r.All):
				return nil, failf("name cannot be provided when a selector is specified")
			case named.Name != "" && r.AllNamespaces && resource.Namespaced:
				return nil, failf("a resource cannot be retrieved by name across all namespaces")
			case resource.Namespaced && !r.AllNamespaces:
				q.namespace = r.namespace()
			}
			all = append(all, q)
		}
	}
	return all, err
}

// fetch returns what a query finds on one server, in the order in which a server lists it.
// It returns nothing for a named object that does not exist.
func (r *run) fetch(api API, cluster string, q query) ([]target, error) {
	if q.name != "" {
		object, err := api.Get(q.resource.gvk(), q.namespace, q.name)
		if apierrors.IsNotFound(err) {
			return r.fetchAlike(q)
		}
		return []target{{q.resource, object, cluster}}, err
	}
	objects, err := api.List(q.resource.gvk(), q.namespace)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(objects, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(a.GetNamespace()+"/"+a.GetName(), b.GetNamespace()+"/"+b.GetName())
	})
	return r.selectAmong(q.resource, cluster, objects)
}

// fetchAlike finds, on the one member that a command talks to, a pod that a real run could have given the name.
func (r *run) fetchAlike(q query) ([]target, error) {
	if r.Member == "" || !q.resource.is(podKind) {
		return nil, nil
	}
	pods, err := r.api.List(q.resource.gvk(), q.namespace)
	for _, pod := range pods {
		if engine.MatchesMasked(maskedName(pod), q.name) {
			return []target{{q.resource, pod, r.Member}}, nil
		}
	}
	return nil, err
}

func (r *run) selectAmong(resource *resource, cluster string, objects []*unstructured.Unstructured) (selected []target, err error) {
	byLabel, err := labels.Parse(r.Selector)
	if err != nil {
		return nil, fmt.Errorf("the selector cannot be read: %w", err)
	}
	byField, err := fields.ParseSelector(r.FieldSelector)
	if err != nil {
		return nil, fmt.Errorf("the field selector cannot be read: %w", err)
	}
	for _, term := range byField.Requirements() {
		if term.Field != "metadata.name" && term.Field != "metadata.namespace" && (term.Field != "status.phase" || !resource.is(podKind)) {
			return nil, fmt.Errorf("selecting %s by %s is not supported", resource.Plural, term.Field)
		}
	}
	for _, object := range objects {
		values := fields.Set{"metadata.name": object.GetName(), "metadata.namespace": object.GetNamespace(), "status.phase": jsontree.At[string](object.Object, "status", "phase")}
		if byLabel.Matches(labels.Set(object.GetLabels())) && byField.Matches(values) {
			selected = append(selected, target{resource, object, cluster})
		}
	}
	return selected, nil
}

// missing records that a named object does not exist, unless a real cluster may well have it.
func (r *run) missing(q query) error {
	if q.resource.is(podKind) || !isComplete(q) || q.name == preinstalledName(q.resource) {
		return fmt.Errorf("%s is not an object that the page has made", q.ref())
	}
	if !r.IgnoreNotFound {
		r.reply.Missing = append(r.reply.Missing, q.ref())
		r.reply.Errors = append(r.reply.Errors, fmt.Sprintf("%s %q not found", q.resource.qualifiedPlural(), q.name))
	}
	return nil
}

// eachManifest acts on the objects of the command's files. Like the tools, it goes on after an error.
func (r *run) eachManifest(act func(target) error) error {
	manifests, err := r.manifests()
	if err == nil && r.Scope == engine.ScopeMembers {
		manifests, err = r.withPolicies(manifests)
	}
	if err != nil {
		return err
	}
	for _, t := range manifests {
		if err := r.record(act(t)); err != nil {
			return err
		}
	}
	return nil
}

// eachTarget acts on the existing objects that the command names.
func (r *run) eachTarget(act func(target) error) error {
	queries, err := r.queries()
	if err != nil {
		return err
	}
	for _, q := range queries {
		if q.name == "" && !r.All && r.Selector == "" && r.FieldSelector == "" {
			return failf("resource(s) were provided, but no name was specified")
		}
		found, err := r.fetch(r.api, r.Member, q)
		switch {
		case err != nil:
		case len(found) == 0 && q.name != "":
			err = r.missing(q)
		case q.name == "" && !isComplete(q):
			err = fmt.Errorf("a real cluster has %s that the page has not made", q.resource.Plural)
		}
		if err != nil {
			return err
		}
		for _, t := range found {
			if err := r.record(act(t)); err != nil {
				return err
			}
		}
	}
	if len(r.reply.Lines)+len(r.reply.Errors) > 0 || r.IgnoreNotFound {
		return nil
	}
	if r.Verb != engine.VerbDelete {
		return errors.New("the command selects no object")
	}
	r.say("No resources found")
	return nil
}

func encode(object *unstructured.Unstructured) []byte { return jsontree.Encode(object.Object) }

func decode(data []byte) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	return object, object.UnmarshalJSON(data)
}
