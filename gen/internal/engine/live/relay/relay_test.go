//go:build unix

package relay

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pods = "/api/v1/namespaces/default/pods"

// testRelay is a relay between a test, which acts as a controller, and a server that stores whatever it is sent.
type testRelay struct {
	*Relay
	t      *testing.T
	client *http.Client
	// events is what the server sends down a watch. An empty one ends it.
	events chan string
}

func newTestRelay(t *testing.T) *testRelay {
	r := &testRelay{t: t, events: make(chan string, 8)}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		if !call.URL.Query().Has("watch") {
			body, _ := io.ReadAll(call.Body)
			if call.URL.Query().Has("reject") {
				w.WriteHeader(http.StatusForbidden)
			}
			_, _ = w.Write(body)
			return
		}
		for {
			w.(http.Flusher).Flush()
			select {
			case event := <-r.events:
				if event == "" {
					return
				}
				fmt.Fprintln(w, event)
			case <-call.Context().Done():
				return
			}
		}
	}))
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	require.NoError(t, err)
	r.client = server.Client()
	r.Relay = New(address, r.client.Transport, map[string]string{"secret": "controller"})
	listener, err := r.Listen(server.TLS.Certificates[0])
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return r
}

func (r *testRelay) open(method, path, token, body string) (int, *bufio.Reader) {
	call, err := http.NewRequestWithContext(r.t.Context(), method, "https://"+r.Address()+path, strings.NewReader(body))
	require.NoError(r.t, err)
	call.Header.Set("Authorization", "Bearer "+token)
	response, err := r.client.Do(call)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { response.Body.Close() })
	return response.StatusCode, bufio.NewReader(response.Body)
}

func (r *testRelay) write(method, path, body string) int {
	code, answer := r.open(method, path, "secret", body)
	_, err := io.ReadAll(answer)
	require.NoError(r.t, err)
	return code
}

func pod(name string, version int) string {
	return fmt.Sprintf(`{"kind":"Pod","metadata":{"name":%q,"uid":"uid-%[1]s","resourceVersion":"%d"}}`, name, version)
}

func added(object string) string { return `{"type":"ADDED","object":` + object + "}" }

func TestRecordsFollowAnObject(t *testing.T) {
	r := newTestRelay(t)
	r.write(http.MethodPost, pods, pod("a", 5))
	r.write(http.MethodPut, pods+"/a/status", pod("a", 7))
	r.write(http.MethodPut, pods+"/a", pod("a", 6))
	r.write(http.MethodPost, pods+"?dryRun=All", pod("rehearsed", 0))
	r.write(http.MethodPut, pods+"/older", pod("older", 8))

	records := r.Records("pods")
	require.Len(t, records, 2)
	assert.Equal(t, pods+"/a", records[0].Path)
	assert.EqualValues(t, 7, records[0].Meta.Version, "an answer that was overtaken is ignored")
	assert.True(t, records[0].Created)
	assert.False(t, records[1].Created)

	r.write(http.MethodDelete, pods+"/a", `{"kind":"Status"}`)
	r.write(http.MethodPut, pods+"/a", pod("a", 9))
	_, exists := r.Record(pods + "/a")
	assert.False(t, exists, "a late answer brings nothing back")
}

func TestALateDeletionLeavesTheNextObjectOfThatName(t *testing.T) {
	r := newTestRelay(t)
	r.write(http.MethodPost, pods, pod("a", 5))
	r.write(http.MethodDelete, pods+"/a", `{"kind":"Status","details":{"uid":"uid-of-an-earlier-pod"}}`)
	_, exists := r.Record(pods + "/a")
	assert.True(t, exists)
}

func TestFlushWaitsUntilAChangeIsDelivered(t *testing.T) {
	r := newTestRelay(t)
	_, stream := r.open(http.MethodGet, "/api/v1/pods?watch=true&resourceVersion=1", "secret", "")
	r.write(http.MethodPost, pods, pod("a", 2))

	r.requireUnflushed()

	r.events <- added(pod("a", 2))
	counters, err := r.Flush(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Counters{Changes: 1, Calls: 2, Watches: 1}, counters)
	line, err := stream.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, "uid-a")
}

func (r *testRelay) requireUnflushed() {
	brief, cancel := context.WithTimeout(r.t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := r.Flush(brief)
	require.ErrorIs(r.t, err, context.DeadlineExceeded)
}

func TestFlushWaitsForAWatchToCatchUpOrComeBack(t *testing.T) {
	r := newTestRelay(t)
	_, stream := r.open(http.MethodGet, "/api/v1/pods?watch=true&sendInitialEvents=true", "secret", "")
	r.requireUnflushed()
	r.events <- `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"3"}}}`
	_, err := r.Flush(t.Context())
	require.NoError(t, err)

	r.events <- ""
	_, err = io.ReadAll(stream)
	require.NoError(t, err)
	r.requireUnflushed()
	r.open(http.MethodGet, "/api/v1/pods?watch=true&resourceVersion=3", "secret", "")
	_, err = r.Flush(t.Context())
	require.NoError(t, err)
}

func TestAnObjectHiddenWhileHeldIsNeverSeen(t *testing.T) {
	r := newTestRelay(t)
	_, stream := r.open(http.MethodGet, "/api/v1/pods?watch=true", "secret", "")
	r.SetFilter(func(string) Delivery { return Hold })
	r.events <- added(pod("hidden", 2))
	r.events <- added(pod("shown", 3))
	r.Hide("uid-hidden")
	r.SetFilter(nil)

	line, err := stream.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, "uid-shown")
}

func TestAVersionReplacedWhileCoalescingIsNeverSeen(t *testing.T) {
	r := newTestRelay(t)
	_, stream := r.open(http.MethodGet, "/api/v1/pods?watch=true", "secret", "")
	r.Coalesce(true)
	r.write(http.MethodPost, pods, pod("a", 2))
	r.write(http.MethodPut, pods+"/a", pod("a", 3))
	r.events <- added(pod("a", 2))
	r.events <- added(pod("a", 3))

	line, err := stream.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, `"resourceVersion":"3"`)
}

func TestADeferredProgramSeesItsWritesTogether(t *testing.T) {
	r := newTestRelay(t)
	r.update(func() { r.Deferred = "controller" })
	_, stream := r.open(http.MethodGet, "/api/v1/pods?watch=true", "secret", "")
	r.write(http.MethodPut, pods+"/a", pod("a", 2))
	r.events <- added(pod("a", 2))
	r.write(http.MethodPut, pods+"/a/status", pod("a", 3))
	r.events <- added(pod("a", 3))
	assert.True(t, r.Resume())
	assert.False(t, r.Resume())

	line, err := stream.ReadString('\n')
	require.NoError(t, err)
	assert.Contains(t, line, `"resourceVersion":"3"`)
}

func TestARejectionStandsUntilAWriteSucceeds(t *testing.T) {
	r := newTestRelay(t)
	target := Target{Resource: "pods", Namespace: "default", Name: "a"}
	assert.Equal(t, http.StatusForbidden, r.write(http.MethodPut, pods+"/a?reject", `{"message":"over quota"}`))
	assert.Equal(t, "over quota", r.Rejection("controller", target))
	assert.Empty(t, r.Rejection("another", target))
	r.write(http.MethodPut, pods+"/a", pod("a", 2))
	assert.Empty(t, r.Rejection("controller", target))
}

func TestWritesThatAreNotPassedOn(t *testing.T) {
	r := newTestRelay(t)
	code, _ := r.open(http.MethodPost, pods, "guess", pod("a", 2))
	assert.Equal(t, http.StatusUnauthorized, code)

	r.Freeze(true)
	assert.Equal(t, http.StatusServiceUnavailable, r.write(http.MethodPost, pods, pod("a", 2)))
	r.Freeze(false)

	r.Discard("pods")
	assert.Equal(t, http.StatusCreated, r.write(http.MethodPost, pods, pod("a", 2)))

	r.write(http.MethodPost, "/api/v1/namespaces/default/events",
		`{"apiVersion":"v1","kind":"Event","reason":"Failed","message":"no room","involvedObject":{"uid":"uid-a"}}`)
	assert.Equal(t, "no room", r.Events()[0].Message)
	assert.Empty(t, r.Records())
}

func TestBytesInASocketAreUnread(t *testing.T) {
	socket, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer socket.Close()
	client, err := net.Dial("tcp4", socket.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	conn, err := listener{socket, New(nil, nil, nil)}.Accept()
	require.NoError(t, err)
	defer conn.Close()

	accepted := conn.(*connection)
	assert.True(t, accepted.unread(), "nothing listens yet")
	accepted.parked.Store(true)
	assert.False(t, accepted.unread())
	_, err = client.Write([]byte("x"))
	require.NoError(t, err)
	require.Eventually(t, accepted.unread, time.Minute, time.Millisecond)
}
