package plane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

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
		// An admission policy could forbid the deletion of the rest.
		if policies := p.Relay.Records(policyResources...); len(policies) > 0 && policies[0].Order >= since {
			if err := errors.Join(p.undo(ctx, policies, since), p.SyncAdmission(ctx)); err != nil {
				return err
			}
		}
		// Nothing can be changed in a namespace that is gone.
		contents := slices.DeleteFunc(p.Relay.Records(), func(record relay.Record) bool { return record.Resource == "namespaces" })
		if err := p.undo(ctx, contents, since); err != nil {
			return err
		}
		return p.undo(ctx, p.Relay.Records("namespaces"), since)
	})
	if err != nil {
		return err
	}
	if _, err := p.Drain(ctx); err != nil {
		return err
	}
	return p.SyncAdmission(ctx)
}

// undo works on several objects at once, since each call spends most of its time between processes.
func (p *Plane) undo(ctx context.Context, records []relay.Record, since int) error {
	var calls errgroup.Group
	calls.SetLimit(8)
	for _, record := range records {
		if !record.Created {
			calls.Go(func() error { return p.removeAddedMetadata(ctx, record) })
		} else if record.Order >= since {
			calls.Go(func() error { return p.Remove(ctx, record) })
		}
	}
	return calls.Wait()
}

// removeAddedMetadata takes Karmada's labels and annotations off an object, and a page's labels off a namespace.
// That frees one of the plane's own from the policy that claimed it, and any object from deletion protection.
func (p *Plane) removeAddedMetadata(ctx context.Context, record relay.Record) error {
	object, patch := jsontree.DecodeMap(record.JSON), jsontree.Map{}
	for _, field := range []string{"labels", "annotations"} {
		for key := range jsontree.At[jsontree.Map](object, "metadata", field) {
			if strings.Contains(key, "karmada.io/") || record.Resource == "namespaces" && key != corev1.LabelMetadataName {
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
	if strings.HasPrefix(record.Path, clustersPath) {
		// Without its secret, a cluster's removal does not stop the informers on it, which take long to start.
		unfinalize["spec"] = jsontree.Map{"syncMode": "Pull", "secretRef": nil}
	}
	now := jsontree.Map{"apiVersion": "v1", "kind": "DeleteOptions", "gracePeriodSeconds": 0, "propagationPolicy": "Background"}
	if len(record.Meta.Finalizers) > 0 && !strings.HasSuffix(record.Resource, ".policy.karmada.io") {
		// This is the cheaper order, except where a webhook would put the finalizer back.
		if _, err := p.Call(ctx, http.MethodPatch, record.Path, unfinalize); err != nil {
			return err
		}
	}
	reply, err := p.Call(ctx, http.MethodDelete, record.Path, now)
	if err == nil && reply.Code == http.StatusForbidden {
		if err = p.removeAddedMetadata(ctx, record); err == nil {
			reply, err = p.Call(ctx, http.MethodDelete, record.Path, now)
		}
	}
	if left, exists := p.remainsOf(record); err == nil && exists && len(left.Meta.Finalizers) > 0 {
		reply, err = p.Call(ctx, http.MethodPatch, record.Path, unfinalize)
	}
	if left, exists := p.remainsOf(record); err == nil && exists && record.Resource == "namespaces" {
		namespace := jsontree.DecodeMap(left.JSON)
		delete(namespace, "spec")
		reply, err = p.Call(ctx, http.MethodPut, record.Path+"/finalize", namespace)
	}
	if _, exists := p.remainsOf(record); err == nil && exists {
		return fmt.Errorf("removing %s: %s", record.Path, reply.Status().Message)
	}
	return err
}

// remainsOf returns what is left of an object. Another of the same name does not count: a StatefulSet replaces a pod at once.
func (p *Plane) remainsOf(record relay.Record) (relay.Record, bool) {
	left, exists := p.Relay.Record(record.Path)
	return left, exists && left.Meta.UID == record.Meta.UID
}
