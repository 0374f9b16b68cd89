package relay

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/kubernetes/scheme"
)

// Event is an Event that a controller recorded about an object.
type Event struct {
	Reason, Message string
	name, uid       string
}

// eventLog is in order of their last occurrence.
type eventLog []Event

// LastEvent returns the latest Event about an object that has one of the reasons.
func (r *Relay) LastEvent(uid string, reasons ...string) (Event, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, event := range slices.Backward(r.recorded) {
		if event.uid == uid && slices.Contains(reasons, event.Reason) {
			return event, true
		}
	}
	return Event{}, false
}

// serveEvent keeps an Event instead of storing it: Events are half of all writes, and nothing acts on them.
func (r *Relay) serveEvent(w http.ResponseWriter, call *http.Request, info *request.RequestInfo) {
	body, err := io.ReadAll(call.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	event := &corev1.Event{}
	if info.Verb == "create" && info.APIGroup == "" {
		if _, _, err := scheme.Codecs.UniversalDeserializer().Decode(body, nil, event); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		r.update(func() {
			r.recorded = append(r.recorded, Event{Reason: event.Reason, Message: event.Message, name: event.Name, uid: string(event.InvolvedObject.UID)})
		})
	} else {
		r.update(func() { r.recorded.repeat(info.Name) })
	}
	event.Kind, event.APIVersion = "Event", "v1"
	if info.APIGroup != "" {
		event.APIVersion = info.APIGroup + "/" + info.APIVersion
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(event) // A caller that has gone needs no answer.
}

// repeat moves an Event to the end. A recorder patches the count of an Event that occurs again.
func (n *eventLog) repeat(name string) {
	if i := slices.IndexFunc(*n, func(event Event) bool { return event.name == name }); i >= 0 {
		event := (*n)[i]
		*n = append(slices.Delete(*n, i, i+1), event)
	}
}
