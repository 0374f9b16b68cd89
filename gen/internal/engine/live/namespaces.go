package live

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const namespacesPath = "/api/v1/namespaces"

func isNamespace(object engine.Ref) bool {
	return object.APIVersion == "v1" && object.Kind == "Namespace"
}

// provideFor creates what an object is taken to find: its namespace, and on a plain cluster what
// kube-controller-manager puts there and the ServiceAccount of its pods. It returns the faults of an invalid namespace.
func (x *example) provideFor(ctx context.Context, object engine.Object) ([]engine.Fault, error) {
	if !x.kinds[typeOf(object.Ref)].Namespaced {
		return nil, nil
	}
	namespace := namespaceOf(object.Ref)
	if namespace != engine.DefaultNamespace {
		reply, err := x.ensure(ctx, namespacesPath, namespace)
		if err != nil || !reply.OK() && reply.Code != http.StatusConflict {
			verdict := verdictOf(reply)
			for i := range verdict.Causes {
				verdict.Causes[i].Field = "metadata.namespace"
			}
			return x.locate(object, verdict), err
		}
	}
	if admission.IsKarmada(x.request) {
		return nil, nil
	}
	var accounts, configMaps []string
	if isQuota(object) {
		accounts, configMaps = []string{"default"}, []string{"kube-root-ca.crt"}
	} else if object.Kind == "Pod" || object.IsWorkload() && (x.request.PlacePods != nil || slices.ContainsFunc(x.request.Objects, isQuota)) {
		spec := podSpecOf(object)
		accounts = []string{cmp.Or(jsontree.At[string](spec, "serviceAccountName"), jsontree.At[string](spec, "serviceAccount"), "default")}
	}
	for resource, names := range map[string][]string{"serviceaccounts": accounts, "configmaps": configMaps} {
		for _, name := range names {
			// If the name is invalid, the server says so of the pod.
			if _, err := x.ensure(ctx, namespacesPath+"/"+namespace+"/"+resource, name); err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// ensure creates an object that has nothing but a name, unless the example has stored one.
func (x *example) ensure(ctx context.Context, collection, name string) (plane.Reply, error) {
	if _, exists := x.plane.Relay.Record(collection + "/" + name); exists {
		return plane.Reply{Code: http.StatusOK}, nil
	}
	return x.plane.Call(ctx, http.MethodPost, collection, jsontree.Map{"metadata": jsontree.Map{"name": name}})
}

func podSpecOf(workload engine.Object) jsontree.Map {
	spec := jsontree.At[jsontree.Map](jsontree.DecodeMap(workload.JSON), "spec")
	if workload.Kind == "Pod" {
		return spec
	}
	return jsontree.At[jsontree.Map](spec, "template", "spec")
}
