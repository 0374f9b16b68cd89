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

// eventLog holds the Events that controllers recorded, in order of their last occurrence.
type eventLog []corev1.Event

// Events returns the Events since the last Reset, in order of their last occurrence.
func (r *Relay) Events() []corev1.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.recorded)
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
		r.update(func() { r.recorded = append(r.recorded, *event) })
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
	if i := slices.IndexFunc(*n, func(event corev1.Event) bool { return event.Name == name }); i >= 0 {
		event := (*n)[i]
		*n = append(slices.Delete(*n, i, i+1), event)
	}
}
