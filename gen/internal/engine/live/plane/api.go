package plane

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Reply is the API server's answer to a call.
type Reply struct {
	Code     int
	Body     json.RawMessage
	Warnings []string
}

// OK reports whether the call succeeded.
func (r Reply) OK() bool { return r.Code < http.StatusMultipleChoices }

// Status is why the call failed.
func (r Reply) Status() metav1.Status {
	var status metav1.Status
	if json.Unmarshal(r.Body, &status) != nil {
		status.Message = string(bytes.TrimSpace(r.Body))
	}
	return status
}

// StrategicPatch is the method for a PATCH that is a strategic merge patch, and JSONPatch for one that is a JSON patch.
const (
	StrategicPatch = "application/strategic-merge-patch+json"
	JSONPatch      = "application/json-patch+json"
)

// Call asks the API server. A PATCH is a JSON merge patch. A rejection is a reply, not an error.
func (p *Plane) Call(ctx context.Context, method, path string, body jsontree.Value) (Reply, error) {
	return p.call(ctx, p.Relay, method, path, body)
}

// MustCall is Call for what the server has no reason to refuse. It returns the object in the reply.
func (p *Plane) MustCall(ctx context.Context, method, path string, body jsontree.Value) (jsontree.Map, error) {
	reply, err := p.Call(ctx, method, path, body)
	if err == nil && !reply.OK() {
		err = fmt.Errorf("%s %s: %s", method, path, reply.Status().Message)
	}
	return jsontree.DecodeMap(reply.Body), err
}

// callUntracked keeps a call out of the relay's records, so that Cleanup leaves its object alone.
func (p *Plane) callUntracked(ctx context.Context, method, path string, body jsontree.Value) (Reply, error) {
	return p.call(ctx, p.transport, method, path, body)
}

func (p *Plane) mustCallUntracked(ctx context.Context, method, path string, body jsontree.Value) error {
	reply, err := p.callUntracked(ctx, method, path, body)
	if err == nil && !reply.OK() {
		err = fmt.Errorf("%s %s: %s", method, path, reply.Status().Message)
	}
	return err
}

func (p *Plane) call(ctx context.Context, via http.RoundTripper, method, path string, body jsontree.Value) (Reply, error) {
	contentType := "application/json"
	switch method {
	case http.MethodPatch:
		contentType = "application/merge-patch+json"
	case StrategicPatch, JSONPatch:
		method, contentType = http.MethodPatch, method
	}
	var content io.Reader
	if body != nil {
		content = bytes.NewReader(jsontree.Encode(body))
	}
	call, err := http.NewRequestWithContext(ctx, method, "https://"+p.address(apiServer)+path, content)
	if err != nil {
		return Reply{}, err
	}
	call.Header.Set("Authorization", "Bearer "+p.credentials.tokens[self])
	call.Header.Set("Accept", "application/json")
	call.Header.Set("Content-Type", contentType)
	response, err := via.RoundTrip(call)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	reply := Reply{Code: response.StatusCode}
	warnings, _ := utilnet.ParseWarningHeaders(response.Header.Values("Warning"))
	for _, warning := range warnings {
		reply.Warnings = append(reply.Warnings, warning.Text)
	}
	reply.Body, err = io.ReadAll(response.Body)
	return reply, err
}

// canGet is a condition: that a GET of the path succeeds.
func (p *Plane) canGet(path string) func(context.Context) bool {
	return func(ctx context.Context) bool {
		reply, err := p.callUntracked(ctx, http.MethodGet, path, nil)
		return err == nil && reply.OK()
	}
}
