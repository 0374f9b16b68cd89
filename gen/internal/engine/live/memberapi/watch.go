package memberapi

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
)

// watchLength is below the 32 seconds after which Karmada's clients give up on a call. An informer renews
// a watch that the server has ended at once, and one that has failed only after a backoff.
const watchLength = 20 * time.Second

// stream is the events of a collection, for the one informer that the controller manager has on it.
type stream struct {
	// known holds the objects by namespace and name.
	known map[string]*unstructured.Unstructured
	// listed is set once an informer has started.
	listed bool
	// out is nil between two watches, when events wait in backlog.
	out     http.ResponseWriter
	backlog []event
}

type event struct {
	Type   watch.EventType            `json:"type"`
	Object *unstructured.Unstructured `json:"object"`
}

// stream is called with the lock held.
func (s *Server) stream(of collection) *stream {
	if s.streams[of] == nil {
		s.streams[of] = &stream{known: map[string]*unstructured.Unstructured{}}
	}
	return s.streams[of]
}

func (s *Server) announce(member string, old, current *unstructured.Unstructured) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stream(collection{member, cmp.Or(current, old).GroupVersionKind()}).send(old, current)
}

func (st *stream) send(old, current *unstructured.Unstructured) {
	change := event{watch.Modified, cmp.Or(current, old)}
	key := change.Object.GetNamespace() + "/" + change.Object.GetName()
	switch st.known[key] = current; {
	case old == nil:
		change.Type = watch.Added
	case current == nil:
		change.Type = watch.Deleted
		delete(st.known, key)
	}
	if st.listed {
		st.backlog = append(st.backlog, change)
		st.flush()
	}
}

func (st *stream) flush() {
	if st.out == nil {
		return
	}
	for _, change := range st.backlog {
		_ = json.NewEncoder(st.out).Encode(change) // A watcher that has gone lists again.
	}
	_ = http.NewResponseController(st.out).Flush() // The same.
	st.backlog = nil
}

// list starts an informer. Its next watch gets every change from here on.
func (s *Server) list(of collection) *unstructured.UnstructuredList {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.stream(of)
	st.listed, st.out, st.backlog = true, nil, nil
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(of.kind.GroupVersion().WithKind(of.kind.Kind + "List"))
	list.SetResourceVersion("1")
	for _, key := range slices.Sorted(maps.Keys(st.known)) {
		list.Items = append(list.Items, *st.known[key])
	}
	return list
}

// Watch sends a collection's changes since its last list or watch, and calls caughtUp after those that were waiting.
func (s *Server) Watch(w http.ResponseWriter, call *http.Request, path string, caughtUp func()) {
	at, err := s.parse(call, path)
	if err == nil && call.URL.Query().Has("sendInitialEvents") {
		err = apierrors.NewBadRequest("list first") // An informer falls back on that.
	}
	if err != nil {
		code, body := failure(err)
		w.WriteHeader(code)
		_, _ = w.Write(body) // A caller that has gone needs no answer.
		return
	}
	s.mu.Lock()
	st := s.stream(at.collection)
	st.out = w
	st.flush()
	s.mu.Unlock()
	caughtUp()
	select {
	case <-call.Context().Done():
	case <-time.After(watchLength):
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if st.out == w {
		st.out = nil
	}
}
