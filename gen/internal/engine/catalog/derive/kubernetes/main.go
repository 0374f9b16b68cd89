// Command kubernetes writes the flags and gates of Kubernetes' control plane.
package main

import (
	"github.com/spf13/cobra"
	_ "k8s.io/component-base/logs/json/register" // as each program's main does, for the flags of that format
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
	manager "k8s.io/kubernetes/cmd/kube-controller-manager/app"
	scheduler "k8s.io/kubernetes/cmd/kube-scheduler/app"

	"github.com/docproof/docproof/gen/internal/engine/catalog/describe"
)

func main() {
	describe.Main(func() error {
		return describe.Servers("generated/kubernetes.json", []func() *cobra.Command{
			apiserver.NewAPIServerCommand,
			manager.NewControllerManagerCommand,
			func() *cobra.Command { return scheduler.NewSchedulerCommand() },
		}, "k8s.io/kubernetes/pkg/features", "k8s.io/apiserver/pkg/features", "k8s.io/component-base/logs/api/v1")
	})
}
