// Package relay stands between a control plane's controllers and its API server, and passes their calls on.
// Seeing every write and every watch event lets it tell when each controller has been told everything,
// which no API of the controllers' own can, and what an example has left behind.
package relay

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Relay is an HTTP handler for controllers, and an http.RoundTripper for docproof's own calls.
// It adds no credentials: the API server still checks each caller's token.
type Relay struct {
	// Ignores, if set before Listen, chooses writes of controllers that are acknowledged and not stored.
	Ignores func(path string, body []byte) bool
	// Deferred, if set before Listen, names a program whose events are held from each of its writes until Resume,
	// so that it never acts on its own half-written result. Writes of a status do not count.
	Deferred string

	server    *url.URL
	transport http.RoundTripper
	// callers maps bearer tokens to program names.
	callers map[string]string
	address string

	mu sync.Mutex
	// changed is closed and replaced whenever anything below changes.
	changed chan struct{}
	// writes counts the writes that are under way.
	writes int
	// calls counts every call that has begun, and opened every watch.
	calls, opened int
	// conflicts counts, by path, the conflicts that a controller has met since it last wrote there.
	conflicts map[string]int
	conns     map[*connection]struct{}
	// probe is the address of a connection of our own that has not been accepted yet.
	probe      string
	frozen     bool
	coalescing bool
	discarded  []string
	store      recordSet
	watches    map[*watch]struct{}
	filter     Filter
	hidden     sets.Set[string]
	recorded   eventLog
	// rejections holds the message for each write that admission has rejected.
	rejections map[rejectedWrite]string
	members    Members
	// deferring counts the writes of Deferred that are under way, and deferred is set once one has succeeded.
	deferring int
	deferred  bool
}

// New returns a relay to the API server at server. callers maps bearer tokens to program names.
func New(server *url.URL, transport http.RoundTripper, callers map[string]string) *Relay {
	r := &Relay{server: server, transport: transport, callers: callers, changed: make(chan struct{}), watches: map[*watch]struct{}{}, conns: map[*connection]struct{}{}}
	r.Reset()
	return r
}

// Reset takes whatever exists now to be the control plane's own, and forgets it.
func (r *Relay) Reset() {
	r.update(func() {
		r.store = recordSet{changes: r.store.changes, records: map[string]*Record{}, superseded: sets.New[uint64]()}
		r.hidden, r.recorded, r.conflicts = sets.New[string](), eventLog{}, map[string]int{}
		r.rejections = map[rejectedWrite]string{}
		for watch := range r.watches {
			clear(watch.deleted)
		}
	})
}

func (r *Relay) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	close(r.changed)
	r.changed = make(chan struct{})
}

// await returns once holds, which runs under the lock, is true.
func (r *Relay) await(ctx context.Context, holds func() bool) error {
	for {
		r.mu.Lock()
		done, changed := holds(), r.changed
		r.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func describe(call *http.Request) *request.RequestInfo {
	parser := request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	// A call that cannot be parsed comes back as far as it was read, and the server will refuse it.
	info, _ := parser.NewRequestInfo(call)
	return info
}

func resourceOf(info *request.RequestInfo) string {
	return strings.TrimSuffix(info.Resource+"."+info.APIGroup, ".")
}

const exampleOver = "the example is over"

// ServeHTTP passes on a controller's call.
func (r *Relay) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	program, known := r.callers[strings.TrimPrefix(incoming.Header.Get("Authorization"), "Bearer ")]
	if !known {
		http.Error(w, "unknown caller", http.StatusUnauthorized)
		return
	}
	call := incoming.Clone(incoming.Context())
	call.RequestURI, call.Host = "", ""
	call.Header.Del("Accept-Encoding")
	if call.Method == http.MethodGet {
		call.Body = nil
	}
	info := describe(call)
	var frozen, discarded bool
	var members Members
	r.update(func() {
		r.calls++
		frozen, discarded, members = r.frozen, slices.Contains(r.discarded, resourceOf(info)), r.members
	})
	var err error
	switch {
	case members != nil && strings.HasPrefix(call.URL.Path, MembersPath):
		r.serveMember(w, call, members, frozen)
	case info.Verb == "watch":
		r.serveWatch(w, call, info, program)
	case isWrite(info) && frozen:
		http.Error(w, exampleOver, http.StatusServiceUnavailable)
	case isWrite(info) && info.Resource == "events":
		r.serveEvent(w, call, info)
	case info.Verb == "create" && discarded:
		echo(w, call)
	case isWrite(info):
		// A write must reach the records even if its caller gives up.
		err = r.forwardWrite(w, call.WithContext(context.WithoutCancel(call.Context())), info, program)
	default:
		err = r.forward(w, call)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
	}
}

// Freeze refuses the controllers' writes, or takes them again. Writes that are under way still finish.
func (r *Relay) Freeze(frozen bool) { r.update(func() { r.frozen = frozen }) }

// Discard has the controllers' new objects of these resources, and no others, acknowledged and not stored.
func (r *Relay) Discard(resources ...string) { r.update(func() { r.discarded = resources }) }

func echo(w http.ResponseWriter, call *http.Request) {
	body, err := io.ReadAll(call.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", call.Header.Get("Content-Type"))
	if call.Method == http.MethodPost {
		w.WriteHeader(http.StatusCreated)
	}
	_, _ = w.Write(body) // A caller that has gone needs no answer.
}

func (r *Relay) forward(w http.ResponseWriter, call *http.Request) error {
	response, err := r.send(call)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	copyResponse(w, response)
	return nil
}

func copyResponse(w http.ResponseWriter, response *http.Response) {
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, _ = io.Copy(w, response.Body) // A caller that has gone needs no answer.
}

func isWrite(info *request.RequestInfo) bool {
	return info.IsResourceRequest && (info.Verb == "create" || info.Verb == "update" || info.Verb == "patch" || info.Verb == "delete")
}

// RoundTrip makes a call, and enters what it changed in the records before the caller hears of it.
func (r *Relay) RoundTrip(call *http.Request) (*http.Response, error) {
	info := describe(call)
	if !isWrite(info) || call.URL.Query().Has("dryRun") {
		return r.send(call)
	}
	r.update(func() { r.writes++ })
	defer r.update(func() { r.writes-- })

	call.Header.Set("Accept", "application/json")
	response, err := r.send(call)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		return response, err
	}
	body, err := readAll(response)
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, r.track(call, info, body)
}

func (r *Relay) send(call *http.Request) (*http.Response, error) {
	call.URL.Scheme, call.URL.Host = r.server.Scheme, r.server.Host
	for {
		// A server turns reads away while it fills a cache, and the caller would sleep for a second.
		response, err := r.transport.RoundTrip(call)
		if err != nil || call.Method != http.MethodGet || response.StatusCode != http.StatusTooManyRequests {
			return response, err
		}
		response.Body.Close()
		time.Sleep(10 * time.Millisecond)
	}
}

func readAll(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}
