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
	Server                                        Server
}

// Server says which admission plugins kube-apiserver runs.
type Server int

// The servers.
const (
	// AnyServer is for examples that the two treat alike. A plane that starts with it runs DefaultServer.
	AnyServer Server = iota
	// DefaultServer runs every default plugin.
	DefaultServer
	// KarmadaServer is as Karmada installs it.
	KarmadaServer
)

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

const workloadControllers = "deployment,replicaset,replicationcontroller,statefulset,daemonset,job,resourcequota,nodelifecycle"

// No kubelet renews a lease, so no node is given up on.
var patientWithNodes = []string{"--node-monitor-period=1000h", "--node-monitor-grace-period=2000h", "--node-startup-grace-period=2000h"}

func (p *Plane) controller(program string) controller {
	switch program {
	case karmadaScheduler:
		return controller{args: p.settings.Scheduler, optional: fastRetries, watches: []string{"resourcebindings.work.karmada.io", "clusters.cluster.karmada.io"}}
	case karmadaManager:
		// docproof writes the clusters' status. No agent renews a lease, so none is given up on.
		return controller{
			args: append([]string{
				"--controllers=binding,bindingStatus,execution,workStatus,cluster,clusterStatus,namespace,gracefulEviction,applicationFailover,workloadRebalancer," +
					"clustertaintpolicy,remedy,federatedResourceQuotaEnforcement,federatedResourceQuotaSync,federatedResourceQuotaStatus",
				"--cluster-api-qps=100000", "--cluster-api-burst=100000", "--cluster-status-update-frequency=1000h", "--enable-cluster-resource-modeling=false",
				"--cluster-monitor-period=1000h", "--cluster-monitor-grace-period=2000h", "--cluster-startup-grace-period=2000h",
			}, p.settings.Manager...),
			optional: append([]string{"--resource-eviction-rate=100000"}, fastRetries...),
			watches:  []string{"propagationpolicies.policy.karmada.io", "overridepolicies.policy.karmada.io"},
		}
	case kubeScheduler:
		return controller{args: []string{"--secure-port=0"}, watches: []string{"pods", "nodes"}}
	}
	return controller{
		args: append([]string{"--secure-port=0", "--controllers=" + workloadControllers}, patientWithNodes...),
		watches: []string{
			"deployments.apps", "replicasets.apps", "replicationcontrollers", "statefulsets.apps", "daemonsets.apps", "jobs.batch",
			"resourcequotas", "services", "leases.coordination.k8s.io",
		},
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

// PauseControllers keeps all events from the controllers until StartControllers. What is stored meanwhile must be gone by then.
func (p *Plane) PauseControllers() {
	p.active = ""
	p.deliver(relay.Drop)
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

// deliver sets what becomes of the active controllers' events. Those of the excepted programs are held.
func (p *Plane) deliver(delivery relay.Delivery, except ...string) {
	active := controllerSets[p.active]
	p.Relay.SetFilter(func(program string) relay.Delivery {
		switch {
		case !slices.Contains(active, program):
			return relay.Drop
		case slices.Contains(except, program):
			return relay.Hold
		}
		return delivery
	})
}

// Configure gives Karmada's programs new settings, restarting those that have others.
func (p *Plane) Configure(ctx context.Context, settings Settings) error {
	old := p.settings
	settings.Server = old.Server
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
	sameServer := settings.Server == AnyServer || (settings.Server == KarmadaServer) == (p.settings.Server == KarmadaServer)
	return sameServer && slices.Equal(p.settings.AggregatedServer, settings.AggregatedServer)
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
