package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	manageroptions "github.com/karmada-io/karmada/cmd/controller-manager/app/options"
	scheduleroptions "github.com/karmada-io/karmada/cmd/scheduler/app/options"
	webhookoptions "github.com/karmada-io/karmada/cmd/webhook/app/options"
	"github.com/karmada-io/karmada/pkg/scheduler/framework/plugins"
	"github.com/karmada-io/karmada/pkg/scheduler/framework/plugins/workloadaffinity"
	"github.com/karmada-io/karmada/pkg/scheduler/framework/plugins/workloadantiaffinity"
	"github.com/spf13/pflag"

	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// Component is one of Karmada's processes.
type Component string

// The components. The aggregated API server takes gates only.
const (
	Webhook             Component = "karmada-webhook"
	Scheduler           Component = "karmada-scheduler"
	ControllerManager   Component = "karmada-controller-manager"
	AggregatedAPIServer Component = "karmada-aggregated-apiserver"
)

// owners names the component of every flag that changes an outcome.
var owners = map[string]Component{
	"allow-no-execute-taint-policy":        Webhook,
	"enable-empty-workload-propagation":    Scheduler,
	"plugins":                              Scheduler,
	"scheduler-name":                       Scheduler,
	"enable-no-execute-taint-eviction":     ControllerManager,
	"enable-taint-manager":                 ControllerManager,
	"graceful-eviction-timeout":            ControllerManager,
	"no-execute-taint-eviction-purge-mode": ControllerManager,
	"skipped-propagating-apis":             ControllerManager,
	"skipped-propagating-namespaces":       ControllerManager,
}

// FlagNames lists the flags that change an outcome, in order.
func FlagNames() []string { return slices.Sorted(maps.Keys(owners)) }

// NeedsMembersError refuses a flag whose effect depends on running member clusters.
type NeedsMembersError struct {
	Flag string
	// Feature is what the flag configures, such as "the accurate estimator".
	Feature string
}

func (e *NeedsMembersError) Error() string {
	return fmt.Sprintf("flag %q configures %s, which needs running member clusters", e.Flag, e.Feature)
}

// memberFeature names what a flag configures if that needs running members, and is empty otherwise.
func memberFeature(flag string) string {
	switch flag {
	case "descheduling-interval", "unschedulable-threshold":
		return "the descheduler"
	case "cluster-status-update-frequency", "cluster-success-threshold", "cluster-failure-threshold",
		"cluster-monitor-period", "cluster-monitor-grace-period", "cluster-startup-grace-period":
		return "cluster health checks"
	case "enable-cluster-resource-modeling":
		return "the collection of resource models"
	case "resource-eviction-rate":
		return "the timing of evictions"
	}
	switch {
	case strings.Contains(flag, "scheduler-estimator"), flag == "insecure-skip-estimator-verify":
		return "the accurate estimator"
	case strings.HasPrefix(flag, "horizontal-pod-autoscaler-"):
		return "autoscaling on pod metrics"
	}
	return ""
}

// commandLines holds each component's options, bound to its own flag set.
type commandLines struct {
	webhook   *webhookoptions.Options
	scheduler *scheduleroptions.Options
	manager   *manageroptions.Options
	flags     map[Component]*pflag.FlagSet
}

func newCommandLines() commandLines {
	c := commandLines{
		webhook:   webhookoptions.NewOptions(),
		scheduler: scheduleroptions.NewOptions(),
		manager:   manageroptions.NewOptions(),
		flags:     map[Component]*pflag.FlagSet{Webhook: {}, Scheduler: {}, ControllerManager: {}},
	}
	c.flags[Webhook].String("kubeconfig", "", "") // AddFlags expects controller-runtime to have added it
	c.webhook.AddFlags(c.flags[Webhook])
	c.scheduler.AddFlags(c.flags[Scheduler])
	c.manager.AddFlags(c.flags[ControllerManager], nil, nil)
	c.manager.ClusterFailoverOptions.AddFlags(c.flags[ControllerManager])
	return c
}

func resolveFlags(given map[string]string) (Resolved, error) {
	c := newCommandLines()
	args := map[Component][]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		owner, matters := owners[name]
		if !matters {
			if err := c.refuse(name, given[name]); err != nil {
				return Resolved{}, err
			}
			continue
		}
		value := c.flags[owner].Lookup(name).Value
		if value.Set(given[name]) != nil {
			return Resolved{}, fmt.Errorf("flag %q takes a %s, not %q", name, value.Type(), given[name])
		}
		args[owner] = append(args[owner], "--"+name+"="+given[name])
	}
	if errs := append(c.scheduler.Validate(), c.manager.Validate()...); len(errs) > 0 {
		return Resolved{}, fmt.Errorf("a flag has a value that Karmada refuses: %w", errs.ToAggregate())
	}
	if err := checkPlugins(c.scheduler.Plugins); err != nil {
		return Resolved{}, err
	}
	return Resolved{
		AllowNoExecuteTaintPolicy:       c.webhook.AllowNoExecuteTaintPolicy,
		Plugins:                         c.scheduler.Plugins,
		SchedulerName:                   c.scheduler.SchedulerName,
		EnableEmptyWorkloadPropagation:  c.scheduler.EnableEmptyWorkloadPropagation,
		EnableTaintManager:              c.manager.EnableTaintManager,
		EnableNoExecuteTaintEviction:    c.manager.ClusterFailoverOptions.EnableNoExecuteTaintEviction,
		NoExecuteTaintEvictionPurgeMode: c.manager.ClusterFailoverOptions.NoExecuteTaintEvictionPurgeMode,
		GracefulEvictionTimeout:         c.manager.GracefulEvictionTimeout.Duration,
		SkippedPropagatingAPIs:          c.manager.SkippedPropagatingAPIs,
		SkippedPropagatingNamespaces:    c.manager.SkippedNamespacesRegexps(),
		args:                            args,
	}, nil
}

// refuse says why a flag outside owners cannot be set. Restating a flag's default is harmless.
func (c commandLines) refuse(name, value string) error {
	if name == "feature-gates" {
		return fmt.Errorf("flag %q is not taken; set gates under \"gates\"", name)
	}
	exists := false
	for _, flags := range c.flags {
		if flag := flags.Lookup(name); flag != nil {
			if flag.DefValue == value {
				return nil
			}
			exists = true
		}
	}
	if feature := memberFeature(name); feature != "" {
		return &NeedsMembersError{Flag: name, Feature: feature}
	}
	if exists {
		return fmt.Errorf("docproof does not apply flag %q; it applies: %s", name, strings.Join(FlagNames(), ", "))
	}
	return fmt.Errorf("unknown flag %q; %s", name, spelling.Hint(name, FlagNames()))
}

// checkPlugins refuses unknown names, which the scheduler would pass over in silence.
func checkPlugins(names []string) error {
	// The registry has the last two only while their gate is on.
	known := append(plugins.NewInTreeRegistry().FactoryNames(), workloadaffinity.Name, workloadantiaffinity.Name)
	slices.Sort(known)
	known = slices.Compact(known)
	for _, name := range names {
		if name = strings.TrimPrefix(name, "-"); name != "*" && !slices.Contains(known, name) {
			return fmt.Errorf("flag \"plugins\" names an unknown plugin %q; %s", name, spelling.Hint(name, known))
		}
	}
	return nil
}
