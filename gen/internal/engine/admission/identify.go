package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// resource is a kind that a server knows.
type resource struct {
	Kind
	// versions are those that are served, the preferred one first.
	versions []string
	// unusable, if set, is why the kind's CRD cannot serve as a schema.
	unusable string
	admit    func(*request)
}

// find prefers the linked releases' own definition of a kind to a page's.
func (s *Server) find(name schema.GroupKind) *resource {
	if found := karmadaResources()[name]; found != nil {
		return found
	}
	if found := builtIns()[name]; found != nil {
		return found
	}
	return s.pageResources(name.Group)[name]
}

func gvkOf(tree jsontree.Map) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(jsontree.At[string](tree, "apiVersion"), jsontree.At[string](tree, "kind"))
}

func isThirdParty(group string) bool { return group == "multicluster.x-k8s.io" }

func isKarmadaGroup(group string) bool { return strings.HasSuffix("."+group, ".karmada.io") }

// identify returns the object's kind. If it returns nil, the object is rejected or unchecked.
func (r *request) identify() *resource {
	r.gvk = gvkOf(r.written)
	if jsontree.At[string](r.written, "apiVersion") == "" || r.gvk.Kind == "" {
		r.unchecked = reason.NotAManifest.With("it has no apiVersion and kind")
		return nil
	}
	if isReference(r.written) {
		r.unchecked = reason.NotAManifest.With("it refers to an object and is not one")
		return nil
	}
	if (engine.Ref{APIVersion: r.gvk.GroupVersion().String(), Kind: r.gvk.Kind}).IsSchedulerConfig() {
		return r.identifySchedulerConfig()
	}
	found := r.server.find(r.gvk.GroupKind())
	if found != nil && isThirdParty(r.gvk.Group) && !slices.Contains(found.versions, r.gvk.Version) {
		// Karmada ships one version of these kinds, and their makers have others.
		if found = r.server.pageResources(r.gvk.Group)[r.gvk.GroupKind()]; found == nil {
			r.unchecked = reason.NoCRD.With(r.typeName())
			return nil
		}
	}
	switch {
	case found != nil && found.unusable != "":
		r.kind = found.Kind
		r.markCRDUnusable(found.unusable)
	case found != nil && slices.Contains(found.versions, r.gvk.Version):
		return found
	default:
		r.explainUnserved(found)
	}
	if r.shapeOnly && r.unchecked.IsZero() {
		r.unchecked = reason.NotServed.With(r.typeName() + " is not served, so its shape is not known")
	}
	return nil
}

func (r *request) markCRDUnusable(why string) {
	r.unchecked = reason.UnusableCRD.With(r.gvk.Kind, oneLine(why))
}

func (r *request) typeName() string {
	return jsontree.At[string](r.written, "apiVersion") + " " + r.gvk.Kind
}

// isReference recognises a resource selector, an owner reference or a scale target that stands alone.
func isReference(tree jsontree.Map) bool {
	fields := []string{"apiVersion", "kind", "name", "namespace", "labelSelector", "uid", "controller", "blockOwnerDeletion"}
	for key := range tree {
		if !slices.Contains(fields, key) {
			return false
		}
	}
	return true
}

// explainUnserved tells a mistake from a kind that is not ours to judge. found is the kind if only its version is wrong.
func (r *request) explainUnserved(found *resource) {
	if minor, removed := removal(r.gvk); removed {
		r.reportRemoved(minor)
		return
	}
	if found != nil {
		r.reportWrongAPIVersion(schema.GroupVersion{Group: r.gvk.Group, Version: found.versions[0]})
		return
	}
	if _, hasMetadata := r.written["metadata"]; !hasMetadata || isNoResource(r.gvk) {
		r.unchecked = reason.NotAManifest.With(r.typeName() + " is not a kind that an API server stores")
		return
	}
	known := r.server.pageResources(r.gvk.Group, r.gvk.Kind)
	maps.Copy(known, builtIns())
	maps.Copy(known, karmadaResources())
	if home, ok := r.intendedGroup(known); ok {
		r.reportWrongAPIVersion(schema.GroupVersion{Group: home.Group, Version: known[home].versions[0]})
	} else if meant, ok := r.intendedKind(known); ok {
		r.reportUnknownKind(meant)
	} else if isFullyKnown(r.gvk.GroupVersion()) {
		r.reportUnknownKind("")
	} else {
		r.unchecked = reason.NoCRD.With(r.typeName())
	}
}

// isNoResource recognises what shares a group with stored kinds and is not one: config files, lists,
// and the bodies of subresources and webhook calls.
func isNoResource(gvk schema.GroupVersionKind) bool {
	others := []string{"Config", "EncryptionConfig", "Policy", "KarmadaInitConfig", "ResourceInterpreterContext", "ConversionReview", "Template"}
	return isFullyKnown(gvk.GroupVersion()) &&
		(slices.Contains(others, gvk.Kind) || strings.HasSuffix(gvk.Kind, "List") || legacyscheme.Scheme.Recognizes(gvk))
}

// isFullyKnown reports whether every kind of a group is known here. Anyone may add to the other groups.
func isFullyKnown(gv schema.GroupVersion) bool {
	if gv.Group == "" {
		return gv.Version == "v1"
	}
	for _, resources := range []map[schema.GroupKind]*resource{builtIns(), karmadaResources()} {
		for name := range resources {
			if name.Group == gv.Group {
				return !isThirdParty(gv.Group)
			}
		}
	}
	return gv.Group == "extensions"
}

// intendedGroup finds the kind in another group, if the written group cannot be a third party's.
func (r *request) intendedGroup(known map[schema.GroupKind]*resource) (schema.GroupKind, bool) {
	written := r.gvk.Group
	if written == "" && r.gvk.Version != "v1" {
		written = r.gvk.Version // apiVersion: apps
	}
	isOurs := isFullyKnown(r.gvk.GroupVersion()) || !strings.Contains(written, ".") // a CRD's group has a dot in it
	var candidates []schema.GroupKind
	for name, found := range known {
		if name.Kind != r.gvk.Kind || found.unusable != "" {
			continue
		}
		if isOurs || isKarmadaGroup(written) && isKarmadaGroup(name.Group) || isTypo(written, name.Group) {
			candidates = append(candidates, name)
		}
	}
	if len(candidates) == 0 {
		return schema.GroupKind{}, false
	}
	return slices.MinFunc(candidates, func(a, b schema.GroupKind) int { return strings.Compare(a.Group, b.Group) }), true
}

// intendedKind finds a kind of the written group that is spelt nearly alike. In an open group it must be a
// mere typo: TLSRoute is not a misspelling of TCPRoute.
func (r *request) intendedKind(known map[schema.GroupKind]*resource) (string, bool) {
	var kinds []string
	for name := range known {
		if name.Group == r.gvk.Group {
			kinds = append(kinds, name.Kind)
		}
	}
	meant, ok := spelling.Nearest(r.gvk.Kind, kinds)
	return meant, ok && (isFullyKnown(r.gvk.GroupVersion()) || isTypo(r.gvk.Kind, meant))
}

// isTypo reports whether two words differ only in case, by one letter, or by two adjacent letters that are swapped.
func isTypo(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	return spelling.IsSwap(a, b) || max(len(a), len(b))-min(len(a), len(b)) <= 1 && levenshtein.ComputeDistance(a, b) <= 1
}

func (r *request) noMatches() string {
	return fmt.Sprintf("no matches for kind %q in version %q", r.gvk.Kind, jsontree.At[string](r.written, "apiVersion"))
}

func (r *request) reportWrongAPIVersion(meant schema.GroupVersion) {
	r.add(rawFault{
		kind: engine.Invalid, path: jsontree.Path{"apiVersion"}, message: r.noMatches(),
		help: fmt.Sprintf("%s is served as %s", r.gvk.Kind, meant), respelling: meant.String(),
	})
}

func (r *request) reportUnknownKind(meant string) {
	unknown := rawFault{kind: engine.Invalid, path: jsontree.Path{"kind"}, message: r.noMatches(), respelling: meant}
	if meant != "" {
		unknown.help = fmt.Sprintf("did you mean %q?", meant)
	}
	r.add(unknown)
}
