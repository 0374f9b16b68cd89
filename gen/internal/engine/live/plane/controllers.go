package plane

import (
	"context"
	"fmt"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine/live/relay"
)

// Settings are the arguments that give Karmada's programs their gates and flags.
type Settings struct {
	AggregatedServer, Webhook, Scheduler, Manager []string
}

// ControllerSet is a scheduler and its controller manager. Only one receives watch events at a time: on a real
// Karmada control plane nothing makes pods of a Deployment.
type ControllerSet string

// The controller sets.
const (
	Karmada    ControllerSet = "karmada"
	Kubernetes ControllerSet = "kubernetes"
)

var controllerSets = map[ControllerSet][]string{Karmada: {karmadaScheduler, karmadaManager}, Kubernetes: {kubeScheduler, kubeManager}}

// luaHostMemory bounds the programs that run a page's Lua.
const luaHostMemory = 2 << 30

// controller is how to run a program that talks through the relay.
type controller struct {
	args []string
	// optional are the arguments that not every release takes.
	optional []string
	// watches are open once the program has started.
	watches []string
}

// Controllers run unthrottled, and retry within longestRetry, so that Quiesce knows how long to watch them.
var (
	unthrottled = []string{"--leader-elect=false", "--kube-api-qps=100000", "--kube-api-burst=100000"}
	fastRetries = []string{
		"--rate-limiter-max-delay=" + longestRetry.String(), "--rate-limiter-qps=100000", "--rate-limiter-bucket-size=100000",
		"--metrics-bind-address=0", "--health-probe-bind-address=0", "--bind-address=" + loopback, "--secure-port=0",
	}
)

func (p *Plane) controller(program string) controller {
	switch program {
	case karmadaScheduler:
		return controller{args: p.settings.Scheduler, optional: fastRetries, watches: []string{"resourcebindings.work.karmada.io", "clusters.cluster.karmada.io"}}
	case karmadaManager:
		// None of these controllers contacts a member cluster. No agent reports in, so none is given up on.
		return controller{
			args: append([]string{
				"--controllers=binding,cluster,namespace,gracefulEviction,workloadRebalancer,clustertaintpolicy,federatedResourceQuotaEnforcement",
				"--cluster-monitor-period=1000h", "--cluster-monitor-grace-period=2000h", "--cluster-startup-grace-period=2000h",
			}, p.settings.Manager...),
			optional: append([]string{"--resource-eviction-rate=100000"}, fastRetries...),
			watches:  []string{"propagationpolicies.policy.karmada.io", "overridepolicies.policy.karmada.io"},
		}
	case kubeScheduler:
		return controller{args: []string{"--secure-port=0"}, watches: []string{"pods", "nodes"}}
	}
	return controller{
		args:    []string{"--secure-port=0", "--controllers=deployment,replicaset,replicationcontroller,statefulset,daemonset,job"},
		watches: []string{"deployments.apps", "replicasets.apps", "replicationcontrollers", "statefulsets.apps", "daemonsets.apps", "jobs.batch"},
	}
}

// StartControllers sends a set watch events from now on, and starts its programs if need be. No example may be stored.
func (p *Plane) StartControllers(ctx context.Context, set ControllerSet) error {
	p.active = set
	p.deliver(relay.Pass)
	stopped := slices.DeleteFunc(slices.Clone(controllerSets[set]), func(program string) bool { return p.process(program) != nil })
	if len(stopped) == 0 {
		return nil
	}
	for _, program := range stopped {
		if err := p.startController(program); err != nil {
			return err
		}
	}
	for _, program := range stopped {
		for _, resource := range p.controller(program).watches {
			if err := p.Relay.AwaitWatch(ctx, program, resource); err != nil {
				return fmt.Errorf("waiting for %s to watch %s: %w", program, resource, err)
			}
		}
	}
	return p.Quiesce(ctx)
}

func (p *Plane) startController(program string) error {
	kubeconfig, err := p.credentials.kubeconfig(p.dir, program, p.Relay.Address())
	if err != nil {
		return err
	}
	how := p.controller(program)
	args := slices.Concat([]string{"--kubeconfig=" + kubeconfig}, unthrottled, p.folder.supportedArgs(program, how.optional...), how.args)
	if err := p.launch(program, args...); err != nil {
		return err
	}
	if program == karmadaManager {
		return p.process(program).LimitMemory(luaHostMemory)
	}
	return nil
}

// deliver sets what becomes of the active controllers' events.
func (p *Plane) deliver(delivery relay.Delivery) {
	active := controllerSets[p.active]
	p.Relay.SetFilter(func(program string) relay.Delivery {
		if slices.Contains(active, program) {
			return delivery
		}
		return relay.Drop
	})
}

// Configure gives Karmada's programs new settings, restarting those that have others.
func (p *Plane) Configure(ctx context.Context, settings Settings) error {
	old := p.settings
	p.settings = settings
	if !slices.Equal(old.Scheduler, settings.Scheduler) || !slices.Equal(old.Manager, settings.Manager) {
		if err := p.StopControllers(ctx, Karmada); err != nil {
			return err
		}
	}
	if slices.Equal(old.Webhook, settings.Webhook) {
		return nil
	}
	p.stop(webhook)
	if err := p.startWebhook(ctx); err != nil {
		return err
	}
	return p.awaitWebhooks(ctx)
}

// CanConfigure reports whether Configure can bring about the settings. If not, they need a new plane.
func (p *Plane) CanConfigure(settings Settings) bool {
	return slices.Equal(p.settings.AggregatedServer, settings.AggregatedServer)
}

// StopControllers stops a set, so that it starts afresh when it is next asked for.
func (p *Plane) StopControllers(ctx context.Context, set ControllerSet) error {
	for _, program := range controllerSets[set] {
		p.stop(program)
		if err := p.Relay.AwaitExit(ctx, program); err != nil {
			return err
		}
	}
	return nil
}
