package karmada

import (
	"encoding/json"
	"slices"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	"github.com/karmada-io/karmada/pkg/util"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

// This file is the API server as steps and commands see it: admission, and then the store.

// create admits and stores a new object.
func (sim *simulation) create(object engine.Object) []engine.Rejection {
	admitted := sim.server().Create(object)
	if !sim.accepts(object.Ref, admitted) {
		return rejectionOf(object.Ref, admitted)
	}
	sim.add(admitted.Stored, object.JSON)
	return nil
}

// add stores a new object that admission has made of a manifest.
func (sim *simulation) add(admitted engine.Object, written []byte) {
	if created := sim.decode(admitted, nil, sim.tick()); created != nil {
		sim.store.Put(sim.register(seed{ref: admitted.Ref, written: written, object: created}))
	}
}

// update puts a changed object through admission, and stores it unless it is refused.
func (sim *simulation) update(key store.Key, apiVersion string, changed []byte) []engine.Rejection {
	stored := sim.manifest(sim.store.Find(key))
	ref := stored.Ref
	ref.APIVersion = apiVersion
	admitted := sim.server().Update(stored, engine.Object{Ref: ref, JSON: changed})
	if !sim.accepts(ref, admitted) {
		return rejectionOf(stored.Ref, admitted)
	}
	sim.replace(key, admitted.Stored)
	return nil
}

// replace stores an admitted change.
func (sim *simulation) replace(key store.Key, admitted engine.Object) {
	old := sim.store.Find(key)
	updated := sim.decode(admitted, old, sim.tick())
	if updated == nil {
		return
	}
	if r := sim.records[key]; r != nil {
		r.ref = admitted.Ref
	}
	if cluster, ok := updated.(*clusterv1alpha1.Cluster); ok {
		sim.inferReadiness(old.(*clusterv1alpha1.Cluster), cluster)
	}
	if b, ok := asBinding(updated); ok {
		// JSON drops the fractions of a second by which the simulation orders these times.
		before, _ := asBinding(store.Copy(old))
		setEvictionTimes(before, b, sim.now)
		if *b.status = *before.status; b.spec.RescheduleTriggeredAt.Equal(wholeSeconds(before.spec.RescheduleTriggeredAt)) {
			b.spec.RescheduleTriggeredAt = before.spec.RescheduleTriggeredAt
		}
	}
	sim.store.Put(updated)
}

func wholeSeconds(at *metav1.Time) *metav1.Time {
	if at == nil {
		return nil
	}
	return new(at.Rfc3339Copy())
}

// server returns an API server whose plugins and webhooks see the objects that exist now.
func (sim *simulation) server() *admission.Server {
	sim.spend(costPerAdmission)
	// A command's Service may ask for another's node port.
	if !slices.ContainsFunc(sim.kinds, func(kind engine.Ref) bool {
		return kind.AffectsAdmission() || sim.inCommand && kind.Kind == util.ServiceKind
	}) {
		return sim.Server
	}
	var stored []engine.Object
	for _, key := range sim.order {
		if object := sim.store.Find(key); object != nil && key.GroupKind != clusterKind {
			sim.spend(costPerRow)
			stored = append(stored, engine.Object{Ref: sim.records[key].ref, JSON: sim.encode(object)})
		}
	}
	return sim.Server.WithStored(stored)
}

// accepts reports whether a write may be stored.
func (sim *simulation) accepts(object engine.Ref, admitted engine.Admission) bool {
	if admitted.Unsupported != "" {
		sim.abort(engine.Unsupported, &object, "", "%s", admitted.Unsupported)
	}
	return admitted.Unsupported == "" && !admitted.Rejected()
}

func rejectionOf(object engine.Ref, admitted engine.Admission) []engine.Rejection {
	return []engine.Rejection{{Object: object, Faults: admission.Mask(admitted).Faults}}
}

func (sim *simulation) encode(object client.Object) []byte {
	data, err := json.Marshal(object)
	if err != nil {
		sim.abort(engine.Crashed, sim.subject(store.KeyOf(object)), "", "Karmada wrote an object that is not JSON: %v", err)
	}
	return data
}

func errorOf(rejections []engine.Rejection) error {
	if len(rejections) == 0 {
		return nil
	}
	return &rejections[0]
}
