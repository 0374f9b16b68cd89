package live

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// admitAll judges the objects in order. If some can affect others, each is stored for the later ones to find.
func (x *example) admitAll(ctx context.Context) error {
	if err := x.provideCRDs(ctx); err != nil {
		return err
	}
	objects := x.request.Objects
	storing := !x.request.ShapeOnly && (slices.ContainsFunc(objects, affectsAdmission) || slices.ContainsFunc(objects, isBoundPod))
	quotas := storing && !admission.IsKarmada(x.request) && slices.ContainsFunc(objects, isQuota)
	if x.plane.Relay.Discard(); quotas {
		if err := x.plane.StartControllers(ctx, plane.Kubernetes); err != nil {
			return err
		}
	} else {
		x.plane.PauseControllers()
	}
	admissions := make([]engine.Admission, len(objects))
	for n, i := range admission.Order(x.request) {
		var err error
		if admissions[i], err = x.admit(ctx, objects[i]); err != nil {
			return err
		}
		if x.request.ShapeOnly {
			admissions[i].Stored = engine.Object{}
			admissions[i].Faults = slices.DeleteFunc(admissions[i].Faults, func(fault engine.Fault) bool {
				return fault.Kind != engine.UnknownField && fault.Kind != engine.WrongType
			})
		}
		// With PlacePods, a workload is stored when its pods are placed.
		wanted := storing && n < len(objects)-1 && (x.request.PlacePods == nil || !objects[i].IsWorkload())
		if wanted && !admissions[i].Rejected() && admissions[i].Unchecked.IsZero() && x.canStore(objects[i].Ref) {
			if err := x.storeForAdmission(ctx, objects[i], quotas); err != nil {
				return err
			}
		}
	}
	x.result.Admissions = admissions
	return x.cleanup(ctx, 0)
}

// affectsAdmission leaves out nodes, which matter only to a pod that names one.
func affectsAdmission(object engine.Object) bool {
	return object.AffectsAdmission() && !object.IsNode()
}

func isBoundPod(object engine.Object) bool {
	return object.Kind == "Pod" && jsontree.At[string](podSpecOf(object), "nodeName") != ""
}

func isQuota(object engine.Object) bool {
	return object.APIVersion == "v1" && object.Kind == "ResourceQuota"
}

func (x *example) storeForAdmission(ctx context.Context, object engine.Object, quotas bool) error {
	if _, err := x.create(ctx, object, nil); err != nil || !quotas {
		return asProblem(err)
	}
	return x.convergePods(ctx)
}

// admit judges an object by dry run. It is not stored, so no address in it is ever called.
func (x *example) admit(ctx context.Context, object engine.Object) (engine.Admission, error) {
	manifest := jsontree.DecodeMap(object.JSON)
	kind, served := x.kinds[typeOf(object.Ref)]
	if !served {
		return x.admitUnserved(object), nil
	}
	if faults, err := x.provideFor(ctx, object); err != nil || len(faults) > 0 {
		return engine.Admission{Faults: faults}, err
	}
	// As kubectl does.
	jsontree.Delete(manifest, "metadata", "resourceVersion")
	path := kind.Path(namespaceOf(object.Ref))
	reply, verdict, err := x.submit(ctx, http.MethodPost, path+"?dryRun=All&", manifest)
	if err == nil && reply.Code == http.StatusConflict {
		// The plane has its own, such as the namespace default. The server found that out last of all.
		if reply, _, err = x.dryRunUpdate(ctx, path+"/"+object.Name, manifest); !reply.OK() {
			reply.Body = object.JSON
		}
		verdict.Denial = ""
	}
	if err != nil {
		return engine.Admission{}, err
	}
	if cause := dependsOnCluster(reply); cause != "" {
		return unchecked(object, kind, reason.MissingInput.With("a live server's answer depends on what else it holds: "+cause)), nil
	}
	result := engine.Admission{Faults: x.locate(object, verdict)}
	if !result.Rejected() {
		result.Stored = stored(jsontree.DecodeMap(reply.Body), object)
	}
	return result, nil
}

func (x *example) dryRunUpdate(ctx context.Context, path string, manifest jsontree.Map) (plane.Reply, admission.Verdict, error) {
	present, err := x.plane.MustCall(ctx, http.MethodGet, path, nil)
	if err != nil {
		return plane.Reply{}, admission.Verdict{}, err
	}
	jsontree.Set(manifest, jsontree.At[string](present, "metadata", "resourceVersion"), "metadata", "resourceVersion")
	return x.submit(ctx, http.MethodPut, path+"?dryRun=All&", manifest)
}

// submit writes an object with strict decoding. A server stops at unknown fields, so it is then asked
// what else it would say. url ends in ? or &.
func (x *example) submit(ctx context.Context, method, url string, manifest jsontree.Value) (plane.Reply, admission.Verdict, error) {
	if !strings.Contains(url, "/validatingadmissionpolic") { // No policy applies to policies.
		if err := x.plane.SyncAdmission(ctx); err != nil {
			return plane.Reply{}, admission.Verdict{}, err
		}
	}
	reply, err := x.plane.Call(ctx, method, url+"fieldValidation=Strict", manifest)
	for err == nil && isNotSynced(reply) {
		reply, err = x.plane.Call(ctx, method, url+"fieldValidation=Strict", manifest)
	}
	unknown := unknownFields(reply)
	if err == nil && len(unknown) > 0 {
		reply, err = x.plane.Call(ctx, method, url+"dryRun=All&fieldValidation=Ignore", manifest)
	}
	if err == nil && isServerError(reply) {
		err = fmt.Errorf("%s %s: %s", method, url, reply.Status().Message)
	}
	verdict := verdictOf(reply)
	verdict.Unknown = unknown
	return reply, verdict, err
}

func (x *example) locate(object engine.Object, verdict admission.Verdict) []engine.Fault {
	if len(verdict.Unknown)+len(verdict.Undecodable)+len(verdict.Causes)+len(verdict.Denial)+len(verdict.Warnings) == 0 {
		return nil
	}
	defer x.flags.Hold()()
	return x.locator.Locate(object, verdict)
}

func (x *example) admitUnserved(object engine.Object) engine.Admission {
	why := notServed(object.Ref)
	if fault, ok := x.unusable[object.Kind]; ok {
		why = reason.UnusableCRD.With(object.Kind, fault)
	}
	return unchecked(object, plane.Kind{Namespaced: true}, why)
}

func notServed(object engine.Ref) reason.Reason {
	return reason.NotServed.With(fmt.Sprintf("the live control plane does not serve %s %s", object.APIVersion, object.Kind))
}

func unchecked(object engine.Object, kind plane.Kind, why reason.Reason) engine.Admission {
	manifest := jsontree.DecodeMap(object.JSON)
	if kind.Namespaced && jsontree.At[jsontree.Map](manifest, "metadata") != nil {
		jsontree.Set(manifest, namespaceOf(object.Ref), "metadata", "namespace")
	}
	return engine.Admission{Unchecked: why, Stored: engine.Object{Ref: refOf(manifest), JSON: jsontree.Encode(manifest)}}
}

// stored is the server's object as a result shows it, the way that kubectl prints it.
func stored(object jsontree.Map, written engine.Object) engine.Object {
	jsontree.Delete(object, "metadata", "managedFields")
	jsontree.Delete(object, "metadata", "resourceVersion")
	if status := jsontree.DecodeMap(written.JSON)["status"]; status != nil && written.IsCluster() {
		object["status"] = status
	}
	if taints := jsontree.Maps(object, "spec", "taints"); written.IsNode() && len(taints) > len(jsontree.Maps(jsontree.DecodeMap(written.JSON), "spec", "taints")) {
		// Admission adds a not-ready taint last, and the node controller lifts it as soon as the node reports.
		if jsontree.Set(object, jsontree.At[jsontree.List](object, "spec", "taints")[:len(taints)-1], "spec", "taints"); len(taints) == 1 {
			jsontree.Delete(object, "spec", "taints")
		}
	}
	masked := admission.MaskAgainst(jsontree.Encode(object), written.JSON)
	return engine.Object{Ref: refOf(jsontree.DecodeMap(masked)), JSON: masked}
}

func refOf(object jsontree.Map) engine.Ref {
	return engine.Ref{
		APIVersion: jsontree.At[string](object, "apiVersion"),
		Kind:       jsontree.At[string](object, "kind"),
		Namespace:  jsontree.At[string](object, "metadata", "namespace"),
		Name:       jsontree.At[string](object, "metadata", "name"),
	}
}

// fitsInPath reports whether an object's namespace can be part of a URL. Every valid one can.
func fitsInPath(kind plane.Kind, object engine.Ref) bool {
	return !kind.Namespaced || len(validation.IsDNS1123Label(namespaceOf(object))) == 0
}

func namespaceOf(object engine.Ref) string { return cmp.Or(object.Namespace, engine.DefaultNamespace) }
