package claim

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// rendition is the object of a `value` or a `manifest` in one outcome.
type rendition struct {
	// tree is nil if the cluster receives nothing, and then absence says why.
	tree    jsontree.Map
	absence string
}

// renditions returns the object as it is stored or, with `cluster`, as that cluster has it after the last
// step. There is more than one only in a tie.
func (t *trial) renditions(ctx context.Context) (*example.Member, []rendition, error) {
	cluster := t.Arguments.Cluster
	if cluster == "" {
		member, err := t.stored(ctx, "workload", engine.Ref.IsTemplate)
		if err != nil {
			return nil, nil, err
		}
		return member, []rendition{{tree: jsontree.DecodeMap(member.Admission.Stored.JSON)}}, nil
	}
	staged, workload, err := t.forKarmada(ctx)
	if err != nil {
		return nil, nil, err
	}
	var fleet []string
	for _, member := range staged.Where(engine.Ref.IsCluster) {
		fleet = append(fleet, member.Name)
	}
	if !slices.Contains(fleet, cluster) {
		return nil, nil, example.Lacks("the example has no cluster %q", cluster).WithHelp(spelling.Hint(cluster, fleet))
	}
	histories, err := t.histories(ctx, staged, true)
	var all []rendition
	for _, history := range histories {
		all = append(all, received(history, staged, workload.Ref, cluster))
	}
	return workload, all, err
}

// histories runs the example once for a claim about its last state.
func (t *trial) histories(ctx context.Context, staged *example.Example, deliver bool) ([]engine.History, error) {
	counts, err := t.oneCount()
	if err != nil {
		return nil, err
	}
	question := engine.Propagate{Workload: t.Subject, Replicas: counts, Deliver: deliver, Explain: t.ForSite}
	evidence, err := staged.Propagate(ctx, question)
	if isObstacle(err) && len(counts) > 0 && !t.Arguments.Own("replicas") {
		// The default count may be meant for another kind.
		question.Replicas = nil
		evidence, err = staged.Propagate(ctx, question)
	}
	if err != nil {
		return nil, err
	}
	if t.ForSite {
		t.Evidence = evidence
	}
	return evidence.Result.Trials[0].Histories, nil
}

// received returns what a cluster was last sent. While dispatching is suspended it keeps what it had.
func received(history engine.History, staged *example.Example, object engine.Ref, cluster string) rendition {
	absent := rendition{absence: cluster + " does not receive " + object.String()}
	for _, state := range slices.Backward(history.States) {
		binding, _ := bindingOf(state, staged, object)
		at := slices.IndexFunc(binding.Deliveries, func(delivery engine.Delivery) bool { return delivery.Cluster == cluster })
		if at < 0 {
			if binding.Failure != "" {
				absent.absence += ": " + binding.Failure
			}
			return absent
		}
		switch delivery := binding.Deliveries[at]; {
		case delivery.Suspended:
			absent.absence = cluster + " does not receive " + object.String() + ": dispatching is suspended"
		case len(delivery.JSON) == 0:
			absent.absence += ": " + delivery.Failure
			return absent
		default:
			return rendition{tree: jsontree.DecodeMap(delivery.JSON)}
		}
	}
	return absent
}
