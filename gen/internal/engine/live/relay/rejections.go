package relay

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Target names the object of a write. Resource is like deployments.apps.
type Target struct{ Resource, Namespace, Name string }

type rejectedWrite struct {
	Target
	program string
}

// Rejection returns the server's message if admission rejected a program's latest write of an object.
func (r *Relay) Rejection(program string, target Target) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rejections[rejectedWrite{target, program}]
}

// ForgetRejections drops the rejections so far. A controller that still wants its write tries it again.
func (r *Relay) ForgetRejections() { r.update(func() { clear(r.rejections) }) }

// forwardWrite passes on a controller's write, and keeps count of how it went.
func (r *Relay) forwardWrite(w http.ResponseWriter, call *http.Request, info *request.RequestInfo, program string) error {
	content, err := io.ReadAll(call.Body)
	if err != nil {
		return err
	}
	call.Body = io.NopCloser(bytes.NewReader(content))
	if r.Ignores != nil && r.Ignores(call.URL.Path, content) {
		echo(w, call)
		return nil
	}
	write := rejectedWrite{Target{resourceOf(info), info.Namespace, info.Name}, program}
	if info.Name == "" && strings.HasSuffix(info.APIGroup, ".karmada.io") {
		var created object
		_ = json.Unmarshal(content, &created) // The server rejects what cannot be read.
		write.Name = created.Meta.Name
	}
	defers := program == r.Deferred && info.Subresource == ""
	if defers {
		r.update(func() { r.deferring++ })
		defer r.update(func() { r.deferring-- })
	}
	response, err := r.RoundTrip(call)
	if err != nil {
		return err
	}
	body, err := readAll(response)
	if err != nil {
		return err
	}
	r.countConflict(call.URL.Path, response.StatusCode)
	var status metav1.Status
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity:
		_ = json.Unmarshal(body, &status) // Without a message, it is not admission's answer.
	}
	if info.Subresource == "" {
		r.update(func() {
			r.rejections[write], r.deferred = status.Message, r.deferred || defers && response.StatusCode < http.StatusMultipleChoices
		})
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	copyResponse(w, response)
	return nil
}

func (r *Relay) countConflict(path string, code int) {
	r.update(func() {
		if code == http.StatusConflict {
			r.conflicts[path]++
			r.store.changes++
		} else {
			delete(r.conflicts, path)
		}
	})
}
