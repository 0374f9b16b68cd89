package cluster

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Ties says how to follow the scheduler's random choice among equal nodes. The zero value follows one way.
type Ties struct {
	// Width is how many ways to follow at most.
	Width int
	// Shown holds the page's later listings of pods, in order. The ways that are nearest to them come first.
	Shown [][]engine.PodOnNode
	// Turn is which of the equal nodes comes first for a pod that the page does not show, counted from 0 and around.
	Turn int
}

func (t Ties) width() int { return max(t.Width, 1) }

// classOf is the same for pods that can stand in for each other.
func classOf(pod *corev1.Pod) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil || owner.Kind == "StatefulSet" || owner.Kind == "DaemonSet" {
		return nameOf(pod).String()
	}
	return string(owner.UID) + completionIndexOf(pod)
}

// completionIndexOf is empty for all but the pods of an Indexed Job, which have it in their names.
func completionIndexOf(pod *corev1.Pod) string {
	return pod.Annotations[batchv1.JobCompletionIndexAnnotation]
}

func hashOf(words ...string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(words, " ")))
	// Fingerprints are sums, and those of FNV's own values collide for like words.
	mixed := hash.Sum64()
	mixed = (mixed ^ mixed>>31) * 0x9e3779b97f4a7c15
	return mixed ^ mixed>>29
}

// fingerprint is the same for clusters of one origin that differ only in which of some like pods is where.
func (c *Cluster) fingerprint() (sum uint64) {
	for _, object := range c.objects[podKind] {
		pod := object.(*corev1.Pod)
		sum += hashOf(classOf(pod), pod.Spec.NodeName, string(pod.Status.Phase))
	}
	return sum
}

// keep closes the branches that repeat another, and those past the width.
func (t Ties) keep(branches []*Cluster) (kept []*Cluster, dropped bool) {
	if len(branches) < 2 {
		return branches, false
	}
	seen := map[uint64]bool{}
	for _, branch := range branches {
		fingerprint := branch.fingerprint()
		if !seen[fingerprint] && len(kept) < t.width() {
			kept = append(kept, branch)
		} else {
			dropped = dropped || !seen[fingerprint]
			branch.Close()
		}
		seen[fingerprint] = true
	}
	return kept, dropped
}

// tally counts, for the pods of each name, how many more of them the page shows on each node than are there.
type tally struct {
	cluster *Cluster
	shown   [][]engine.PodOnNode
	lacking map[string]map[string]int
}

// tally counts only the pods that are like a pending one, since no others are asked about.
func (t Ties) tally(c *Cluster, placed, pending []*corev1.Pod) *tally {
	counted := &tally{cluster: c, shown: t.Shown, lacking: map[string]map[string]int{}}
	isPending := map[string]bool{}
	for _, pod := range pending {
		isPending[classOf(pod)] = true
	}
	for _, pod := range placed {
		if isPending[classOf(pod)] {
			counted.add(pod, pod.Spec.NodeName, 1)
		}
	}
	return counted
}

// of goes by the first listing that has any pod of the class.
func (t *tally) of(pod *corev1.Pod) map[string]int {
	class := classOf(pod)
	if t.lacking[class] != nil {
		return t.lacking[class]
	}
	nodes := map[string]int{}
	for _, listing := range t.shown {
		for _, shown := range listing {
			if shown.Node != "" && t.cluster.mayBeNamed(pod, shown.Pod) {
				nodes[shown.Node]++
			}
		}
		if len(nodes) > 0 {
			break
		}
	}
	t.lacking[class] = nodes
	return nodes
}

func (t *tally) add(pod *corev1.Pod, node string, count int) {
	if len(t.shown) > 0 {
		t.of(pod)[node] -= count
	}
}

// showsMore reports whether the page shows more pods like this one than have been placed.
func (t *tally) showsMore(pod *corev1.Pod) bool {
	lacking := 0
	for _, count := range t.of(pod) {
		lacking += count
	}
	return lacking > 0
}

// sort puts first the nodes that lack the most.
func (t *tally) sort(pod *corev1.Pod, nodes []string) {
	lacking := t.of(pod)
	slices.SortStableFunc(nodes, func(a, b string) int { return cmp.Compare(lacking[b], lacking[a]) })
}

// mayBeNamed reports whether a pod could have had a name on the page's own cluster.
func (c *Cluster) mayBeNamed(pod *corev1.Pod, name string) bool {
	workload := c.workloadOf(pod)
	if name == pod.Name || workload.Kind == podKind.Kind || workload.Kind == "StatefulSet" {
		return name == pod.Name
	}
	if completionIndexOf(pod) != "" {
		suffix, found := strings.CutPrefix(name, pod.GenerateName)
		return found && !strings.Contains(suffix, "-")
	}
	return engine.MatchesMasked(workload.Name+strings.Repeat("-"+engine.Masked, strings.Count(pod.Name, "-")-strings.Count(workload.Name, "-")), name)
}

// Agrees reports whether the cluster has pods of some names on their nodes.
func (c *Cluster) Agrees(listing []engine.PodOnNode) bool {
	pods := all[*corev1.Pod](c, "")
	for _, shown := range listing {
		isNamesake := func(pod *corev1.Pod) bool { return c.mayBeNamed(pod, shown.Pod) }
		at := slices.IndexFunc(pods, func(pod *corev1.Pod) bool {
			return (pod.Spec.NodeName == shown.Node || c.guesses[pod.UID] != sure) && isNamesake(pod)
		})
		if at >= 0 {
			pods = slices.Delete(pods, at, at+1)
		} else if slices.ContainsFunc(all[*corev1.Pod](c, ""), isNamesake) {
			return false
		}
	}
	return true
}
