// Package plane runs a throwaway Karmada and Kubernetes control plane on 127.0.0.1, and knows when
// its controllers have nothing left to do. It knows nothing of examples.
package plane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/docproof/docproof/gen/internal/engine/live/process"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/interrupt"
)

const loopback = "127.0.0.1"

// Plane is a running control plane. It serves one caller at a time.
type Plane struct {
	// Relay carries the controllers' calls, and remembers what has been written.
	Relay *relay.Relay

	folder      *Folder
	dir         string
	credentials *credentials
	transport   *http.Transport
	listener    io.Closer
	ports       map[string]int
	// kubeconfig is set on a plain plane.
	kubeconfig string
	// alive ends when a program stops of its own accord.
	alive context.Context
	fail  context.CancelCauseFunc

	mu      sync.Mutex
	running map[string]*process.Process
	cpuTime time.Duration

	settings Settings
	// active is the set that receives watch events.
	active ControllerSet
	// watches is how many watches had been opened when the plane was last idle.
	watches   int
	admission admissionState
}

// Start runs the servers. Controllers start when StartControllers first asks for them.
// Close the plane whether or not it started.
func (p *Plane) Start(ctx context.Context, folder *Folder, settings Settings) error {
	return p.start(ctx, folder, settings, p.startServers)
}

func (p *Plane) start(ctx context.Context, folder *Folder, settings Settings, startPrograms func(context.Context) error) (err error) {
	p.folder, p.settings, p.running = folder, settings, map[string]*process.Process{}
	p.alive, p.fail = context.WithCancelCause(context.Background())
	ctx, cancel := p.Watch(ctx)
	defer cancel()
	if p.dir, err = interrupt.MkdirTemp("", "docproof-live-"); err != nil {
		return err
	}
	if p.credentials, err = newCredentials(p.dir); err != nil {
		return err
	}
	if p.ports, err = freePorts(etcd, etcdPeer, apiServer, aggregatedServer, webhook); err != nil {
		return err
	}
	p.transport = &http.Transport{TLSClientConfig: p.credentials.trust(), ForceAttemptHTTP2: true, DisableCompression: true}
	p.Relay = relay.New(&url.URL{Scheme: "https", Host: p.address(apiServer)}, p.transport, p.credentials.callers())
	// Between writing a result and writing when it did so, the scheduler would take a rebalancing for still to be done.
	p.Relay.Ignores, p.Relay.Deferred = p.isStatusReport, karmadaScheduler
	if p.listener, err = p.Relay.Listen(p.credentials.identity); err != nil {
		return err
	}
	if err := startPrograms(ctx); err != nil {
		return err
	}
	p.Relay.Reset()
	return nil
}

// Watch returns a context that also ends, with a *process.ExitError, if a program stops of its own accord.
func (p *Plane) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	watched, cancel := context.WithCancelCause(ctx)
	release := context.AfterFunc(p.alive, func() { cancel(context.Cause(p.alive)) })
	return watched, func() {
		release()
		cancel(nil)
	}
}

// Close stops every program and removes all data. It returns the CPU time that the programs used.
func (p *Plane) Close() (time.Duration, error) {
	for _, program := range slices.Backward(programs) {
		p.stop(program)
	}
	var err error
	if p.listener != nil {
		err = p.listener.Close()
		p.transport.CloseIdleConnections()
	}
	return p.cpuTime, errors.Join(err, os.RemoveAll(p.dir))
}

// freePorts holds every port until all are chosen, so that they differ.
func freePorts(names ...string) (map[string]int, error) {
	ports := map[string]int{}
	for _, name := range names {
		socket, err := net.Listen("tcp4", loopback+":0")
		if err != nil {
			return nil, err
		}
		defer socket.Close()
		ports[name] = socket.Addr().(*net.TCPAddr).Port
	}
	return ports, nil
}

func (p *Plane) port(name string) string    { return strconv.Itoa(p.ports[name]) }
func (p *Plane) address(name string) string { return net.JoinHostPort(loopback, p.port(name)) }

func (p *Plane) launch(program string, args ...string) error {
	child, err := process.Start(p.dir, p.folder.program(program), args...)
	if err != nil {
		return fmt.Errorf("starting %s: %w", program, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running[program] = child
	go func() {
		<-child.Exited()
		if p.process(program) == child {
			p.fail(child.Failure())
		}
	}()
	return nil
}

func (p *Plane) process(program string) *process.Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.running[program]
}

func (p *Plane) stop(program string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if child := p.running[program]; child != nil {
		delete(p.running, program)
		p.cpuTime += child.Stop()
	}
}

// poll checks a condition that cannot be watched, until it holds.
func poll(ctx context.Context, what string, holds func(context.Context) bool) error {
	const interval = 40 * time.Millisecond
	if wait.PollUntilContextCancel(ctx, interval, true, func(ctx context.Context) (bool, error) { return holds(ctx), nil }) != nil {
		return fmt.Errorf("waiting for %s: %w", what, context.Cause(ctx))
	}
	return nil
}
