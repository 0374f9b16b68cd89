// Command karmada writes the flags and gates of Karmada's servers. It links nothing of k8s.io/kubernetes, whose
// gates would join theirs.
package main

import (
	"context"

	agent "github.com/karmada-io/karmada/cmd/agent/app"
	aggregated "github.com/karmada-io/karmada/cmd/aggregated-apiserver/app"
	manager "github.com/karmada-io/karmada/cmd/controller-manager/app"
	descheduler "github.com/karmada-io/karmada/cmd/descheduler/app"
	search "github.com/karmada-io/karmada/cmd/karmada-search/app"
	metrics "github.com/karmada-io/karmada/cmd/metrics-adapter/app"
	estimator "github.com/karmada-io/karmada/cmd/scheduler-estimator/app"
	scheduler "github.com/karmada-io/karmada/cmd/scheduler/app"
	webhook "github.com/karmada-io/karmada/cmd/webhook/app"
	operator "github.com/karmada-io/karmada/operator/cmd/operator/app"
	"github.com/spf13/cobra"
	_ "k8s.io/component-base/logs/json/register" // as each program's main does, for the flags of that format

	"github.com/docproof/docproof/gen/internal/engine/catalog/describe"
)

func main() {
	ctx := context.Background()
	describe.Main(func() error {
		return describe.Servers("generated/karmada.json", []func() *cobra.Command{
			func() *cobra.Command { return agent.NewAgentCommand(ctx) },
			func() *cobra.Command { return aggregated.NewAggregatedApiserverCommand(ctx) },
			func() *cobra.Command { return manager.NewControllerManagerCommand(ctx) },
			func() *cobra.Command { return descheduler.NewDeschedulerCommand(ctx) },
			func() *cobra.Command { return metrics.NewMetricsAdapterCommand(ctx) },
			func() *cobra.Command { return operator.NewOperatorCommand(ctx) },
			func() *cobra.Command { return scheduler.NewSchedulerCommand(ctx) },
			func() *cobra.Command { return estimator.NewSchedulerEstimatorCommand(ctx) },
			func() *cobra.Command { return search.NewKarmadaSearchCommand(ctx) },
			func() *cobra.Command { return webhook.NewWebhookCommand(ctx) },
		}, "github.com/karmada-io/karmada/pkg/features", "k8s.io/apiserver/pkg/features", "k8s.io/component-base/logs/api/v1")
	})
}
