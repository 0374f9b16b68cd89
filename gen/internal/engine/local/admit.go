package local

import (
	"crypto/sha256"
	"encoding/json"

	"k8s.io/utils/lru"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// Most objects come again within a few requests: a block is admitted before it is run, and assumed
// clusters and workloads are the same everywhere. These two bound what is kept to about 20 MB.
const (
	maxCached     = 512
	maxCachedSize = 4 << 10
)

// admitted is a server's answer for one object.
type admitted struct {
	masked engine.Admission
	stored engine.Object
}

// admissionKey is all that an answer depends on.
type admissionKey struct {
	// server is a hash of the settings and the CRDs.
	server   [sha256.Size]byte
	ref      engine.Ref
	manifest string
}

// admitAll admits a request's objects in order. stored holds those that are not refused, unmasked.
func admitAll(server *admission.Server, request engine.Request, recent *lru.Cache) (admissions []engine.Admission, stored []engine.Object) {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(request.Settings) // plain data, and a hash takes every write
	for _, crd := range request.CRDs {
		hash.Write(crd.JSON)
	}
	key := admissionKey{server: [sha256.Size]byte(hash.Sum(nil))}

	for _, object := range request.Objects {
		if request.ShapeOnly {
			admissions = append(admissions, admission.Mask(server.Shape(object)))
			continue
		}
		var answer admitted
		key.ref, key.manifest = object.Ref, string(object.JSON)
		if known, ok := recent.Get(key); ok {
			answer = known.(admitted)
		} else {
			created := server.WithStored(stored).Create(object)
			answer = admitted{masked: admission.Mask(created), stored: created.Stored}
			if len(object.JSON) <= maxCachedSize && !readsOtherObjects(object) {
				recent.Add(key, answer)
			}
		}
		admissions = append(admissions, answer.masked)
		if !answer.masked.Refused() {
			stored = append(stored, answer.stored)
		}
	}
	return admissions, stored
}

// readsOtherObjects reports whether an object's webhook reads other objects: competing customizations, or quotas.
func readsOtherObjects(object engine.Object) bool {
	return object.Group() == "config.karmada.io" || object.Group() == "work.karmada.io"
}
