package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// maxOutcomesNamed bounds those of a tie that an answer's one line has, and maxChoices the choices that it explains.
const (
	maxOutcomesNamed = 4
	maxChoices       = 6
)

func eitherOf(outcomes []string, hasMore bool) string {
	text := strings.Join(outcomes[:min(len(outcomes), maxOutcomesNamed)], "; or ")
	if hasMore || len(outcomes) > maxOutcomesNamed {
		text += "; or another way"
	}
	return text
}

const tieAmongNodes = "nodes tie for the best score, and kube-scheduler picks among those at random"

func answerOfPods(pods *Pods) Answer {
	answer := Answer{Object: pods.Workload}
	var outcomes []string
	for _, spread := range pods.Spreads {
		outcomes = appendNew(outcomes, describeSpread(pods.Nodes, spread))
		if spread.PendingReason != "" && len(answer.Causes) < maxOutcomesNamed {
			answer.Causes = appendNew(answer.Causes, "a pod is pending: "+spread.PendingReason)
		}
		if spread.Rejection != "" {
			answer.Causes = appendNew(answer.Causes, "a pod is not created: "+spread.Rejection)
		}
	}
	answer.Outcome = eitherOf(outcomes, pods.Folded)
	answer.Causes = appendNew(answer.Causes, choiceCauses(pods.Choices, len(outcomes) > 1)...)
	answer.Causes = appendNew(answer.Causes, weightsCause(pods.Nodes))
	if len(outcomes) > 1 && pods.Scored {
		answer.Causes = append(answer.Causes, tieAmongNodes)
	}
	return answer
}

// answersOfPlain answers for each workload of a plain cluster at the end, over all the ways that its ties go.
func answersOfPlain(trial engine.Trial) (answers []Answer) {
	outcomes := map[engine.Ref][]string{}
	for i, branch := range trial.Branches {
		for _, pods := range branch.States[len(branch.States)-1].Workloads {
			answer := findOrAdd(&answers, Answer{Object: pods.Workload}, func(other Answer) bool { return other.Object == pods.Workload })
			outcomes[pods.Workload] = appendNew(outcomes[pods.Workload], describePods(pods))
			if pods.PendingReason != "" {
				answer.Causes = appendNew(answer.Causes, "a pod is pending: "+pods.PendingReason)
			}
			for _, eviction := range pods.Evictions {
				answer.Causes = appendNew(answer.Causes, evictionCause(eviction, "the pod's tolerations"))
			}
			for _, coming := range pods.Tolerated {
				answer.Causes = appendNew(answer.Causes, toleratedCause(coming, "the pod's tolerations"))
			}
			if i == 0 {
				current := slices.DeleteFunc(slices.Clone(pods.Choices), func(choice engine.Choice) bool { return pods.OnNodes[choice.Node] == 0 })
				answer.Causes = appendNew(answer.Causes, choiceCauses(current, len(trial.Branches) > 1)...)
			}
		}
	}
	for i, answer := range answers {
		all := outcomes[answer.Object]
		answers[i].Outcome = eitherOf(all, len(all) > 1 && trial.UntriedFrom > 0)
		if len(all) > 1 {
			answers[i].Causes = append(answers[i].Causes, tieAmongNodes)
		}
	}
	return answers
}

func describePods(pods engine.WorkloadPods) string {
	var nodes []engine.NodeVerdict
	spread := engine.Spread{Pending: pods.Pending}
	for _, name := range slices.Sorted(maps.Keys(pods.OnNodes)) {
		nodes = append(nodes, engine.NodeVerdict{Node: name})
		spread.Pods = append(spread.Pods, pods.OnNodes[name])
	}
	return describeSpread(nodes, spread)
}

// choiceCauses names the plugins behind the scheduler's choices. Under a tie, the nodes are those of one way that it goes.
func choiceCauses(choices []engine.Choice, ties bool) (causes []string) {
	// Nodes that tie for one pod are taken for one cause.
	var distinct []engine.Choice
	for _, choice := range choices {
		findOrAdd(&distinct, choice, func(other engine.Choice) bool {
			return other.Pod == choice.Pod && other.FilteredBy == choice.FilteredBy && slices.Equal(other.For, choice.For)
		})
	}
	for _, choice := range distinct[:min(len(distinct), maxChoices)] {
		subject := "the first pod goes"
		if choice.Pod > 1 {
			subject = fmt.Sprintf("pod %d goes", choice.Pod)
		}
		if ties {
			subject = strings.Replace(subject, "goes", "may go", 1)
		}
		switch {
		case choice.FilteredBy == "":
			causes = append(causes, fmt.Sprintf("%s to %s and not to %s, because %s", subject, choice.Node, choice.Over, describeScores(choice)))
		case choice.Pod == 1:
			causes = append(causes, fmt.Sprintf("%s is filtered out by %s: %s", choice.Over, choice.FilteredBy, choice.Reason))
		default:
			causes = append(causes, fmt.Sprintf("%s to %s, because by then %s filters out %s: %s", subject, choice.Node, choice.FilteredBy, choice.Over, choice.Reason))
		}
	}
	return causes
}

func describeScores(choice engine.Choice) string {
	pairs := func(scores []engine.ScorePair, format string) string {
		var texts []string
		for _, pair := range scores {
			texts = append(texts, fmt.Sprintf(format, pair.Plugin, pair.Node, pair.Over))
		}
		return strings.Join(texts, ", and ")
	}
	text := pairs(choice.For, "%s scores them %d and %d")
	if len(choice.Against) > 0 {
		text += ", which outweighs " + pairs(choice.Against, "%s with %d and %d")
	}
	return text
}

// weightsCause shows what NodeAffinity makes of the weights of preferred terms, by the figures before and after it has scaled them.
func weightsCause(nodes []engine.NodeVerdict) string {
	weighted := slices.DeleteFunc(slices.Clone(nodes), func(node engine.NodeVerdict) bool { return node.Weight == 0 })
	if len(weighted) == 0 {
		return ""
	}
	slices.SortStableFunc(weighted, func(a, b engine.NodeVerdict) int { return int(b.Weight - a.Weight) })
	scaled := joinEach(weighted[:min(len(weighted), maxOutcomesNamed)], func(node engine.NodeVerdict) string {
		return fmt.Sprintf("%d on %s to %d%%", node.Weight, node.Node, node.Score)
	})
	return "only the ratio of the weights counts, not their size: NodeAffinity scales each node's sum by the highest, here " + scaled + " of its full score"
}
