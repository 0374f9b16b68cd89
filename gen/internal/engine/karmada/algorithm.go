package karmada

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	schedulercache "github.com/karmada-io/karmada/pkg/scheduler/cache"
	"github.com/karmada-io/karmada/pkg/scheduler/core"
	"github.com/karmada-io/karmada/pkg/scheduler/framework"
	"github.com/karmada-io/karmada/pkg/scheduler/framework/plugins"
	frameworkruntime "github.com/karmada-io/karmada/pkg/scheduler/framework/runtime"

	"github.com/docproof/docproof/gen/internal/engine"
)

// algorithm is Karmada's generic scheduler with its in-tree plugins, watched so that it can be explained.
type algorithm struct {
	// Cache is the cache of the simulation that is using it.
	schedulercache.Cache
	generic core.ScheduleAlgorithm
	plugins string
	filters []framework.FilterPlugin
	// byCluster is filled during a call.
	byCluster map[string]*pluginResults
}

// pluginResults is what the plugins made of one cluster.
type pluginResults struct {
	cluster *clusterv1alpha1.Cluster
	// rejections holds every filter that refuses the cluster. Upstream reports the first.
	rejections []rejection
	scores     []engine.PluginScore
}

type rejection struct {
	plugin string
	result *framework.Result
}

// idleAlgorithms holds algorithms by their plugins. Upstream starts a goroutine for each that
// nothing can stop, so they are reused and never dropped.
var idleAlgorithms = struct {
	sync.Mutex
	byPlugins map[string][]*algorithm
}{byPlugins: map[string][]*algorithm{}}

func takeAlgorithm(enabled []string) (*algorithm, error) {
	registry := plugins.NewInTreeRegistry().Filter(enabled)
	names := slices.Sorted(maps.Keys(registry))
	a := &algorithm{plugins: strings.Join(names, ",")}

	idleAlgorithms.Lock()
	defer idleAlgorithms.Unlock()
	if idle := idleAlgorithms.byPlugins[a.plugins]; len(idle) > 0 {
		idleAlgorithms.byPlugins[a.plugins] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}

	watched := frameworkruntime.Registry{"Filters": func() (framework.Plugin, error) { return allFilters{a}, nil }}
	for _, name := range names {
		plugin, err := registry[name]()
		if err != nil {
			return nil, err
		}
		if filter, ok := plugin.(framework.FilterPlugin); ok {
			a.filters = append(a.filters, filter)
		}
		if scorer, ok := plugin.(framework.ScorePlugin); ok {
			watched[name] = func() (framework.Plugin, error) { return recordingScorer{scorer, a}, nil }
		}
	}
	var err error
	a.generic, err = core.NewGenericScheduler(a, watched)
	return a, err
}

func (a *algorithm) release() {
	a.Cache, a.byCluster = nil, nil
	idleAlgorithms.Lock()
	defer idleAlgorithms.Unlock()
	idleAlgorithms.byPlugins[a.plugins] = append(idleAlgorithms.byPlugins[a.plugins], a)
}

// allFilters runs every filter, in order of name. Upstream runs them in a map's order and stops at
// the first rejection, so its message can change from one start of the scheduler to the next.
type allFilters struct{ algorithm *algorithm }

func (allFilters) Name() string { return "Filters" }

func (f allFilters) Filter(ctx context.Context, spec *workv1alpha2.ResourceBindingSpec, status *workv1alpha2.ResourceBindingStatus, cluster *clusterv1alpha1.Cluster) *framework.Result {
	return f.FilterWithContext(&framework.FilterContext{Context: ctx, BindingSpec: spec, BindingStatus: status, Cluster: cluster})
}

func (f allFilters) FilterWithContext(call *framework.FilterContext) *framework.Result {
	v := &pluginResults{cluster: call.Cluster}
	f.algorithm.byCluster[call.Cluster.Name] = v
	for _, filter := range f.algorithm.filters {
		var result *framework.Result
		if newer, ok := filter.(framework.FilterPluginWithContext); ok {
			result = newer.FilterWithContext(call)
		} else {
			result = filter.Filter(call.Context, call.BindingSpec, call.BindingStatus, call.Cluster)
		}
		if !result.IsSuccess() {
			v.rejections = append(v.rejections, rejection{filter.Name(), result})
		}
	}
	if len(v.rejections) > 0 {
		return v.rejections[0].result
	}
	return framework.NewResult(framework.Success)
}

// recordingScorer notes a plugin's scores. No in-tree plugin has a weight or changes them afterwards.
type recordingScorer struct {
	framework.ScorePlugin
	algorithm *algorithm
}

func (s recordingScorer) Score(ctx context.Context, spec *workv1alpha2.ResourceBindingSpec, cluster *clusterv1alpha1.Cluster) (int64, *framework.Result) {
	score, result := s.ScorePlugin.Score(ctx, spec, cluster)
	v := s.algorithm.byCluster[cluster.Name]
	v.scores = append(v.scores, engine.PluginScore{Plugin: s.Name(), Score: score})
	return score, result
}
