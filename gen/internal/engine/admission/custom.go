package admission

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// customKind is one version of a CRD, ready to admit objects.
type customKind struct {
	schema *structural.Structural
	// deprecation is the CRD's warning about this version, if it has one.
	deprecation string
	// Compiling CEL costs far more than all the rest, so it waits for an object that a rule applies to.
	withRules, withoutRules func() strategy
}

func compile(crd *apiextensions.CustomResourceDefinition, version apiextensions.CustomResourceDefinitionVersion, header crdHeader) (*customKind, error) {
	props, layout, err := schemaOf(crd, version.Name, header)
	if err != nil {
		return nil, err
	}
	validator, _, err := validation.NewSchemaValidator(props)
	if err != nil {
		return nil, err
	}
	subresources := ptr.Deref(must(apiextensions.GetSubresourcesForVersion(crd, version.Name)), apiextensions.CustomResourceSubresources{})
	gvk := schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind}
	newStrategy := func(layout *structural.Structural) strategy {
		return customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), crd.Spec.Scope != apiextensions.ClusterScoped,
			gvk, validator, nil, layout, subresources.Status, subresources.Scale, nil)
	}
	kind := &customKind{
		schema:       layout,
		withRules:    sync.OnceValue(func() strategy { return newStrategy(layout) }),
		withoutRules: sync.OnceValue(func() strategy { return newStrategy(withoutRules(layout)) }),
	}
	if version.Deprecated {
		kind.deprecation = ptr.Deref(version.DeprecationWarning, fmt.Sprintf("%s %s is deprecated", gvk.GroupVersion(), gvk.Kind))
	}
	return kind, nil
}

func schemaOf(crd *apiextensions.CustomResourceDefinition, version string, header crdHeader) (*apiextensions.JSONSchemaProps, *structural.Structural, error) {
	legacy := strings.HasSuffix(header.APIVersion, "/v1beta1")
	props := ptr.Deref(must(apiextensions.GetSchemaForVersion(crd, version)), apiextensions.CustomResourceValidation{}).OpenAPIV3Schema
	if props == nil {
		return nil, nil, errors.New("it has no schema for " + version)
	}
	layout, err := structural.NewStructural(props)
	if err != nil {
		return nil, nil, err
	}
	for _, err := range structural.ValidateStructural(nil, layout) {
		// A v1beta1 schema need not be structural, but a broken pattern would reject every value.
		if !legacy || strings.HasSuffix(err.Field, ".pattern") {
			return nil, nil, fmt.Errorf("its schema is not structural: %w", err)
		}
	}
	if legacy {
		relax(layout, header.Spec.PreserveUnknownFields)
	}
	return props, layout, defaulting.PruneDefaults(layout)
}

// relax makes a v1beta1 schema fit for pruning. Such a schema could leave out whatever it did not care
// to check, so a field is unknown only beside fields that are listed, and only unless the CRD asks to keep it.
func relax(root *structural.Structural, preserveAll bool) {
	visit(root, func(node *structural.Structural) {
		if preserveAll || len(node.Properties) == 0 && node.AdditionalProperties == nil && node.Items == nil {
			node.XPreserveUnknownFields = true
		}
	})
	for _, name := range []string{"spec", "status"} {
		if _, listed := root.Properties[name]; !listed && root.Properties != nil {
			root.Properties[name] = structural.Structural{Extensions: structural.Extensions{XPreserveUnknownFields: true}}
		}
	}
}

func visit(root *structural.Structural, edit func(*structural.Structural)) {
	visitor := structural.Visitor{Structural: func(node *structural.Structural) bool {
		edit(node)
		return true
	}}
	visitor.Visit(root)
}

// withoutRules copies a schema but for its CEL rules. Rules under allOf stay, since they are rare.
func withoutRules(node *structural.Structural) *structural.Structural {
	if node == nil {
		return nil
	}
	copied := *node
	copied.XValidations = nil
	copied.Items = withoutRules(node.Items)
	if more := node.AdditionalProperties; more != nil {
		copied.AdditionalProperties = &structural.StructuralOrBool{Bool: more.Bool, Structural: withoutRules(more.Structural)}
	}
	copied.Properties = maps.Clone(node.Properties)
	for name, property := range node.Properties {
		copied.Properties[name] = *withoutRules(&property)
	}
	return &copied
}

// reachesRules reports whether any part of a value has a CEL rule.
func reachesRules(node *structural.Structural, value jsontree.Value) bool {
	if node == nil {
		return false
	}
	if len(node.XValidations) > 0 {
		return true
	}
	switch value := value.(type) {
	case jsontree.List:
		return slices.ContainsFunc(value, func(item jsontree.Value) bool { return reachesRules(node.Items, item) })
	case jsontree.Map:
		for key, child := range value {
			if property, listed := node.Properties[key]; listed && reachesRules(&property, child) ||
				!listed && node.AdditionalProperties != nil && reachesRules(node.AdditionalProperties.Structural, child) {
				return true
			}
		}
	}
	return false
}

func (k *customKind) admit(r *request) {
	r.shape = schemaShape{node: k.schema, resource: true}
	r.coerceTypes(r.shape)
	r.reportUnknownFields(k.prune(r.tree))
	if r.shapeOnly {
		return
	}
	if k.deprecation != "" {
		r.report(engine.Deprecated, jsontree.Path{"apiVersion"}, k.deprecation)
	}
	defaulting.Default(r.tree, k.schema)
	r.stage(engine.SetBySchema)
	r.placeInNamespace()
	r.stage(engine.SetByServer)
	r.carryOver()

	hooks := r.webhooks()
	allowed := r.mutate(hooks.mutating)
	if allowed && hooks.mutating != nil {
		k.prune(r.tree)
		r.stage(engine.SetByWebhook)
		defaulting.Default(r.tree, k.schema)
		r.stage(engine.SetBySchema)
	}
	k.validate(r)
	if allowed { // the validating webhook counts on what the mutating one adds
		r.validate(hooks.validating)
	}
	r.stage(engine.SetByServer)
}

// prune takes out what the schema lacks, as the server's decoder does, and returns the paths.
func (k *customKind) prune(tree jsontree.Map) []string {
	metadata, hasMetadata, unknown, err := objectmeta.GetObjectMetaWithOptions(tree, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	check(err)
	unknown = append(unknown, pruning.PruneWithOptions(tree, k.schema, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(tree, k.schema)
	// Malformed fields of embedded objects have been reported as wrong types.
	_, embedded := objectmeta.CoerceWithOptions(nil, tree, k.schema, false, objectmeta.CoerceOptions{DropInvalidFields: true, ReturnUnknownFieldPaths: true})
	if hasMetadata {
		check(objectmeta.SetObjectMeta(tree, metadata))
	}
	return append(unknown, embedded...)
}

func (k *customKind) validate(r *request) {
	object := &unstructured.Unstructured{Object: r.tree}
	var old runtime.Object
	if r.old != nil {
		stored := &unstructured.Unstructured{Object: jsontree.Clone(r.old)}
		stored.SetGroupVersionKind(r.gvk)
		old = stored
	}
	strategy := k.withoutRules
	if reachesRules(k.schema, r.tree) {
		strategy = k.withRules
	}
	r.fillSystemFields(object, old)
	chain := r.runMutatingPlugins(r.context(), nil, object, old)
	r.applyStrategy(r.context(), strategy(), object, old)
	chain.runValidatingPlugins()
	for _, o := range r.rawFaults {
		if _, reason, found := strings.Cut(o.message, "rule compile error: "); found {
			r.markCRDUnusable("a rule does not compile: " + reason)
		}
	}
}
