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

// admissionKey is all that an answer depends on, unless the server reads other objects for it.
type admissionKey struct {
	// server is a hash of the settings and the CRDs.
	server   [sha256.Size]byte
	karmada  bool
	ref      engine.Ref
	manifest string
}

// admitAll admits a request's objects, each beside those created before it. Both results are parallel to the
// request's objects. stored is unmasked, and nil if any object is rejected.
func admitAll(server *admission.Server, request engine.Request, recent *lru.Cache) (admissions []engine.Admission, stored []engine.Object) {
	if request.ShapeOnly {
		for _, object := range request.Objects {
			admissions = append(admissions, admission.Mask(server.Shape(object)))
		}
		return admissions, nil
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(request.Settings) // plain data, and a hash takes every write
	for _, crd := range request.CRDs {
		hash.Write(crd.JSON)
	}
	key := admissionKey{server: [sha256.Size]byte(hash.Sum(nil)), karmada: admission.IsKarmada(request)}

	admissions, stored = make([]engine.Admission, len(request.Objects)), make([]engine.Object, len(request.Objects))
	created := make([]engine.Object, 0, len(request.Objects))
	for _, i := range admission.Order(request) {
		object, server := request.Objects[i], server.WithStored(created)
		key.ref, key.manifest = object.Ref, string(object.JSON)
		cacheable := len(object.JSON) <= maxCachedSize && !server.Reads(object.Ref)
		var answer admitted
		if known, ok := recent.Get(key); ok && cacheable {
			answer = known.(admitted)
		} else {
			result := server.Create(object)
			answer = admitted{masked: admission.Mask(result), stored: result.Stored}
			if cacheable {
				recent.Add(key, answer)
			}
		}
		if admissions[i], stored[i] = answer.masked, answer.stored; !answer.masked.Rejected() {
			created = append(created, answer.stored)
		}
	}
	if len(created) < len(stored) {
		return admissions, nil
	}
	return admissions, stored
}

// unsupportedAdmission names the first object whose admission supports no verdict.
func unsupportedAdmission(request engine.Request, admissions []engine.Admission) *engine.Problem {
	for i, answer := range admissions {
		if answer.Unsupported != "" {
			return &engine.Problem{Kind: engine.Unsupported, Message: answer.Unsupported, Object: &request.Objects[i].Ref}
		}
	}
	return nil
}
