package memberapi

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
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
	// queued are the changes that have not been announced yet.
	queued []change
}

// change has no old for a creation, and no current for a deletion.
type change struct{ old, current *unstructured.Unstructured }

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
	st := s.stream(collection{member, cmp.Or(current, old).GroupVersionKind()})
	if st.queued = append(st.queued, change{old, current}); !s.queueing {
		st.release()
	}
}

// beginWrite queues changes until its result is called. Whether Karmada would see a state that lasts for an
// instant depends on the machine, so it is either never shown one or given time to see it.
func (s *Server) beginWrite(to collection) (end func()) {
	s.writing.Lock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stream(to).release()
	s.queueing = true
	return func() {
		defer s.writing.Unlock()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queueing = false
		for of, st := range s.streams {
			if of == to && s.fleet.SlowPods && len(st.queued) > 1 && st.queued[0].changesSpec() {
				st.send(st.queued[0].old, st.queued[0].current)
				st.queued = st.queued[1:]
			} else if of.member == to.member {
				st.release()
			}
		}
	}
}

func (c change) changesSpec() bool {
	return c.old != nil && c.current != nil && !reflect.DeepEqual(c.old.Object["spec"], c.current.Object["spec"])
}

// ReportStatus announces what SlowPods has kept back, and reports whether there was anything.
func (s *Server) ReportStatus() (reported bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, st := range s.streams {
		reported = reported || len(st.queued) > 0
		st.release()
	}
	return reported
}

// release announces the queued changes, and successive ones to an object as one.
func (st *stream) release() {
	for i, next := range st.queued {
		if i+1 < len(st.queued) && next.current != nil && st.queued[i+1].current != nil && st.queued[i+1].old == next.current {
			st.queued[i+1].old = next.old
		} else {
			st.send(next.old, next.current)
		}
	}
	st.queued = nil
}

func (st *stream) send(old, current *unstructured.Unstructured) {
	next := event{watch.Modified, cmp.Or(current, old)}
	key := next.Object.GetNamespace() + "/" + next.Object.GetName()
	switch st.known[key] = current; {
	case old == nil:
		next.Type = watch.Added
	case current == nil:
		next.Type = watch.Deleted
		delete(st.known, key)
	}
	if st.listed {
		st.backlog = append(st.backlog, next)
		st.flush()
	}
}

func (st *stream) flush() {
	if st.out == nil {
		return
	}
	for _, next := range st.backlog {
		_ = json.NewEncoder(st.out).Encode(next) // A watcher that has gone lists again.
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
