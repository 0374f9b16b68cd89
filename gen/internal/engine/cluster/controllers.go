package cluster

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/apiserver/pkg/quota/v1/generic"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/kubernetes/pkg/controller"
	"k8s.io/kubernetes/pkg/controller/daemon"
	"k8s.io/kubernetes/pkg/controller/deployment"
	"k8s.io/kubernetes/pkg/controller/job"
	"k8s.io/kubernetes/pkg/controller/replicaset"
	"k8s.io/kubernetes/pkg/controller/replication"
	"k8s.io/kubernetes/pkg/controller/resourcequota"
	"k8s.io/kubernetes/pkg/controller/statefulset"
	quotainstall "k8s.io/kubernetes/pkg/quota/v1/install"

	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// controllers is what runs on a cluster. A fork starts with none of it.
type controllers struct {
	informers       map[schema.GroupKind]*informer
	informerFactory informers.SharedInformerFactory
	started         map[schema.GroupKind]bool
	queues          []*queue
	// drains empty the queues that are still upstream's.
	drains []func()

	// These are nil until they are needed.
	quotas     *queue
	evaluators quota.Registry
	collector  *collector
	evictor    *evictor
	scheduler  *scheduling.Scheduler

	// reschedules is set when something has changed since the scheduler last looked at the pending pods.
	reschedules bool
	// changedPods wait for the kubelet.
	changedPods map[key]bool
}

// starters holds the controllers by the kind that they act on. Those listed first run first, among those that start together.
var starters = []struct {
	kind  schema.GroupKind
	start func(*Cluster)
}{
	{quotaKind, (*Cluster).startQuotas},
	{schema.GroupKind{Group: "apps", Kind: "Deployment"}, (*Cluster).startDeployments},
	{schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}, (*Cluster).startReplicaSets},
	{schema.GroupKind{Kind: "ReplicationController"}, (*Cluster).startReplicationControllers},
	{schema.GroupKind{Group: "apps", Kind: "StatefulSet"}, (*Cluster).startStatefulSets},
	{schema.GroupKind{Group: "apps", Kind: "DaemonSet"}, (*Cluster).startDaemonSets},
	{schema.GroupKind{Group: "batch", Kind: "Job"}, (*Cluster).startJobs},
}

// startControllers starts those whose kind has appeared. Most pages need two of them.
func (c *Cluster) startControllers() {
	for _, starter := range starters {
		if c.objects[starter.kind] == nil || c.started[starter.kind] {
			continue
		}
		if c.started == nil {
			c.started = map[schema.GroupKind]bool{}
		}
		c.started[starter.kind] = true
		starter.start(c)
		c.catchUp()
	}
}

func (c *Cluster) startDeployments() {
	apps := c.factory().Apps().V1()
	upstream := must(deployment.NewDeploymentController(c.ctx, apps.Deployments(), apps.ReplicaSets(), c.factory().Core().V1().Pods(), c.client))
	c.takeQueue(upstream, "queue", func() { nextDeployment(upstream, c.ctx) })
	setRecorder(upstream, "eventRecorder", recorder{c, "deployment-controller"})
}

func (c *Cluster) startReplicaSets() {
	upstream := replicaset.NewReplicaSetController(c.ctx, c.factory().Apps().V1().ReplicaSets(), c.factory().Core().V1().Pods(), c.client, replicaset.BurstReplicas)
	c.takeSyncQueue(upstream, "queue")
	c.setPodRecorder(upstream, recorder{c, "replicaset-controller"})
}

func (c *Cluster) startReplicationControllers() {
	core := c.factory().Core().V1()
	upstream := replication.NewReplicationManager(c.ctx, core.Pods(), core.ReplicationControllers(), c.client, replication.BurstReplicas)
	c.takeCopiedQueue(upstream)
}

func (c *Cluster) startStatefulSets() {
	apps, core := c.factory().Apps().V1(), c.factory().Core().V1()
	upstream := statefulset.NewStatefulSetController(c.ctx, core.Pods(), apps.StatefulSets(), core.PersistentVolumeClaims(), apps.ControllerRevisions(), c.client)
	c.takeQueue(upstream, "queue", func() { nextStatefulSet(upstream, c.ctx) }).oneByOne = true
}

func (c *Cluster) startDaemonSets() {
	apps, core := c.factory().Apps().V1(), c.factory().Core().V1()
	backoff := flowcontrol.NewFakeBackOff(time.Second, time.Minute, c.clock)
	upstream := must(daemon.NewDaemonSetsController(c.ctx, apps.DaemonSets(), apps.ControllerRevisions(), core.Pods(), core.Nodes(), c.client, backoff))
	c.takeSyncQueue(upstream, "queue")
	c.takeQueue(upstream, "nodeUpdateQueue", func() { nextNodeUpdate(upstream, c.ctx) })
	c.setPodRecorder(upstream, recorder{c, "daemonset-controller"})
}

func (c *Cluster) startJobs() {
	upstream := must(job.NewController(c.ctx, c.factory().Core().V1().Pods(), c.factory().Batch().V1().Jobs(), c.client))
	events := recorder{c, "job-controller"}
	c.takeSyncQueue(upstream, "queue").oneByOne = true
	setJobClock(upstream, c.clock)
	setRecorder(upstream, "recorder", events)
	c.setPodRecorder(upstream, events)
	orphans := c.leaveQueue(upstream, "orphanQueue")
	c.drains = append(c.drains, func() {
		for orphans.Len() > 0 {
			nextOrphanPod(upstream, c.ctx)
		}
	})
}

func (c *Cluster) startQuotas() {
	c.evaluators = generic.NewRegistry(quotainstall.NewQuotaConfigurationForControllers(c.lister, nil).Evaluators())
	c.addObjectCounts()
	upstream := must(resourcequota.NewController(c.ctx, &resourcequota.ControllerOptions{
		QuotaClient: c.client.CoreV1(), ResourceQuotaInformer: c.factory().Core().V1().ResourceQuotas(),
		ResyncPeriod: controller.NoResyncPeriodFunc, Registry: c.evaluators,
	}))
	c.takeSyncQueue(upstream, "missingUsageQueue")
	c.quotas = c.takeSyncQueue(upstream, "queue")
}

// addObjectCounts follows the quota monitor, which counts the objects of every kind that has no evaluator of its own.
func (c *Cluster) addObjectCounts() {
	for _, resource := range c.api.Catalog.Resources {
		name := resource.GroupResource()
		if resource.Namespaced && resource.Kind != eventKind.Kind && c.evaluators.Get(name) == nil {
			list := generic.ListResourceUsingListerFunc(c.lister, name.WithVersion(resource.Versions[0]))
			c.evaluators.Add(generic.NewObjectCountEvaluator(name, list, ""))
		}
	}
}

func (c *Cluster) lister(name schema.GroupVersionResource) (cache.GenericLister, error) {
	source, err := genericInformers{cluster: c}.ForResource(name)
	if err != nil {
		return nil, err
	}
	return source.Lister(), nil
}
