package relay

import (
	"bufio"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Delivery is what the relay does with a watch's events.
type Delivery int

// The deliveries.
const (
	Pass Delivery = iota
	// Hold keeps events back until the filter changes.
	Hold
	// Drop discards events. It suits objects that will be gone before the program is listened to again.
	Drop
)

// Filter chooses the delivery for a program's watches. A nil Filter passes everything.
type Filter func(program string) Delivery

// SetFilter changes which events are delivered from now on.
func (r *Relay) SetFilter(filter Filter) { r.update(func() { r.filter = filter }) }

// Hide drops every event about an object. Call it while the object's events are held.
func (r *Relay) Hide(uid string) { r.update(func() { r.hidden.Insert(uid) }) }

// Coalesce has the versions that are replaced from now on left out of the events that are still held, as
// they would be for a controller that started afterwards.
func (r *Relay) Coalesce(on bool) { r.update(func() { r.coalescing = on }) }

type watch struct {
	program, resource string
	// partial is set if the watch selects some objects only, so that no event is sure to reach it.
	partial bool
	// opened is the count of changes when the watch began.
	opened int
	// syncing is set until the objects that the watch starts with have all been delivered.
	syncing bool
	// broken is set once the server has ended the watch. It stands in for the one that the program
	// will open after a backoff.
	broken  bool
	version uint64
	deleted sets.Set[string]
}

func (r *Relay) delivery(w *watch) Delivery {
	delivery := Pass
	if r.filter != nil {
		delivery = r.filter(w.program)
	}
	if delivery == Pass && w.program == r.Deferred && (r.deferred || r.deferring > 0) {
		return Hold
	}
	return delivery
}

// Resume delivers the events that are held from Deferred, and reports whether it had written anything.
func (r *Relay) Resume() (resumed bool) {
	r.update(func() { resumed, r.deferred = r.deferred, false })
	return resumed
}

func (w *watch) awaits(change pendingChange) bool {
	switch {
	case w.partial || w.resource != change.resource:
		return false
	case change.deleted != "":
		return w.opened < change.number && !w.deleted.Has(change.deleted)
	}
	return w.version < change.version
}

// AwaitWatch waits until a program watches a resource.
func (r *Relay) AwaitWatch(ctx context.Context, program, resource string) error {
	return r.await(ctx, func() bool { return r.watching(program, resource) })
}

// AwaitExit waits until the watches of a program that was stopped are closed.
func (r *Relay) AwaitExit(ctx context.Context, program string) error {
	return r.await(ctx, func() bool {
		maps.DeleteFunc(r.watches, func(w *watch, _ struct{}) bool { return w.program == program && w.broken })
		return !r.watching(program, "")
	})
}

func (r *Relay) watching(program, resource string) bool {
	for watch := range r.watches {
		if watch.program == program && (resource == "" || watch.resource == resource) {
			return true
		}
	}
	return false
}

func (r *Relay) serveWatch(w http.ResponseWriter, call *http.Request, info *request.RequestInfo, program string) {
	query := call.URL.Query()
	// A watch that ended would be taken up again from its last event, and replay those that were dropped.
	query.Del("timeout")
	query.Del("timeoutSeconds")
	call.URL.RawQuery = query.Encode()
	// The relay reads only JSON, and every client can.
	accept := "application/json"
	if strings.Contains(call.Header.Get("Accept"), "as=PartialObjectMetadata") {
		accept += ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	}
	call.Header.Set("Accept", accept)

	stream := &watch{program: program, resource: resourceOf(info), deleted: sets.New[string]()}
	stream.partial = info.Namespace != "" || info.Name != "" || query.Get("labelSelector") != ""
	stream.version, _ = strconv.ParseUint(query.Get("resourceVersion"), 10, 64)
	stream.syncing = query.Get("sendInitialEvents") == "true"
	r.update(func() {
		for old := range r.watches {
			if old.broken && old.program == program && old.resource == stream.resource {
				delete(r.watches, old)
				break
			}
		}
		r.opened++
		stream.opened, r.watches[stream] = r.store.changes, struct{}{}
	})
	served := true
	defer r.update(func() {
		if stream.broken = served && call.Context().Err() == nil; !stream.broken {
			delete(r.watches, stream)
		}
	})

	response, err := r.send(call)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		served = response.StatusCode != http.StatusNotFound
		copyResponse(w, response)
		return
	}
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	r.setState(connOf(call.Context()), streaming)
	// However the stream ends, the caller sees that it did and starts another.
	_ = r.pump(call.Context(), stream, bufio.NewReader(response.Body), w)
}

func (r *Relay) pump(ctx context.Context, stream *watch, events *bufio.Reader, w http.ResponseWriter) error {
	flush := http.NewResponseController(w).Flush
	if err := flush(); err != nil {
		return err
	}
	for {
		line, err := events.ReadBytes('\n')
		if err != nil {
			return err
		}
		var event struct {
			Type   string `json:"type"`
			Object object `json:"object"`
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return err
		}
		var wanted bool
		if err := r.await(ctx, func() bool {
			delivery := r.delivery(stream)
			superseded := (event.Type == "ADDED" || event.Type == "MODIFIED") && !stream.partial && r.store.superseded.Has(event.Object.Meta.Version)
			wanted = event.Type == "ERROR" || delivery == Pass && !r.hidden.Has(event.Object.Meta.UID) && !superseded
			return delivery != Hold
		}); err != nil {
			return err
		}
		if wanted {
			if _, err := w.Write(line); err != nil {
				return err
			}
			if err := flush(); err != nil {
				return err
			}
		}
		r.update(func() {
			stream.version = max(stream.version, event.Object.Meta.Version)
			if stream.syncing && event.Type == "BOOKMARK" {
				stream.syncing = false
				r.opened++
			}
			if event.Type == "DELETED" {
				stream.deleted.Insert(event.Object.Meta.UID)
			}
		})
	}
}
