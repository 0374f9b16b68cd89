package admission

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/apis/core"
	kjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/internal/viajson"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// typedKind is a kind that has a Go type and a registry strategy.
type typedKind struct {
	scheme   *runtime.Scheme
	strategy strategy
}

func (k typedKind) admit(r *request) {
	versioned := r.decodeStrictly(k.scheme)
	if r.shapeOnly {
		return
	}
	r.warnOfLifecycle(versioned)
	var old runtime.Object
	if r.old != nil {
		r.carryOver()
		versioned, old = r.typed(k.scheme, r.tree), internal(k.scheme, r.typed(k.scheme, r.old))
	}
	object := internal(k.scheme, versioned)
	accessor(object).SetNamespace(r.namespace())
	r.fillSystemFields(object, old)

	if limits, ok := object.(*core.LimitRange); ok && limits.Name == "" {
		limits.Name = r.generatedID("name") // its strategy would draw one
	}
	ctx := r.context()
	chain := r.runMutatingPlugins(ctx, k.scheme, object, old)
	if service, ok := object.(*core.Service); ok {
		r.admitService(ctx, service, old)
	} else {
		r.applyStrategy(ctx, k.strategy, object, old)
	}
	chain.runValidatingPlugins()
	if !r.rejected() || r.keepsRejected {
		r.storeTyped(k.scheme, object)
	}
}

// decodeStrictly reports wrong types and unknown fields, and returns the object without them.
func (r *request) decodeStrictly(scheme *runtime.Scheme) runtime.Object {
	object := must(scheme.New(r.gvk))
	r.shape = goShapeOf(reflect.TypeOf(object))
	unknown, err := kjson.UnmarshalStrict(r.object.JSON, object, kjson.DisallowUnknownFields)
	if err != nil {
		r.failToDecode(err)
		// The decoder names only the first wrong type, and without list indices.
		r.coerceTypes(r.shape)
		object = must(scheme.New(r.gvk))
		unknown, err = kjson.UnmarshalStrict(jsontree.Encode(r.tree), object, kjson.DisallowUnknownFields)
		check(err)
	}
	var paths []string
	for _, field := range unknown {
		paths = append(paths, field.(kjson.FieldError).FieldPath()) //nolint:errorlint // the decoder does not wrap them
	}
	r.reportUnknownFields(paths)
	return object
}

// typed decodes a tree whose types are known to be right.
func (r *request) typed(scheme *runtime.Scheme, tree jsontree.Map) runtime.Object {
	gvk := r.gvk.GroupKind().WithVersion(gvkOf(tree).Version)
	object := must(scheme.New(gvk))
	check(kjson.UnmarshalCaseSensitivePreserveInts(jsontree.Encode(tree), object))
	return object
}

// internal defaults an object and converts it to the form that strategies take.
func internal(scheme *runtime.Scheme, versioned runtime.Object) runtime.Object {
	scheme.Default(versioned)
	return must(scheme.UnsafeConvertToVersion(versioned, runtime.InternalGroupVersioner))
}

func (r *request) storeTyped(scheme *runtime.Scheme, object runtime.Object) {
	versioned := must(scheme.UnsafeConvertToVersion(object, r.gvk.GroupVersion()))
	scheme.Default(versioned) // as when it is read back from storage
	status := r.tree["status"]
	r.tree = must(viajson.ToMap(versioned))
	r.keepInputStatus(status)
	r.fixTimes()
	r.warnOfDroppedFields()
	r.stage(engine.SetByServer)
}

// keepInputStatus puts back the status of a Cluster, which Karmada's controllers would have written, and
// that of an updated Node. A new Node keeps its status anyway.
func (r *request) keepInputStatus(status jsontree.Value) {
	ref := engine.Ref{APIVersion: r.gvk.GroupVersion().String(), Kind: r.gvk.Kind}
	if status != nil && (ref.IsCluster() || ref.IsNode() && r.old != nil) {
		r.tree["status"] = status
	}
}
