// Package serve is the live preview: it serves a site from memory, rebuilds it when a file changes,
// and answers the playground.
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/output/site"
)

// Options say how a site is made.
type Options struct {
	// Build makes the site. Even when it fails, it says what the next attempt depends on.
	Build func(ctx context.Context) (*site.Site, Sources, error)
	// Explain answers the playground.
	Explain func(context.Context, playground.Example) playground.Answer
	// Ready is called once, when the first build is being served.
	Ready func()
	// Failed is told of each later build that fails. The last good site is still served.
	Failed func(error)
}

// Run serves on a loopback listener until the context ends. It fails if the first build does.
func Run(ctx context.Context, listener net.Listener, options Options) error {
	defer listener.Close()
	var (
		shown   = newPreview()
		changes *watcher
		sources Sources
	)
	defer func() {
		if changes != nil {
			changes.close()
		}
	}()
	rebuild := func(ctx context.Context) error {
		fresh, err := newWatcher(sources)
		if err != nil {
			shown.update(nil, err)
			return err
		}
		if changes != nil {
			go changes.close() // the kernel takes a while over it
		}
		changes = fresh
		built, read, err := buildUntilDone(ctx, options)
		if err != nil {
			// A build that failed early has not come to all of its sources.
			read.Folders, read.Files = union(read.Folders, sources.Folders), union(read.Files, sources.Files)
		}
		sources = read
		err = errors.Join(err, changes.add(sources))
		shown.update(built, err)
		return err
	}
	if err := rebuild(ctx); err != nil {
		return err
	}

	group, running := errgroup.WithContext(ctx)
	server := &http.Server{
		Handler:     newHandler(shown, newPlayground(options.Explain)),
		ReadTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return running },
	}
	group.Go(func() error { return server.Serve(listener) })
	group.Go(func() error {
		defer server.Close()
		options.Ready()
		for changes.wait(running) {
			if err := rebuild(running); err != nil && running.Err() == nil {
				options.Failed(err)
			}
		}
		return nil
	})
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// buildUntilDone does not wait for a build that nobody will see, parts of which cannot be interrupted.
func buildUntilDone(ctx context.Context, options Options) (*site.Site, Sources, error) {
	type build struct {
		built *site.Site
		read  Sources
		err   error
	}
	done := make(chan build, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- build{err: fmt.Errorf("internal error, please report it with the input that caused it: %v", cause)}
			}
		}()
		built, read, err := options.Build(ctx)
		done <- build{built, read, err}
	}()
	select {
	case made := <-done:
		return made.built, made.read, made.err
	case <-ctx.Done():
		return nil, Sources{}, ctx.Err()
	}
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func newHandler(shown *preview, explain http.Handler) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", shown.serveFile)
	routes.HandleFunc("GET /docproof/events", shown.serveEvents)
	routes.Handle("POST /docproof/explain", http.NewCrossOriginProtection().Handler(explain))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another site can point its own name at 127.0.0.1, and a browser then takes us for that site.
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = r.Host
		}
		if host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "The preview answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		routes.ServeHTTP(w, r)
	})
}
