package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	podresource "k8s.io/component-helpers/resource"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// A page seldom says all that the scheduler goes by. A pod is then scheduled without the constraints that cannot be
// decided, so that the branch goes on as it most likely did, and what is only a guess is noted.

// guess says how much of a pod's scheduling is not known.
type guess int

const (
	sure guess = iota
	mayBeElsewhere
	mayNotRun
)

// knowledge is what is known of a cluster at one moment.
type knowledge struct {
	engine.NodeFacts
	cluster *Cluster
	nodes   []*corev1.Node
	// sized holds the resources of which the nodes are known to have so much.
	sized map[corev1.ResourceName]bool
	// astray holds the classes of the pods that may be on other nodes.
	astray map[string]bool
}

func (c *Cluster) knowledge() knowledge {
	k := knowledge{NodeFacts: c.config.Nodes, cluster: c, nodes: all[*corev1.Node](c, ""), sized: map[corev1.ResourceName]bool{}, astray: map[string]bool{}}
	for _, node := range k.nodes {
		for name := range node.Status.Allocatable {
			k.sized[name] = true
		}
	}
	for _, pod := range c.objects[podKind] {
		if c.guesses[pod.GetUID()] != sure && k.listsNodes() {
			k.astray[classOf(pod.(*corev1.Pod))] = true
		}
	}
	return k
}

func (k knowledge) listsNodes() bool { return k.Complete || len(k.nodes) > 1 }

var plenty = resource.MustParse("1P")

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	return podresource.PodRequests(pod, podresource.PodResourcesOptions{})
}

// roomyNodes returns the nodes, with plenty of whatever the pods ask for and the page does not count.
func (k knowledge) roomyNodes(pods []*corev1.Pod) (nodes []*corev1.Node) {
	asked := corev1.ResourceList{corev1.ResourcePods: plenty, corev1.ResourceCPU: plenty, corev1.ResourceMemory: plenty}
	for _, pod := range pods {
		for name := range requestsOf(pod) {
			asked[name] = plenty
		}
	}
	for _, stored := range k.nodes {
		node := *stored
		node.Status.Allocatable = corev1.ResourceList{}
		for name, amount := range asked {
			if !k.sized[name] || isStandIn(stored) && k.listsNodes() {
				node.Status.Allocatable[name] = amount
			}
		}
		for name, amount := range stored.Status.Allocatable {
			node.Status.Allocatable[name] = amount
		}
		nodes = append(nodes, &node)
	}
	return nodes
}

// simplify returns the pod as the scheduler is asked about it.
func (k knowledge) simplify(pod *corev1.Pod) (*corev1.Pod, guess) {
	asked, guessed := *pod, sure
	required, preferred := labelsNamedBy(pod)
	isUnknown := func(key string) bool { return !k.Knows(key) }
	switch {
	case slices.ContainsFunc(required, isUnknown), pod.Spec.SchedulerName != corev1.DefaultSchedulerName, len(pod.Spec.ResourceClaims) > 0:
		asked, guessed = *withoutNeighbours(pod), mayNotRun
		asked.Spec.NodeSelector, asked.Spec.ResourceClaims = nil, nil
		if pod.Spec.Affinity != nil && !isOfDaemonSet(pod) {
			asked.Spec.Affinity = nil
		}
	case slices.ContainsFunc(preferred, isUnknown), k.astray[classOf(pod)], len(k.astray) > 0 && (hasNeighbours(pod) || k.isSized(pod)):
		guessed = mayBeElsewhere
	}
	asked.Spec.Volumes = slices.DeleteFunc(slices.Clone(pod.Spec.Volumes), func(volume corev1.Volume) bool {
		return volume.Ephemeral != nil || volume.PersistentVolumeClaim != nil && !k.waitsForClass(pod.Namespace, volume.PersistentVolumeClaim.ClaimName)
	})
	if len(asked.Spec.Volumes) < len(pod.Spec.Volumes) {
		guessed = max(guessed, k.guessForVolumes())
	}
	return &asked, guessed
}

func isOfDaemonSet(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == "DaemonSet"
}

func (k knowledge) isSized(pod *corev1.Pod) bool {
	for name := range requestsOf(pod) {
		if k.sized[name] {
			return true
		}
	}
	return false
}

func (k knowledge) waitsForClass(namespace, name string) bool {
	claim, exists := find[*corev1.PersistentVolumeClaim](k.cluster, namespace, name)
	return exists && claim.Status.Phase != corev1.ClaimBound
}

// guessForVolumes is for a pod with a claim. Whether one binds to a page's own volumes or class is not worked out.
func (k knowledge) guessForVolumes() guess {
	if len(all[*corev1.PersistentVolume](k.cluster, ""))+len(all[*storagev1.StorageClass](k.cluster, "")) > 0 {
		return mayNotRun
	}
	return mayBeElsewhere
}

// labelsNamedBy returns the keys of the node labels that a pod's constraints read. Each node has a hostname of its own.
func labelsNamedBy(pod *corev1.Pod) (required, preferred []string) {
	add := func(isRequired bool, key string) {
		if isRequired {
			required = append(required, key)
		} else {
			preferred = append(preferred, key)
		}
	}
	addTopology := func(isRequired bool, key string) {
		if key != corev1.LabelHostname {
			add(isRequired, key)
		}
	}
	addTerms := func(must []corev1.PodAffinityTerm, should []corev1.WeightedPodAffinityTerm) {
		for _, term := range must {
			addTopology(true, term.TopologyKey)
		}
		for _, term := range should {
			addTopology(false, term.PodAffinityTerm.TopologyKey)
		}
	}
	addSelector := func(isRequired bool, term corev1.NodeSelectorTerm) {
		for _, expression := range term.MatchExpressions {
			add(isRequired, expression.Key)
		}
		if len(term.MatchFields) > 0 && !isOfDaemonSet(pod) {
			add(isRequired, corev1.LabelHostname)
		}
	}
	for key := range pod.Spec.NodeSelector {
		add(true, key)
	}
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		addTopology(constraint.WhenUnsatisfiable == corev1.DoNotSchedule, constraint.TopologyKey)
	}
	affinity := pod.Spec.Affinity
	if affinity == nil {
		return required, preferred
	}
	if nodes := affinity.NodeAffinity; nodes != nil {
		if selector := nodes.RequiredDuringSchedulingIgnoredDuringExecution; selector != nil {
			for _, term := range selector.NodeSelectorTerms {
				addSelector(true, term)
			}
		}
		for _, term := range nodes.PreferredDuringSchedulingIgnoredDuringExecution {
			addSelector(false, term.Preference)
		}
	}
	if pods := affinity.PodAffinity; pods != nil {
		addTerms(pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if pods := affinity.PodAntiAffinity; pods != nil {
		addTerms(pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	return required, preferred
}

// hasNeighbours reports whether a pod's node turns on where other pods are.
func hasNeighbours(pod *corev1.Pod) bool {
	affinity := pod.Spec.Affinity
	return len(pod.Spec.TopologySpreadConstraints) > 0 || affinity != nil && (affinity.PodAffinity != nil || affinity.PodAntiAffinity != nil) ||
		slices.ContainsFunc(pod.Spec.Containers, func(container corev1.Container) bool {
			return slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 })
		})
}

// withoutNeighbours returns a pod that minds no other, and that no other minds.
func withoutNeighbours(pod *corev1.Pod) *corev1.Pod {
	alone := pod.DeepCopy()
	alone.Labels, alone.Spec.TopologySpreadConstraints = nil, nil
	if affinity := alone.Spec.Affinity; affinity != nil {
		affinity.PodAffinity, affinity.PodAntiAffinity = nil, nil
	}
	for i := range alone.Spec.Containers {
		alone.Spec.Containers[i].Ports = nil
	}
	return alone
}

// ignoredScores returns the plugins that do not decide between nodes. The spreading that a workload gets by default
// needs all nodes to be known.
func (k knowledge) ignoredScores(pod *corev1.Pod) []string {
	if !k.Complete && len(pod.Spec.TopologySpreadConstraints) == 0 {
		return append(slices.Clip(loadScores), names.PodTopologySpread)
	}
	return loadScores
}

// among returns the nodes that a pod is put on, of those that score best. A pod that the page shows is on one that it lists.
func (k knowledge) among(best []string, eligible int, guessed guess, isShown bool) ([]string, guess) {
	listed := slices.DeleteFunc(slices.Clone(best), func(name string) bool { return name == standInNode })
	switch {
	case len(listed) == 0 && eligible == 1 && k.listsNodes():
		return best, mayNotRun // there may be no other node
	case len(listed) == 0:
		return best, max(guessed, mayBeElsewhere)
	case len(listed) < len(best) && !isShown, eligible > scheduling.MaxEligible:
		return listed, max(guessed, mayBeElsewhere)
	}
	return listed, guessed
}

// noteScaleDowns is for the pods that are left when a workload has become smaller. Its controller chose among equal
// ones by their ages and at random.
func (c *Cluster) noteScaleDowns(changes []change) {
	emptied := map[types.UID][]string{}
	for _, ch := range changes {
		if pod, isPod := ch.old.(*corev1.Pod); isPod && ch.current == nil && pod.Spec.NodeName != "" && classOf(pod) != nameOf(pod).String() {
			owner := metav1.GetControllerOfNoCopy(pod).UID
			emptied[owner] = append(emptied[owner], pod.Spec.NodeName)
		}
	}
	if len(emptied) == 0 || len(c.objects[nodeKind]) < 2 {
		return
	}
	left := map[types.UID][]*corev1.Pod{}
	for _, object := range c.objects[podKind] {
		if owner := metav1.GetControllerOfNoCopy(object); owner != nil && emptied[owner.UID] != nil {
			left[owner.UID] = append(left[owner.UID], object.(*corev1.Pod))
		}
	}
	for uid, pods := range left {
		owner, nodes := c.owner(pods[0], *metav1.GetControllerOfNoCopy(pods[0])), emptied[uid]
		for _, pod := range pods {
			nodes = append(nodes, pod.Spec.NodeName)
		}
		if owner == nil || int64(len(pods)) < wantedPods(owner) || slices.Min(nodes) == slices.Max(nodes) {
			continue
		}
		for _, pod := range pods {
			c.guesses[pod.UID] = max(c.guesses[pod.UID], mayBeElsewhere)
		}
	}
}
