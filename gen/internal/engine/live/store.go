package live

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// storedObject is an object of the example that the server holds.
type storedObject struct {
	// Ref is as stored.
	engine.Ref
	path string
	// applied is the manifest that was last applied.
	applied engine.Object
	// readOnly is set for what outlives the example and must not be changed: a CRD, or one of the plane's own objects.
	readOnly bool
	// connection holds what the page says of how to reach a cluster. The server is told otherwise.
	connection jsontree.Map
}

// canStore reports whether an object can be put on the server.
func (x *example) canStore(object engine.Ref) bool {
	_, served := x.kinds[typeOf(object)]
	return served && !isDryRunOnly(object)
}

// create stores an object for which canStore holds. If accept is set, it is created again and again
// until the server hands out a UID that accept takes, so call it within Plane.Batch.
func (x *example) create(ctx context.Context, object engine.Object, accept func(uid string) bool) (*storedObject, error) {
	kind := x.kinds[typeOf(object.Ref)]
	made := &storedObject{Ref: object.Ref, applied: object, connection: connectionOf(jsontree.DecodeMap(object.JSON))}
	if made.Namespace = ""; kind.Namespaced {
		made.Namespace = namespaceOf(object.Ref)
	}
	collection := kind.Path(made.Namespace)
	if object.IsCRD() {
		made.path, made.readOnly = collection+"/"+object.Name, true
		return made, nil
	}
	if faults, err := x.provideFor(ctx, object); err != nil {
		return nil, err
	} else if len(faults) > 0 {
		return nil, &engine.Rejection{Object: made.Ref, Faults: faults}
	}
	for {
		reply, verdict, err := x.submit(ctx, http.MethodPost, collection+"?", x.sanitized(object))
		if err != nil {
			return nil, err
		}
		if reply.Code == http.StatusConflict {
			made.path = collection + "/" + object.Name
			return made, x.adopt(ctx, made)
		}
		if reason := dependsOnCluster(reply); reason != "" {
			return nil, problemf(engine.Unanswerable, &object.Ref, "the live control plane cannot store %s: %s", object.Ref, reason)
		}
		if !reply.OK() || len(verdict.Unknown) > 0 {
			return nil, &engine.Rejection{Object: made.Ref, Faults: x.locate(object, verdict)}
		}
		made.Name = refOf(jsontree.DecodeMap(reply.Body)).Name
		made.path = collection + "/" + made.Name
		record, exists := x.plane.Relay.Record(made.path)
		if !exists || accept == nil || accept(record.Meta.UID) {
			return made, nil
		}
		x.plane.Relay.Hide(record.Meta.UID)
		if err := x.plane.Remove(ctx, record); err != nil {
			return nil, err
		}
	}
}

// adopt deals with an object of the example that the server has already: one that was provided for an
// earlier object, or one of the plane's own, of which only a namespace can be given labels.
func (x *example) adopt(ctx context.Context, present *storedObject) error {
	record, tracked := x.plane.Relay.Record(present.path)
	present.readOnly = !tracked || !record.Created
	manifest := x.sanitized(present.applied)
	if present.readOnly {
		labels := jsontree.At[jsontree.Map](manifest, "metadata", "labels")
		if !isNamespace(present.Ref) || len(labels) == 0 {
			return nil
		}
		manifest = jsontree.Map{"metadata": jsontree.Map{"labels": labels}}
	}
	_, err := x.write(ctx, present, present.applied, http.MethodPatch, "", manifest)
	return err
}

// update changes an object as kubectl apply does: the server is sent a three-way patch.
func (x *example) update(ctx context.Context, present *storedObject, object engine.Object) error {
	record, err := x.changeable(present)
	if err != nil {
		return err
	}
	var manifests [2][]byte
	for i, applied := range []engine.Object{present.applied, object} {
		manifest := x.sanitized(applied)
		for _, field := range []string{"namespace", "uid", "generation", "creationTimestamp"} {
			jsontree.Delete(manifest, "metadata", field)
		}
		manifests[i] = jsontree.Encode(manifest)
	}
	method, patch, err := threeWayPatch(object.Ref, manifests[0], manifests[1], record.JSON)
	if err != nil {
		return problemf(engine.Unanswerable, &object.Ref, "kubectl cannot work out how to apply %s: %v", object.Ref, err)
	}
	if _, err := x.write(ctx, present, object, method, "", json.RawMessage(patch)); err != nil {
		return err
	}
	present.applied, present.connection = object, connectionOf(jsontree.DecodeMap(object.JSON))
	return nil
}

func threeWayPatch(object engine.Ref, lastApplied, modified, current []byte) (method string, patch []byte, err error) {
	builtIn, unknown := scheme.Scheme.New(typeOf(object))
	if unknown != nil {
		patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied, modified, current)
		return http.MethodPatch, patch, err
	}
	listKeys, err := strategicpatch.NewPatchMetaFromStruct(builtIn)
	if err == nil {
		patch, err = strategicpatch.CreateThreeWayMergePatch(lastApplied, modified, current, listKeys, true)
	}
	return plane.StrategicPatch, patch, err
}

// replace stores changed in place of an object, and leaves its last applied manifest as it is, as kubectl scale does.
func (x *example) replace(ctx context.Context, present *storedObject, changed jsontree.Map) (jsontree.Map, error) {
	written, connection := engine.Object{Ref: refOf(changed), JSON: jsontree.Encode(changed)}, connectionOf(changed)
	if present.IsCluster() {
		x.setConnection(changed)
	}
	updated, err := x.write(ctx, present, written, http.MethodPut, "", changed)
	if err == nil {
		present.connection = connection
	}
	return updated, err
}

// write sends a change to an object, and locates its faults in written. query is empty or ends in &.
func (x *example) write(ctx context.Context, present *storedObject, written engine.Object, method, query string, body jsontree.Value) (jsontree.Map, error) {
	kind, served := x.kinds[typeOf(written.Ref)]
	if !served {
		return nil, problemf(engine.Unanswerable, &present.Ref, "%s", notServed(written.Ref))
	}
	reply, verdict, err := x.submit(ctx, method, kind.Path(present.Namespace)+"/"+url.PathEscape(present.Name)+"?"+query, body)
	switch {
	case err != nil:
		return nil, err
	case reply.Code == http.StatusConflict:
		return nil, problemf(engine.Unanswerable, &present.Ref, "%s changed while a step was changing it", present.Ref)
	case !reply.OK() || len(verdict.Unknown) > 0:
		return nil, &engine.Rejection{Object: present.Ref, Faults: x.locate(written, verdict)}
	}
	return jsontree.DecodeMap(reply.Body), nil
}

// changeable returns the server's record of an object, unless the example must leave it alone.
func (x *example) changeable(present *storedObject) (relay.Record, error) {
	record, exists := x.plane.Relay.Record(present.path)
	if present.readOnly || !exists {
		return record, problemf(engine.Unanswerable, &present.Ref, "a step cannot change %s on a live control plane", present.Ref)
	}
	return record, nil
}

// current is an object as it was last written, and as the page would find it.
func (x *example) current(present *storedObject) jsontree.Map {
	record, _ := x.plane.Relay.Record(present.path)
	return present.asWritten(jsontree.DecodeMap(record.JSON))
}

type storedObjects []*storedObject

func (all storedObjects) find(object engine.Ref) *storedObject {
	if i := slices.IndexFunc(all, func(e *storedObject) bool { return e.Same(object) }); i >= 0 {
		return all[i]
	}
	return nil
}
