package serve

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/docproof/docproof/gen/internal/output/site"
)

// preview is the site as browsers see it.
type preview struct{ current atomic.Pointer[state] }

// state does not change. It is what the events carry.
type state struct {
	// Build names the site, also across restarts of the server.
	Build string `json:"build"`
	// Error is why the latest build failed, or lists its errors that no page shows.
	Error string `json:"error"`
	// Stale is set while the site is not that of the files, since the latest build failed.
	Stale bool `json:"stale"`

	site     *site.Site
	replaced chan struct{}
}

func newPreview() *preview {
	p := &preview{}
	p.current.Store(&state{replaced: make(chan struct{})})
	return p
}

// maxListed keeps the list of errors from covering the page.
const maxListed = 5

// update keeps the last site if there is no new one.
func (p *preview) update(built *site.Site, failure error) {
	last := p.current.Load()
	next := &state{Build: last.Build, Stale: built == nil, site: last.site, replaced: make(chan struct{})}
	if built != nil {
		next.Build, next.site = strconv.FormatInt(time.Now().UnixNano(), 36), built
	}
	if failure != nil {
		next.Error = failure.Error()
	} else if built != nil && len(built.Unpublished) > 0 {
		next.Error = "Errors in files that are not pages of this site:\n" + strings.Join(built.Unpublished[:min(len(built.Unpublished), maxListed)], "\n")
		if more := len(built.Unpublished) - maxListed; more > 0 {
			next.Error += fmt.Sprintf("\nand %d more", more)
		}
	}
	p.current.Store(next)
	close(last.replaced)
}

func (p *preview) serveFile(w http.ResponseWriter, r *http.Request) {
	current := p.current.Load()
	// A page reads this to learn which build it is from.
	w.Header().Set("Server-Timing", "build;desc="+current.Build)

	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if _, isPage := current.site.Files[name+"/index.html"]; isPage {
		http.Redirect(w, r, (&url.URL{Path: "/" + name + "/"}).EscapedPath(), http.StatusFound)
		return
	}
	file, found := current.site.Files[name]
	if !found {
		file = current.site.Files["404.html"]
	}
	content, err := file.Open()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer content.Close()
	if found {
		http.ServeContent(w, r, name, time.Time{}, content)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusNotFound)
	_, _ = io.Copy(w, content) // it fails only if the browser has gone
}

func (p *preview) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		current := p.current.Load()
		event, err := json.Marshal(current)
		if err != nil {
			return
		}
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", event)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-current.replaced:
		case <-r.Context().Done():
			return
		}
	}
}
