package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/docproof/docproof/gen/internal/output/playground"
)

// The playground's limits.
const (
	maxRequestBytes = 256 << 10
	maxResponseTime = 5 * time.Second
	maxRunning      = 2
)

func newPlayground(explain func(context.Context, playground.Example) playground.Answer) http.Handler {
	// Upstream code cannot always be interrupted, so a request keeps its place until it really ends.
	running := make(chan struct{}, maxRunning)

	answer := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var example playground.Example
		err := json.NewDecoder(r.Body).Decode(&example)
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, fmt.Sprintf("The playground takes at most %d KB. Use docproof explain for more.", maxRequestBytes>>10), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "The request is not JSON: "+err.Error(), http.StatusBadRequest)
			return
		}
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
		case <-r.Context().Done():
			return
		}
		answer := explain(r.Context(), example)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer) // it fails only if the browser has gone
	})
	tooSlow := fmt.Sprintf("There was no answer within %s. Use docproof explain for an example of this size.", maxResponseTime)
	return http.MaxBytesHandler(http.TimeoutHandler(answer, maxResponseTime, tooSlow), maxRequestBytes)
}
