package plane

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Cleanup undoes what has been written since the relay counted so many changes, and returns once the
// controllers have forgotten it.
func (p *Plane) Cleanup(ctx context.Context, since int) error {
	p.Relay.Freeze(true)
	defer p.Relay.Freeze(false)
	if _, err := p.Relay.Flush(ctx); err != nil {
		return err
	}
	err := p.Batch(func() error {
		for _, record := range p.Relay.Records() {
			var err error
			if !record.Created {
				err = p.removeKarmadaMetadata(ctx, record)
			} else if record.Order >= since {
				err = p.Remove(ctx, record)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = p.Drain(ctx)
	return err
}

// removeKarmadaMetadata takes Karmada's labels and annotations off an object. That frees one of the plane's own
// from the policy that claimed it, and any object from deletion protection.
func (p *Plane) removeKarmadaMetadata(ctx context.Context, record relay.Record) error {
	object, patch := jsontree.DecodeMap(record.JSON), jsontree.Map{}
	for _, field := range []string{"labels", "annotations"} {
		for key := range jsontree.At[jsontree.Map](object, "metadata", field) {
			if strings.Contains(key, "karmada.io/") {
				jsontree.Set(patch, nil, "metadata", field, key)
			}
		}
	}
	if len(patch) == 0 {
		return nil
	}
	_, err := p.MustCall(ctx, http.MethodPatch, record.Path, patch)
	return err
}

// Remove deletes an object at once, whatever its finalizers wait for.
func (p *Plane) Remove(ctx context.Context, record relay.Record) error {
	unfinalize := jsontree.Map{"metadata": jsontree.Map{"finalizers": nil}}
	now := jsontree.Map{"apiVersion": "v1", "kind": "DeleteOptions", "gracePeriodSeconds": 0, "propagationPolicy": "Background"}
	if len(record.Meta.Finalizers) > 0 && !strings.HasSuffix(record.Resource, ".policy.karmada.io") {
		// This is the cheaper order, except where a webhook would put the finalizer back.
		if _, err := p.Call(ctx, http.MethodPatch, record.Path, unfinalize); err != nil {
			return err
		}
	}
	reply, err := p.Call(ctx, http.MethodDelete, record.Path, now)
	if err == nil && reply.Code == http.StatusForbidden {
		if err = p.removeKarmadaMetadata(ctx, record); err == nil {
			reply, err = p.Call(ctx, http.MethodDelete, record.Path, now)
		}
	}
	if left, exists := p.Relay.Record(record.Path); err == nil && exists && len(left.Meta.Finalizers) > 0 {
		reply, err = p.Call(ctx, http.MethodPatch, record.Path, unfinalize)
	}
	if left, exists := p.Relay.Record(record.Path); err == nil && exists && record.Resource == "namespaces" {
		namespace := jsontree.DecodeMap(left.JSON)
		delete(namespace, "spec")
		reply, err = p.Call(ctx, http.MethodPut, record.Path+"/finalize", namespace)
	}
	if _, exists := p.Relay.Record(record.Path); err == nil && exists {
		return fmt.Errorf("removing %s: %s", record.Path, reply.Status().Message)
	}
	return err
}
