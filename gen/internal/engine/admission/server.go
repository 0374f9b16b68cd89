// Package admission does to an object what an API server does, with upstream's own code and in the
// server's order: strict decoding, defaults, mutating plugins and webhook, defaults again, validation,
// validating plugins and webhook.
//
// It departs from a server in two ways. It goes on after a fault, so that all of an object's faults
// come at once. And what a server draws at random or reads from the clock is fixed; see Mask.
package admission

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/settings"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Server admits objects and stores nothing. It is safe for concurrent use.
// Its settings must be held while it is in use, since upstream reads the process's gates.
type Server struct {
	settings settings.Resolved
	crds     []engine.Object
	stored   []engine.Object
	plugins  []plugin
	// karmada is set for a Karmada control plane, and skipsQuotas by SplitQuotas.
	karmada, skipsQuotas bool
	// absent and lookUp are set by Lacking.
	absent []engine.Ref
	lookUp kubernetes.Interface
	// recent is set by Remembering, and setup then stands for the settings and the CRDs.
	recent *Recent
	setup  digest
}

// New returns a server that knows the given CRDs beside the kinds of Kubernetes and Karmada.
// It does no work: a schema is built on first use and shared by all servers.
func New(resolved settings.Resolved, crds []engine.Object) *Server {
	return &Server{settings: resolved, crds: crds, plugins: defaultPlugins}
}

// WithStored returns a server whose plugins and webhooks find the given objects, as Create or Update stored them.
func (s *Server) WithStored(stored []engine.Object) *Server {
	with := *s
	with.stored = stored
	return &with
}

// ForKarmada returns the server as Karmada's installers set it up, with fewer admission plugins.
func (s *Server) ForKarmada() *Server {
	karmada := *s
	karmada.karmada = true
	return &karmada
}

// ForMember returns the server of a plain cluster that holds nothing yet.
// Members are taken to run the same Kubernetes and to have the same CRDs.
func (s *Server) ForMember() *Server {
	member := New(s.settings, s.crds)
	member.recent = s.recent
	member.setup = s.setup
	return member
}

// Kind describes a kind that a server stores.
type Kind struct {
	Plural     string
	Namespaced bool
}

// Kind reports whether the server stores a kind in that version, and how.
func (s *Server) Kind(apiVersion, kind string) (Kind, bool) {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	found := s.find(gvk.GroupKind())
	if found == nil || !slices.Contains(found.versions, gvk.Version) {
		return Kind{}, false
	}
	return found.Kind, true
}

// PreferredVersion returns the version of a kind that discovery lists first, or "" for an unknown kind.
func (s *Server) PreferredVersion(kind schema.GroupKind) string {
	if found := s.find(kind); found != nil && len(found.versions) > 0 {
		return found.versions[0]
	}
	return ""
}

// Create admits a new object. The result is not masked.
func (s *Server) Create(object engine.Object) engine.Admission {
	return s.admit(&request{object: object})
}

// Update admits object in place of old, which Create or Update stored. The object may be an edited
// copy of old, or a manifest as its author would apply it: what admission added to old is carried over.
func (s *Server) Update(old, object engine.Object) engine.Admission {
	previous, _ := decode(old.JSON)
	return s.admit(&request{object: object, old: previous})
}

// Shape decodes an object strictly and no more. It finds unknown fields and wrong types, and stores nothing.
func (s *Server) Shape(object engine.Object) engine.Admission {
	return s.admit(&request{object: object, shapeOnly: true})
}

// Member returns the faults for which a member cluster's API server would reject a delivered object.
func (s *Server) Member(delivered json.RawMessage) []engine.Fault {
	faults := s.ForMember().Create(engine.Object{JSON: delivered}).Faults
	return slices.DeleteFunc(faults, func(fault engine.Fault) bool { return !fault.Kind.Rejects() })
}

// Delete admits the deletion of a stored object. Only Faults, Unsupported and Err are set.
func (s *Server) Delete(stored engine.Object) Answer {
	r := &request{server: s, object: stored}
	r.written, _ = decode(stored.JSON)
	r.tree, r.gvk = r.written, gvkOf(r.written)
	if found := s.find(r.gvk.GroupKind()); found != nil {
		r.kind = found.Kind
		r.runMutatingPlugins(r.context(), nil, nil, &unstructured.Unstructured{Object: r.written}).runValidatingPlugins()
	}
	if s.lookUp == nil { // only a plain cluster has one, and it lacks Karmada's webhooks
		r.protectFromDeletion()
	}
	return r.answer(engine.Admission{Faults: r.faults(), Unsupported: r.unsupported})
}

func (s *Server) admit(r *request) engine.Admission {
	r.server = s
	var err error
	if r.written, err = decode(r.object.JSON); err != nil {
		return engine.Admission{Faults: []engine.Fault{{Kind: engine.WrongType, Message: "a manifest must be a mapping"}}}
	}
	r.stages = []engine.Stage{{By: engine.SetByExample, JSON: r.object.JSON}}
	r.run()
	return r.result()
}

func (r *request) run() {
	defer func() {
		// Upstream counts on earlier steps having passed, so a panic after a fault is a cascading error.
		if cause := recover(); cause != nil && !r.rejected() {
			r.report(engine.Invalid, nil, fmt.Sprintf("the server's code panics on this object: %v", cause))
		}
	}()
	found := r.identify()
	if found == nil {
		return
	}
	r.kind = found.Kind
	if !r.isWithinLimit() {
		return
	}
	r.tree = jsontree.Clone(r.written)
	found.admit(r)
	if !r.shapeOnly {
		r.warnOfDisabledGates()
	}
}
