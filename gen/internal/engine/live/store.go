package live

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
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
}

// refusalError is admission's refusal of a write.
type refusalError struct{ engine.Refusal }

func (r *refusalError) Error() string { return r.Faults[0].Message }

// canStore reports whether an object can be put on the server.
func (x *example) canStore(object engine.Ref) bool {
	_, served := x.kinds[typeOf(object)]
	return served && !isDryRunOnly(object)
}

// create stores an object for which canStore holds. If accept is set, it is created again and again
// until the server hands out a UID that accept takes, so call it within Plane.Batch.
func (x *example) create(ctx context.Context, object engine.Object, accept func(uid string) bool) (*storedObject, error) {
	kind := x.kinds[typeOf(object.Ref)]
	made := &storedObject{Ref: object.Ref, applied: object}
	if made.Namespace = ""; kind.Namespaced {
		made.Namespace = namespaceOf(object.Ref)
	}
	collection := kind.Path(made.Namespace)
	if object.IsCRD() {
		made.path, made.readOnly = collection+"/"+object.Name, true
		return made, nil
	}
	if !fitsInPath(kind, object.Ref) {
		return nil, &refusalError{engine.Refusal{Object: made.Ref, Faults: x.linkedAdmission(object).Faults}}
	}
	for {
		reply, verdict, err := x.submit(ctx, http.MethodPost, collection+"?", sanitized(object))
		if err != nil {
			return nil, err
		}
		if reply.Code == http.StatusConflict {
			made.path, made.readOnly = collection+"/"+object.Name, true
			return made, nil
		}
		if reason := dependsOnCluster(reply); reason != "" {
			return nil, problemf(engine.Unanswerable, &object.Ref, "the live control plane cannot store %s: %s", object.Ref, reason)
		}
		if !reply.OK() || len(verdict.Unknown) > 0 {
			return nil, &refusalError{engine.Refusal{Object: made.Ref, Faults: x.locate(object, verdict)}}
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

// update changes an object as kubectl apply would.
func (x *example) update(ctx context.Context, present *storedObject, object engine.Object) error {
	record, err := x.changeable(present)
	if err != nil {
		return err
	}
	merged, err := karmada.MergeApplied(jsontree.Encode(sanitized(present.applied)), jsontree.Encode(sanitized(object)), record.JSON)
	if err != nil {
		return err
	}
	if err := x.replace(ctx, present, object, jsontree.DecodeMap(merged)); err != nil {
		return err
	}
	present.applied = object
	return nil
}

// replace stores changed in place of an object. Faults are located in written.
func (x *example) replace(ctx context.Context, present *storedObject, written engine.Object, changed jsontree.Map) error {
	path := x.kinds[typeOf(written.Ref)].Path(present.Namespace) + "/" + present.Name
	reply, verdict, err := x.submit(ctx, http.MethodPut, path+"?", changed)
	switch {
	case err != nil:
		return err
	case reply.Code == http.StatusConflict:
		return fmt.Errorf("%s changed while no controller was at work", present.Ref)
	case !reply.OK() || len(verdict.Unknown) > 0:
		return &refusalError{engine.Refusal{Object: present.Ref, Faults: x.locate(written, verdict)}}
	}
	return nil
}

// changeable returns the server's record of an object, unless the example must leave it alone.
func (x *example) changeable(present *storedObject) (relay.Record, error) {
	record, exists := x.plane.Relay.Record(present.path)
	if present.readOnly || !exists {
		return record, problemf(engine.Unanswerable, &present.Ref, "a step cannot change %s on a live control plane", present.Ref)
	}
	return record, nil
}

// current is an object as it was last written.
func (x *example) current(present *storedObject) jsontree.Map {
	record, _ := x.plane.Relay.Record(present.path)
	return jsontree.DecodeMap(record.JSON)
}

type storedObjects []*storedObject

func (all storedObjects) find(object engine.Ref) *storedObject {
	if i := slices.IndexFunc(all, func(e *storedObject) bool { return e.Same(object) }); i >= 0 {
		return all[i]
	}
	return nil
}
