package plane

import (
	"context"
	"os/exec"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/docproof/docproof/gen/internal/engine/live/process"
)

// plainControllers lack those that need a cloud, a volume driver or metrics.
const plainControllers = workloadControllers + ",garbagecollector,namespace,serviceaccount,root-ca-cert-publisher," +
	"taint-eviction-controller,disruption,endpoint,endpointslice,pvc-protection,pv-protection"

// StartPlain runs a Kubernetes control plane with nothing of Karmada's. Its controllers talk straight to the
// API server, and not through the relay. Close the plane whether or not it started.
func (p *Plane) StartPlain(ctx context.Context, folder *Folder) error {
	return p.start(ctx, folder, Settings{}, func(ctx context.Context) error {
		if err := p.startEtcd(ctx); err != nil {
			return err
		}
		// A list from the cache waits for a timer, and filling the cache takes half of the start.
		if err := p.startAPIServer(ctx, "--watch-cache=false"); err != nil {
			return err
		}
		kubeconfig, err := p.credentials.kubeconfig(p.dir, self, p.address(apiServer))
		if err != nil {
			return err
		}
		p.kubeconfig = kubeconfig
		args := append([]string{"--kubeconfig=" + kubeconfig, "--secure-port=0"}, unthrottled...)
		if err := p.launch(kubeScheduler, args...); err != nil {
			return err
		}
		return p.launch(kubeManager, slices.Concat(args, patientWithNodes, []string{"--controllers=" + plainControllers})...)
	})
}

// Config leads a client to the API server.
func (p *Plane) Config() *rest.Config {
	return &rest.Config{Host: "https://" + p.address(apiServer), BearerToken: p.credentials.tokens[self], Transport: p.transport, QPS: -1}
}

// Kubectl returns a run of the folder's kubectl program against a plain plane.
func (p *Plane) Kubectl(ctx context.Context, args ...string) *exec.Cmd {
	cmd := process.Command(ctx, p.dir, p.folder.program("kubectl"), args...)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+p.kubeconfig)
	return cmd
}

// Idle reports whether there was a moment at which no program of a plain plane had anything to do but wait for a timer.
func (p *Plane) Idle() bool {
	return process.Idle(p.process(kubeManager), p.process(kubeScheduler), p.process(apiServer), p.process(etcd))
}
