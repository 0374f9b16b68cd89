package serve

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/output/site"
)

func echo(_ context.Context, question playground.Example) playground.Answer {
	return playground.Answer{Text: question.Manifests}
}

func ask(handler http.Handler, method, target, body string, header ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func TestRequests(t *testing.T) {
	shown := newPreview()
	shown.update(&site.Site{Files: map[string]site.File{
		"a/index.html": {Data: []byte("page")}, "404.html": {Data: []byte("lost")},
	}}, nil)
	handler := newHandler(shown, newPlayground(echo))

	const here, question = "http://127.0.0.1:1313", `{"manifests": "asked"}`
	for _, test := range []struct {
		name, method, target, body string
		header                     []string
		status                     int
		want                       string
	}{
		{"page", "GET", here + "/a/", "", nil, 200, "page"},
		{"by name", "GET", "http://localhost:1313/a/", "", nil, 200, "page"},
		{"no slash", "GET", here + "/a", "", nil, 302, `"/a/"`},
		{"absent", "GET", here + "/b/", "", nil, 404, "lost"},
		{"foreign host", "GET", "http://site.invalid:1313/a/", "", nil, 403, "only as"},
		{"question", "POST", here + "/docproof/explain", question, []string{"Origin", here}, 200, "asked"},
		{"foreign origin", "POST", here + "/docproof/explain", question, []string{"Origin", "http://site.invalid"}, 403, "origin"},
		{"other port", "POST", here + "/docproof/explain", question, []string{"Sec-Fetch-Site", "same-site"}, 403, "origin"},
		{"question to a foreign host", "POST", "http://site.invalid/docproof/explain", question, nil, 403, "only as"},
		{"not JSON", "POST", here + "/docproof/explain", "a=b", nil, 400, "not JSON"},
		{"too large", "POST", here + "/docproof/explain", `{"manifests": "` + strings.Repeat("a", maxRequestBytes), nil, 413, "256 KB"},
	} {
		response := ask(handler, test.method, test.target, test.body, test.header...)
		assert.Equal(t, test.status, response.Code, test.name)
		assert.Contains(t, response.Body.String(), test.want, test.name)
	}
}

func TestSlowRequestsAreCutOffAndDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started, release := make(chan struct{}, 10), make(chan struct{})
		defer close(release)
		handler := newPlayground(func(context.Context, playground.Example) playground.Answer {
			started <- struct{}{}
			<-release
			return playground.Answer{}
		})
		for range maxRunning + 1 {
			assert.Contains(t, ask(handler, "POST", "/", "{}").Body.String(), "no answer within 5s")
		}
		assert.Len(t, started, maxRunning)
	})
}

func TestRebuildsOnChange(t *testing.T) {
	root := t.TempDir()
	docs, page, used := filepath.Join(root, "docs"), filepath.Join(root, "docs", "new", "a.md"), filepath.Join(root, "later", "used.yaml")
	require.NoError(t, os.Mkdir(docs, 0o777))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- Run(ctx, listener, Options{
			Build: func(context.Context) (*site.Site, Sources, error) {
				sources := Sources{Root: root, Folders: []string{docs}, Files: []string{used}}
				first, _ := os.ReadFile(page)
				second, _ := os.ReadFile(used)
				if string(first) == "broken" {
					return nil, sources, errors.New("it broke")
				}
				return &site.Site{Files: map[string]site.File{"index.html": {Data: append(first, second...)}}}, sources, nil
			},
			Ready: func() { close(ready) }, Failed: func(error) {},
		})
	}()
	<-ready

	get := func(path string) io.ReadCloser {
		request, err := http.NewRequestWithContext(ctx, "GET", "http://"+listener.Addr().String()+path, nil)
		require.NoError(t, err)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		return response.Body
	}
	stream := get("/docproof/events")
	defer stream.Close()
	events := bufio.NewScanner(stream)

	// save replaces a file as editors do, and reads events until one comes with the wanted state.
	save := func(path, text, wantPage, wantError string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path+"~", []byte(text), 0o666))
		require.NoError(t, os.Rename(path+"~", path))
		for events.Scan() {
			var event state
			if json.Unmarshal([]byte(strings.TrimPrefix(events.Text(), "data: ")), &event) != nil {
				continue
			}
			body := get("/")
			served, err := io.ReadAll(body)
			require.NoError(t, errors.Join(err, body.Close()))
			if string(served) == wantPage && event.Error == wantError {
				return
			}
		}
		require.Fail(t, "no rebuild", "after saving %q in %s", text, path)
	}
	save(page, "one", "one", "")
	save(page, "broken", "one", "it broke")
	save(page, "two", "two", "")
	save(used, " more", "two more", "")

	// The watches of a folder that was moved must not stand in for those of its copy.
	require.NoError(t, os.Rename(docs, docs+"-old"))
	require.NoError(t, os.CopyFS(docs, os.DirFS(docs+"-old")))
	save(page, "three", "three more", "")
	save(page, "four", "four more", "")

	stop()
	require.NoError(t, <-ended)
}
