package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"github.com/docproof/docproof/gen/internal/engine"

	"github.com/docproof/docproof/gen/internal/engine/scheduling"
)

// view is the nodes as the workload's first pod finds them. Two verdicts have the same id, from 1, if they say the same.
type view struct {
	verdicts []engine.NodeVerdict
	ids      []int
}

type verdictKey struct {
	filteredBy, reason   string
	weight, score, total int64
}

// results holds one outcome for each set that differ only by swapping interchangeable nodes.
type results struct {
	exactTotals bool
	verdictIDs  map[verdictKey]int
	outcomes    map[string]spread
	choices     choices
}

// spread has its Spread's Pods and Nodes in shares, by node.
type spread struct {
	engine.Spread
	shares []share
}

type share struct {
	pods, verdictID int
	verdict         engine.NodeVerdict
}

// compare puts the larger share first.
func (a share) compare(b share) int { return cmp.Or(b.pods-a.pods, a.verdictID-b.verdictID) }

// firstView judges the nodes for the workload's first pod. known may be a cycle that has just been run in that state.
func (s *search) firstView(at state, known *scheduling.Cycle) (*view, error) {
	verdicts, err := s.firstVerdicts(at, known)
	judged := &view{verdicts: verdicts}
	for _, verdict := range verdicts {
		key := verdictKey{verdict.FilteredBy, verdict.Reason, verdict.Weight, verdict.Score, 0}
		if s.results.exactTotals {
			key.total = verdict.Total
		}
		if s.results.verdictIDs[key] == 0 {
			s.results.verdictIDs[key] = len(s.results.verdictIDs) + 1
		}
		judged.ids = append(judged.ids, s.results.verdictIDs[key])
	}
	return judged, err
}

func (s *search) firstVerdicts(at state, known *scheduling.Cycle) (verdicts []engine.NodeVerdict, err error) {
	first := s.batches[s.first]
	isRejected := first.count == 0 && first.rejection != ""
	if !isRejected && first.pod.Spec.NodeName == "" {
		if known == nil || known.Pod != first.pod {
			if known, err = s.attempt(at, s.first, first.pod); err != nil {
				return nil, err
			}
		}
		return s.scheduler.verdicts(s.ctx, known)
	}
	for _, node := range s.scheduler.cluster.nodes {
		verdict := engine.NodeVerdict{Node: node.Name, Eligible: !isRejected && node.Name == first.pod.Spec.NodeName}
		if isRejected {
			verdict.FilteredBy, verdict.Reason = "admission", first.rejection
		} else if !verdict.Eligible {
			verdict.FilteredBy, verdict.Reason = names.NodeName, "the pod names another node, and bypasses the scheduler"
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// record notes where the workload's pods stand once nothing more can happen.
func (s *search) record(at state) (err error) {
	if at.view == nil {
		if at.view, err = s.firstView(at, nil); err != nil {
			return err
		}
	}
	found := spread{shares: make([]share, len(s.classes))}
	for node := range found.shares {
		found.shares[node] = share{verdictID: at.view.ids[node], verdict: at.view.verdicts[node]}
	}
	for _, pod := range at.pods {
		if s.batches[pod.batch].own {
			found.shares[pod.node].pods++
		}
	}
	if found.Spread, err = s.unplaced(at); err != nil {
		return err
	}
	groups := groupsOf(s.classes)
	found.shares = arrange(found.shares, groups, sortedShares(found.shares, groups))
	key := []byte(fmt.Sprint(found.Pending, found.Uncreated, found.PendingReason))
	for _, share := range found.shares {
		key = appendInts(key, []int{share.pods, share.verdictID})
	}
	if _, known := s.results.outcomes[string(key)]; !known {
		s.results.outcomes[string(key)] = found
	}
	if owner := s.batches[s.first].owner; len(s.results.outcomes) > MaxOutcomes {
		return problemf(engine.OverLimit, owner, "",
			"ties can place the pods of %s in more than %d ways: use fewer nodes, or nodes that are alike or do not tie", owner, MaxOutcomes)
	}
	return nil
}

// unplaced counts the workload's pods that have no node, and says why.
func (s *search) unplaced(at state) (spread engine.Spread, err error) {
	for i, lacking := range s.lacking(at) {
		pods := s.batches[i]
		if !pods.own {
			continue
		}
		if lacking > 0 && spread.Pending == 0 {
			cycle, err := s.attempt(at, i, s.podsInQueue(at, i)[0])
			if err == nil {
				spread.PendingReason, err = s.scheduler.pendingReason(s.ctx, cycle)
			}
			if err != nil {
				return spread, err
			}
		}
		if slices.Contains(at.deleted, i) {
			spread.Uncreated++
		}
		if pods.rejected > 0 {
			spread.Uncreated, spread.Rejection = spread.Uncreated+pods.rejected, pods.rejection
		}
		spread.Pending += lacking
	}
	if s.batches[s.first].ordered && spread.Pending > 1 {
		spread.Pending, spread.Uncreated = 1, spread.Uncreated+spread.Pending-1
	}
	return spread, nil
}

// sortedShares returns the shares of each group's nodes.
func sortedShares(shares []share, groups [][]int) [][]share {
	sorted := make([][]share, len(groups))
	for i, group := range groups {
		for _, node := range group {
			sorted[i] = append(sorted[i], shares[node])
		}
		slices.SortStableFunc(sorted[i], share.compare)
	}
	return sorted
}

// arrange returns shares in which each group's nodes have the given ones.
func arrange(shares []share, groups [][]int, byGroup [][]share) []share {
	shares = slices.Clone(shares)
	for i, group := range groups {
		for j, node := range group {
			shares[node] = byGroup[i][j]
		}
	}
	return shares
}

// unfold returns every way of swapping interchangeable nodes in the outcomes, or nil if there are too many.
func unfold(folded []spread, groups [][]int) []spread {
	var outcomes []spread
	for _, one := range folded {
		byGroup := sortedShares(one.shares, groups)
		for more := true; more; more = nextPermutations(byGroup, share.compare) {
			if outcomes = append(outcomes, spread{one.Spread, arrange(one.shares, groups, byGroup)}); len(outcomes) > MaxOutcomes {
				return nil
			}
		}
	}
	return outcomes
}

// placement orders the outcomes larger first, reading the nodes from the top.
func (s *search) placement() *engine.PodPlacement {
	placement := &engine.PodPlacement{Scored: true, Interchangeable: groupsOf(s.classes), Choices: s.results.choices.all}
	folded := slices.Collect(maps.Values(s.results.outcomes))
	outcomes := unfold(folded, placement.Interchangeable)
	if outcomes == nil {
		outcomes, placement.Folded = folded, true
	}
	byVerdict := func(a, b share) int { return a.verdictID - b.verdictID }
	slices.SortFunc(outcomes, func(a, b spread) int {
		return cmp.Or(slices.CompareFunc(a.shares, b.shares, func(a, b share) int { return b.pods - a.pods }),
			slices.CompareFunc(a.shares, b.shares, byVerdict), cmp.Compare(a.PendingReason, b.PendingReason), a.Pending-b.Pending)
	})
	viewsDiffer := slices.ContainsFunc(outcomes, func(other spread) bool { return slices.CompareFunc(other.shares, outcomes[0].shares, byVerdict) != 0 })
	for i, one := range outcomes {
		var verdicts []engine.NodeVerdict
		for node, share := range one.shares {
			share.verdict.Node = s.scheduler.cluster.nodes[node].Name
			one.Pods, verdicts = append(one.Pods, share.pods), append(verdicts, share.verdict)
		}
		if i == 0 {
			placement.Nodes = verdicts
		}
		if viewsDiffer {
			one.Nodes = verdicts
		}
		placement.Spreads = append(placement.Spreads, one.Spread)
	}
	return placement
}
