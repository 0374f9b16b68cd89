package apiserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	endpoints "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"
)

// Server answers one request at a time.
type Server struct {
	Storage Storage
	Catalog *Catalog
	// Managers, if set, follows who has set which field. Server-side apply needs it.
	Managers Managers
	// Observe, if set, is shown each call for a resource before its answer is sent, and may edit Call.Objects.
	Observe func(*Call)

	mutex      sync.Mutex
	unanswered error
}

// Call is one request for a resource, with what it found.
type Call struct {
	Verb            string
	Resource        *Resource
	Version         string
	Namespace, Name string
	Subresource     string
	// Selected is set for a list with a selector.
	Selected bool
	Objects  []*unstructured.Unstructured
	Err      error

	http *http.Request
	body []byte
}

func (c *Call) kind() schema.GroupVersionKind { return c.Resource.GroupKind().WithVersion(c.Version) }

func (c *Call) query(name string) string { return c.http.URL.Query().Get(name) }

// Config is for a client. It cannot dial, since its transport is the server.
func (s *Server) Config() *rest.Config {
	return &rest.Config{
		Host: "http://cluster.invalid", Transport: s, QPS: -1, WarningHandler: rest.NoWarnings{},
		ContentConfig: rest.ContentConfig{ContentType: "application/json"},
	}
}

// Unanswered returns why the server could not tell what a real one would answer to some call, or nil.
func (s *Server) Unanswered() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.unanswered
}

// RoundTrip answers a request. Once a call has gone unanswered, so do all.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	code := http.StatusOK
	body, err := s.serve(request)
	if err != nil {
		status := s.statusOf(err)
		code = int(status.Code)
		body, _ = json.Marshal(status) // a Status is always valid JSON
	}
	return &http.Response{
		StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(bytes.NewReader(body)), Request: request,
	}, nil
}

func (s *Server) statusOf(err error) metav1.Status {
	known, isStatus := errors.AsType[*apierrors.StatusError](err)
	if !isStatus {
		s.unanswered = cmp.Or(s.unanswered, err)
		known = &apierrors.StatusError{ErrStatus: metav1.Status{Code: http.StatusNotImplemented, Message: err.Error()}}
	}
	status := known.Status()
	status.APIVersion, status.Kind, status.Status = "v1", "Status", metav1.StatusFailure
	return status
}

var paths = endpoints.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func (s *Server) serve(request *http.Request) (body []byte, err error) {
	defer func() {
		// Clients call from goroutines of their own, where a panic would end the process.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("upstream code panicked: %v", cause)
		}
	}()
	if s.unanswered != nil {
		return nil, s.unanswered
	}
	info, err := paths.NewRequestInfo(request)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	if !info.IsResourceRequest {
		return s.discover(request.URL.Path)
	}
	resource := s.Catalog.Resource(schema.GroupResource{Group: info.APIGroup, Resource: info.Resource})
	if resource == nil || !slices.Contains(resource.Versions, info.APIVersion) {
		return nil, errNoSuchPath
	}
	call := &Call{Verb: info.Verb, Resource: resource, Version: info.APIVersion, Subresource: info.Subresource, http: request}
	if resource.Namespaced {
		call.Namespace = info.Namespace
	}
	if info.Verb != "list" {
		call.Name = info.Name
	}
	if request.Body != nil {
		call.body, _ = io.ReadAll(request.Body) // it is in memory
	}
	call.Objects, call.Err = s.handle(call)
	if s.Observe != nil {
		s.Observe(call)
	}
	if call.Err != nil {
		return nil, call.Err
	}
	return s.encode(call)
}

var errNoSuchPath = apierrors.NewGenericServerResponse(http.StatusNotFound, "", schema.GroupResource{}, "", "", 0, false)

func (s *Server) handle(call *Call) ([]*unstructured.Unstructured, error) {
	var object *unstructured.Unstructured
	var err error
	switch operation := strings.TrimSpace(call.Verb + " " + call.Subresource); operation {
	case "list":
		return s.list(call)
	case "delete":
		return nil, s.delete(call)
	case "create eviction":
		return nil, s.evict(call)
	case "get", "get status", "get scale":
		object, err = s.get(call)
	case "create":
		object, err = s.create(call)
	case "update":
		object, err = s.replace(call)
	case "patch":
		object, err = s.patch(call)
	case "update scale", "patch scale":
		object, err = s.scale(call)
	default:
		err = fmt.Errorf("the call %q of %s is not supported", operation, call.Resource.Plural)
	}
	if err != nil {
		return nil, err
	}
	return []*unstructured.Unstructured{object}, nil
}

func (s *Server) encode(call *Call) ([]byte, error) {
	switch {
	case call.Verb == "delete" || call.Subresource == "eviction":
		return json.Marshal(metav1.Status{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, Status: metav1.StatusSuccess})
	case call.Subresource == "scale":
		return json.Marshal(scaleOf(call, call.Objects[0]))
	case strings.Contains(call.http.Header.Get("Accept"), "as=Table"):
		table, err := tableOf(call)
		if err != nil {
			return nil, err
		}
		return json.Marshal(table)
	case call.Verb != "list":
		return call.Objects[0].MarshalJSON()
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(call.kind().GroupVersion().WithKind(call.Resource.Kind + "List"))
	for _, object := range call.Objects {
		list.Items = append(list.Items, *object)
	}
	return list.MarshalJSON()
}

func (s *Server) discover(path string) ([]byte, error) {
	prefix, apiVersion, _ := strings.Cut(strings.Trim(path, "/"), "/")
	switch list := s.Catalog.List(apiVersion); {
	case list != nil:
		return json.Marshal(list)
	case prefix == "api" && apiVersion == "":
		return json.Marshal(metav1.APIVersions{Versions: []string{"v1"}})
	case prefix == "apis" && apiVersion == "":
		var groups metav1.APIGroupList
		for _, group := range s.Catalog.Groups[1:] { // the core group has a path of its own
			groups.Groups = append(groups.Groups, *group)
		}
		return json.Marshal(groups)
	}
	return nil, errNoSuchPath
}
