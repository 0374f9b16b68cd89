package cluster

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// decision is what the scheduler makes of one pod. One of node, reason and victims is set.
type decision struct {
	pod     *corev1.Pod
	node    string
	reason  string
	victims []*corev1.Pod
	guess   guess
	choices []engine.Choice
}

// plan is one way to deal with the pending pods. It ends early at a preemption.
type plan []decision

// loadScores are the plugins that go by how large and how busy nodes are, and by the images that they have. No page says that.
var loadScores = []string{names.NodeResourcesFit, names.NodeResourcesBalancedAllocation, names.ImageLocality}

// planner searches the ways in which ties can go, depth first, on the scheduler's snapshot alone.
type planner struct {
	*Cluster
	ties    Ties
	pending []*corev1.Pod
	known   knowledge
	tally   *tally
	// seen holds the fingerprints of the partial plans so far, since like pods can swap their nodes.
	seen    map[uint64]bool
	plans   []plan
	untried bool
}

// plan returns the distinct plans, the nearest to what the page shows first.
func (c *Cluster) plan(ties Ties) (plans []plan, untried bool) {
	if !c.reschedules {
		return nil, false
	}
	c.reschedules = false
	p := &planner{Cluster: c, ties: ties, seen: map[uint64]bool{}}
	var placed, ended []*corev1.Pod
	for _, pod := range all[*corev1.Pod](c, "") {
		switch {
		case podutil.IsPodTerminal(pod):
			ended = append(ended, pod)
		case pod.Spec.NodeName != "":
			placed = append(placed, pod)
		case len(pod.Spec.SchedulingGates) == 0 && pod.DeletionTimestamp == nil:
			p.pending = append(p.pending, pod)
		}
	}
	if len(p.pending) == 0 {
		return nil, false
	}
	slices.SortStableFunc(p.pending, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(corev1helpers.PodPriority(b), corev1helpers.PodPriority(a)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	p.known = c.knowledge()
	// A pod that has ended takes no room, but is still listed.
	p.tally = ties.tally(c, slices.Concat(placed, ended), p.pending)
	p.load(placed)
	p.search(nil, 0)
	return p.plans, p.untried
}

func (p *planner) load(placed []*corev1.Pod) {
	if p.scheduler == nil {
		p.scheduler = must(scheduling.New(p.ctx, p.client, p.factory(), nil))
		p.catchUp()
	}
	p.scheduler.Snapshot.Reset(p.known.roomyNodes(p.pending))
	for _, pod := range placed {
		if node, err := p.scheduler.Snapshot.Get(pod.Spec.NodeName); err == nil {
			node.AddPodInfo(podInfo(pod))
		}
	}
	p.spend(int64(len(placed)) * costPerListed)
}

func podInfo(pod *corev1.Pod) *framework.PodInfo { return must(framework.NewPodInfo(pod)) }

func (p *planner) search(decided plan, fingerprint uint64) {
	if len(decided) == len(p.pending) || len(decided) > 0 && decided[len(decided)-1].victims != nil {
		p.plans = append(p.plans, slices.Clone(decided))
		return
	}
	for _, option := range p.options(p.pending[len(decided)], decided) {
		reached := fingerprint + hashOf(classOf(option.pod), option.node)
		switch {
		case p.problem != nil || p.seen[reached]:
		case len(p.plans) >= p.ties.width():
			p.untried = true
		default:
			p.seen[reached] = true
			undo := p.assume(option)
			p.search(append(decided, option), reached)
			undo()
		}
	}
}

// assume puts a pod on its node in the snapshot.
func (p *planner) assume(d decision) (undo func()) {
	if d.node == "" {
		return func() {}
	}
	assumed := *d.pod
	assumed.Spec.NodeName = d.node
	node := must(p.scheduler.Snapshot.Get(d.node))
	node.AddPodInfo(podInfo(&assumed))
	p.tally.add(d.pod, d.node, 1)
	return func() {
		p.tally.add(d.pod, d.node, -1)
		// With one way to follow, the snapshot is not used again.
		if p.ties.width() > 1 {
			check(node.RemovePod(klog.FromContext(p.ctx), &assumed))
		}
	}
}

// options returns what may become of a pod.
func (p *planner) options(pod *corev1.Pod, decided plan) []decision {
	if n := len(decided); n > 0 && decided[n-1].reason != "" && classOf(decided[n-1].pod) == classOf(pod) {
		same := decided[n-1]
		same.pod = pod
		return []decision{same}
	}
	asked, guessed := p.known.simplify(pod)
	cycle := p.filter(asked)
	if len(cycle.Eligible) == 0 && !p.known.Complete {
		// One stand-in holds no two pods that keep apart, but the nodes that it stands for may.
		if alone := p.filter(withoutNeighbours(asked)); len(alone.Eligible) > 0 {
			cycle, guessed = alone, mayNotRun
		}
	}
	if len(cycle.Eligible) == 0 {
		return []decision{p.unschedulable(pod, cycle, guessed)}
	}
	best := cycle.Eligible
	if len(best) > 1 {
		check(p.scheduler.Score(p.ctx, cycle))
		best = cycle.Best(p.known.ignoredScores(pod)...)
	}
	var nodes []string
	for _, index := range best {
		nodes = append(nodes, p.scheduler.Snapshot.Nodes[index].Node().Name)
	}
	nodes, guessed = p.known.among(nodes, len(cycle.Eligible), guessed, p.tally.showsMore(pod))
	first := p.ties.Turn % len(nodes)
	nodes = slices.Concat(nodes[first:], nodes[:first])
	p.tally.sort(pod, nodes)
	if guessed != sure {
		nodes = nodes[:1] // no statement is judged by it
	}
	var options []decision
	for _, node := range nodes {
		options = append(options, decision{pod: pod, node: node, guess: guessed, choices: p.choices(pod, cycle, node)})
	}
	return options
}

func (p *planner) filter(pod *corev1.Pod) *scheduling.Cycle {
	p.spend(costPerCycle + int64(len(p.scheduler.Snapshot.Nodes))*costPerListed + int64(len(p.objects[podKind]))/8)
	return must(p.scheduler.Filter(p.ctx, pod))
}

func (p *planner) unschedulable(pod *corev1.Pod, cycle *scheduling.Cycle, guessed guess) decision {
	p.ranShort = true
	if guessed != sure {
		guessed = mayNotRun
	}
	if victims := p.victims(cycle); victims != nil {
		return decision{pod: pod, victims: victims}
	}
	return decision{pod: pod, reason: must(p.scheduler.PendingReason(p.ctx, cycle)), guess: guessed}
}

// carryOut writes what the scheduler would.
func (c *Cluster) carryOut(decisions plan) {
	events := recorder{c, corev1.DefaultSchedulerName}
	for _, d := range decisions {
		for _, victim := range d.victims {
			c.remove(c.find(keyOf(victim)), "")
		}
		if d.victims != nil {
			return
		}
		pod := clone(d.pod)
		c.guesses[pod.UID] = d.guess
		condition := corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: c.now()}
		_, before := podutil.GetPodCondition(&pod.Status, corev1.PodScheduled)
		switch {
		case d.node != "":
			pod.Spec.NodeName = d.node
			c.noteNewPod(pod)
			if d.choices != nil {
				c.addNote(note{workload: c.workloadOf(pod), choices: d.choices})
			}
			events.Event(pod, corev1.EventTypeNormal, "Scheduled", fmt.Sprintf("Successfully assigned %s to %s", nameOf(pod), d.node))
		case before != nil && before.Message == d.reason:
			continue
		default:
			condition.Status, condition.Reason, condition.Message = corev1.ConditionFalse, corev1.PodReasonUnschedulable, d.reason
			events.Event(pod, corev1.EventTypeWarning, "FailedScheduling", d.reason)
		}
		pod.Status.Conditions = []corev1.PodCondition{condition}
		c.put(pod)
	}
}
