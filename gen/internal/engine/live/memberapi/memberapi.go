// Package memberapi serves ideal member clusters over HTTP, as much of the Kubernetes API as Karmada's
// execution and status controllers use.
package memberapi

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// Fleet describes the members of one example.
type Fleet struct {
	// Kinds maps what is served to its kind.
	Kinds  map[schema.GroupVersionResource]schema.GroupVersionKind
	Server *admission.Server
	// Hold holds the settings of Server until its result is called.
	Hold func() (release func())
	// SlowPods keeps a workload's new status back after a change to its spec, until ReportStatus. Otherwise
	// a write and the status that follows it are one event.
	SlowPods bool
	// Backend is as in member.Config.
	Backend func(member.Config) member.Backend
}

// Server outlives examples, because the controller manager keeps its informers on a cluster's name for good.
type Server struct {
	// changed is called after each change to a member's objects.
	changed func()

	// writing is held for the whole of a controller's write.
	writing sync.Mutex

	mu sync.Mutex
	// queueing is set during such a write.
	queueing bool
	fleet    Fleet
	members  map[string]*member.Cluster
	streams  map[collection]*stream
}

// collection is one member's objects of one kind.
type collection struct {
	member string
	kind   schema.GroupVersionKind
}

// New returns a server with no members.
func New(changed func()) *Server {
	return &Server{changed: changed, fleet: Fleet{Kinds: map[schema.GroupVersionResource]schema.GroupVersionKind{}}, streams: map[collection]*stream{}}
}

// Reset removes all members, and tells their watchers that their objects are gone.
func (s *Server) Reset(fleet Fleet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// An informer of an earlier example still renews its watch.
	kinds := s.fleet.Kinds
	maps.Copy(kinds, fleet.Kinds)
	fleet.Kinds = kinds
	for _, gone := range s.members {
		gone.Close()
	}
	s.fleet, s.members = fleet, map[string]*member.Cluster{}
	for _, stream := range s.streams {
		stream.release()
		for _, object := range stream.known {
			stream.send(object, nil)
		}
	}
}

// Join returns the member of a name, which is empty if it is new.
func (s *Server) Join(name string) *member.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.members[name] != nil {
		return s.members[name]
	}
	s.members[name] = member.New(member.Config{Name: name, Server: s.fleet.Server, Backend: s.fleet.Backend, Changed: func(old, current *unstructured.Unstructured) {
		s.announce(name, old, current)
		s.changed()
	}})
	return s.members[name]
}

// Member returns nil if no such cluster has joined.
func (s *Server) Member(name string) *member.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members[name]
}

// Members returns the clusters that have joined, by name.
func (s *Server) Members() map[string]*member.Cluster {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.members)
}

// Last returns a member's object as it was last announced, whether or not the member is down, or nil. Do not change it.
func (s *Server) Last(member string, kind schema.GroupVersionKind, namespace, name string) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stream(collection{member, kind}).known[namespace+"/"+name]
}

// target is what a call is about.
type target struct {
	collection
	*request.RequestInfo
}

func (s *Server) parse(call *http.Request, path string) (target, error) {
	name, rest, _ := strings.Cut(path, "/")
	call = call.Clone(call.Context())
	call.URL.Path = "/" + rest
	parser := request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	info, err := parser.NewRequestInfo(call)
	if err != nil {
		return target{}, apierrors.NewBadRequest(err.Error())
	}
	resource := schema.GroupVersionResource{Group: info.APIGroup, Version: info.APIVersion, Resource: info.Resource}
	s.mu.Lock()
	defer s.mu.Unlock()
	kind, served := s.fleet.Kinds[resource]
	if !served || info.Subresource != "" {
		return target{}, apierrors.NewNotFound(resource.GroupResource(), info.Name)
	}
	if info.Resource == "namespaces" {
		info.Namespace = ""
	}
	return target{collection{name, kind}, info}, nil
}

// Call answers a get, list, create, update or delete. The path starts with the member's name.
func (s *Server) Call(call *http.Request, path string) (code int, body []byte) {
	if strings.HasSuffix(path, "/readyz") && strings.Count(path, "/") == 1 {
		return http.StatusOK, nil
	}
	answer, err := s.answer(call, path)
	if err == nil {
		body, err = json.Marshal(answer)
	}
	if err != nil {
		return failure(err)
	}
	return http.StatusOK, body
}

func failure(err error) (code int, body []byte) {
	known, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		known = &apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid, Message: err.Error(),
		}}
	}
	status := known.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	body, _ = json.Marshal(status) // A Status is always valid JSON.
	return int(status.Code), body
}

func (s *Server) answer(call *http.Request, path string) (json.Marshaler, error) {
	at, err := s.parse(call, path)
	if err != nil {
		return nil, err
	}
	if at.Verb == "list" {
		return s.list(at.collection), nil
	}
	s.mu.Lock()
	cluster, hold := s.members[at.member], s.fleet.Hold
	s.mu.Unlock()
	if cluster == nil {
		return nil, apierrors.NewServiceUnavailable(at.member + " has not joined")
	}
	if at.Verb == "get" {
		return cluster.Get(at.kind, at.Namespace, at.Name)
	}
	defer hold()()
	defer s.beginWrite(at.collection)()
	if at.Verb == "delete" {
		return json.RawMessage(`{"apiVersion":"v1","kind":"Status","status":"Success"}`), cluster.Delete(at.kind, at.Namespace, at.Name, apiserver.Options{})
	}
	if !slices.Contains([]string{"create", "update"}, at.Verb) {
		return nil, apierrors.NewMethodNotSupported(schema.GroupResource{Group: at.APIGroup, Resource: at.Resource}, at.Verb)
	}
	content, err := io.ReadAll(call.Body)
	object := &unstructured.Unstructured{}
	if err := errors.Join(err, object.UnmarshalJSON(content)); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	if at.Verb == "create" {
		return cluster.Create(object, apiserver.Options{Lenient: true})
	}
	return cluster.Update(object, apiserver.Options{Lenient: true})
}
