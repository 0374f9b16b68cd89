package admission

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/authentication/user"
	endpoints "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/apiserver/pkg/warning"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// request is one object on its way through admission.
type request struct {
	server    *Server
	object    engine.Object
	shapeOnly bool
	// keepsRejected has tree follow every step, whatever validation says.
	keepsRejected bool
	// write is set if the object is to be stored, and err is then what the server would answer.
	write *Write
	err   error
	// old is the stored object in an update, and nil otherwise.
	old jsontree.Map

	gvk   schema.GroupVersionKind
	kind  Kind
	shape shape

	// written is the manifest, and never changes. tree is the object as the last step left it.
	written, tree jsontree.Map
	stages        []engine.Stage

	unchecked reason.Reason
	rawFaults []rawFault
	// unsupported and assumed are as in engine.Admission.
	unsupported string
	assumed     []engine.Ref
	// truncated is set if errors past maxFieldErrors were left out.
	truncated bool
	// discarded holds the paths of values that had the wrong type and were taken out.
	discarded []jsontree.Path
}

// decode parses an object as the server does, with whole numbers as int64.
func decode(data []byte) (jsontree.Map, error) {
	var tree jsontree.Map
	if err := utiljson.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	if tree == nil {
		return nil, errors.New("null is no object")
	}
	return tree, nil
}

// stage records the tree if the last step changed it.
func (r *request) stage(by engine.Setter) {
	if data := jsontree.Encode(r.tree); !bytes.Equal(data, r.stages[len(r.stages)-1].JSON) {
		r.stages = append(r.stages, engine.Stage{By: by, JSON: data})
	}
}

func (r *request) result() engine.Admission {
	if !r.unchecked.IsZero() {
		r.rawFaults = nil
		r.storeAsWritten()
	}
	result := engine.Admission{Unchecked: r.unchecked, Unsupported: r.unsupported, Assumed: r.assumed, Faults: r.faults()}
	if r.shapeOnly || result.Rejected() {
		return result
	}
	result.Stages = r.stages
	result.Stored = engine.Object{
		Ref: engine.Ref{
			APIVersion: jsontree.At[string](r.tree, "apiVersion"),
			Kind:       jsontree.At[string](r.tree, "kind"),
			Namespace:  jsontree.At[string](r.tree, "metadata", "namespace"),
			Name:       jsontree.At[string](r.tree, "metadata", "name"),
		},
		JSON: r.stages[len(r.stages)-1].JSON,
	}
	return result
}

// storeAsWritten gives an unchecked object only what controllers need of any object.
// A kind of unknown scope is taken to be namespaced, as most are.
func (r *request) storeAsWritten() {
	r.tree, r.stages = jsontree.Clone(r.written), r.stages[:1]
	if jsontree.At[jsontree.Map](r.tree, "metadata") == nil {
		return
	}
	if r.kind == (Kind{}) {
		r.kind.Namespaced = true
	}
	r.placeInNamespace()
	jsontree.Set(r.tree, string(r.uid()), "metadata", "uid")
	r.stage(engine.SetByServer)
	if !r.shapeOnly {
		r.checkPluginsIgnore()
	}
}

func (r *request) namespace() string {
	if !r.kind.Namespaced {
		return ""
	}
	return cmp.Or(jsontree.At[string](r.tree, "metadata", "namespace"), engine.DefaultNamespace)
}

func (r *request) name() string { return jsontree.At[string](r.tree, "metadata", "name") }

func (r *request) placeInNamespace() {
	if r.kind.Namespaced {
		jsontree.Set(r.tree, r.namespace(), "metadata", "namespace")
	} else {
		jsontree.Delete(r.tree, "metadata", "namespace")
	}
}

func (r *request) uid() types.UID {
	return types.UID(cmp.Or(jsontree.At[string](r.old, "metadata", "uid"), r.generatedID("uid")))
}

// administrator makes every request, as with the kubeconfig that Karmada's installers write.
func administrator() user.Info {
	return &user.DefaultInfo{Name: "system:admin", Groups: []string{user.SystemPrivilegedGroup, user.AllAuthenticated}}
}

// context holds what the server's filters would put in it. Declarative validation reads the version from it.
func (r *request) context() context.Context {
	verb := "create"
	if r.old != nil {
		verb = "update"
	}
	ctx := endpoints.WithRequestInfo(context.Background(), &endpoints.RequestInfo{
		IsResourceRequest: true, Verb: verb, APIGroup: r.gvk.Group, APIVersion: r.gvk.Version,
		Resource: r.kind.Plural, Namespace: r.namespace(), Name: r.name(),
	})
	ctx = endpoints.WithUser(endpoints.WithNamespace(ctx, r.namespace()), administrator())
	return warning.WithWarningRecorder(ctx, r)
}

// strategy is how the registry creates and updates one kind.
type strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// fillSystemFields does what the registry's store does before it turns to the strategy.
func (r *request) fillSystemFields(object, old runtime.Object) {
	metadata := accessor(object)
	rest.WipeObjectMetaSystemFields(metadata)
	metadata.SetManagedFields(nil)
	metadata.SetResourceVersion("")
	if prefix := metadata.GetGenerateName(); prefix != "" && metadata.GetName() == "" {
		metadata.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + generatedNameSuffix)
	}
	metadata.SetUID(r.uid())
	metadata.SetCreationTimestamp(metav1.NewTime(generatedTime()))
	if old != nil {
		// An update must name the version that it replaces.
		metadata.SetResourceVersion("1")
		accessor(old).SetResourceVersion("1")
	}
}

// applyStrategy prepares and validates an object, which is new if old is nil.
func (r *request) applyStrategy(ctx context.Context, strategy strategy, object, old runtime.Object) {
	strategy = boundedStrategy{strategy, r}
	if old == nil {
		r.reject(rest.BeforeCreate(strategy, ctx, object))
		return
	}
	r.reject(rest.BeforeUpdate(strategy, ctx, object, old))
	accessor(object).SetResourceVersion("")
}

// reject records an error from the registry or a plugin, if there is one.
func (r *request) reject(err error) {
	r.fail(err)
	var status *apierrors.StatusError
	switch {
	case err == nil:
	case errors.As(err, &status) && apierrors.IsInvalid(err) && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0:
		for _, cause := range status.ErrStatus.Details.Causes {
			r.reportFieldError(cause.Field, cause.Message)
		}
	default:
		r.reportDenial(err.Error())
	}
}

// markUnsupported keeps the first reason that is not empty.
func (r *request) markUnsupported(reason string) { r.unsupported = cmp.Or(r.unsupported, reason) }

func (r *request) rejected() bool {
	return slices.ContainsFunc(r.rawFaults, func(o rawFault) bool { return o.kind.Rejects() })
}

func accessor(object runtime.Object) metav1.Object { return must(meta.Accessor(object)) }

// must is for calls that fail only if this package or upstream is at fault. Server.admit recovers.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
