package relay

import (
	"net/http"
	"strings"
)

// MembersPath starts the path of a call to a member cluster. The cluster's name follows it.
const MembersPath = "/members/"

// Members stands in for the API servers of member clusters. It must send a change down its watches
// before the call that made the change returns, since the relay does not track those events.
type Members interface {
	// Call answers anything but a watch. The path starts with the cluster's name.
	Call(call *http.Request, path string) (code int, body []byte)
	// Watch returns when the watch is over. It calls caughtUp once it has sent the events that were waiting.
	Watch(w http.ResponseWriter, call *http.Request, path string, caughtUp func())
}

// SetMembers says who answers the calls under MembersPath.
func (r *Relay) SetMembers(members Members) { r.update(func() { r.members = members }) }

// CountChange counts a change on a member cluster.
func (r *Relay) CountChange() { r.update(func() { r.store.changes++ }) }

func (r *Relay) serveMember(w http.ResponseWriter, call *http.Request, members Members, frozen bool) {
	path := strings.TrimPrefix(call.URL.Path, MembersPath)
	w.Header().Set("Content-Type", "application/json")
	switch {
	case call.URL.Query().Has("watch"):
		members.Watch(w, call, path, func() { r.setState(connOf(call.Context()), streaming) })
	case call.Method != http.MethodGet && frozen:
		http.Error(w, exampleOver, http.StatusServiceUnavailable)
	default:
		code, body := members.Call(call, path)
		if call.Method != http.MethodGet {
			r.countConflict(call.URL.Path, code)
		} else if startsInformer(call) {
			r.update(func() { r.opened++ })
		}
		w.WriteHeader(code)
		_, _ = w.Write(body) // A caller that has gone needs no answer.
	}
}

// startsInformer recognises the list with which an informer starts. Its owner then polls until it has synced.
func startsInformer(call *http.Request) bool {
	return call.URL.Query().Has("resourceVersion") || call.URL.Query().Has("limit")
}
