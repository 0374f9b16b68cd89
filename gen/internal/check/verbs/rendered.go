package verbs

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// renderedObject is the object of a `value` or a `manifest` in one outcome.
type renderedObject struct {
	// tree is nil if the cluster receives nothing, and then absence says why.
	tree    jsontree.Map
	absence string
}

// stored picks the object of a claim about admission.
func (c *claim) stored(noun string, test func(engine.Ref) bool) (*scenario.Object, error) {
	if c.Args.Own(args.Steps, args.Replicas) {
		return nil, diag.Invalidf("`steps` and `replicas` need a `cluster` here, since without one nothing is scheduled")
	}
	written, err := c.Assemble(c.Pass.Verb.Reads...) // nothing is scheduled
	if err != nil {
		return nil, err
	}
	written = written.WithoutSteps()
	if len(written.Where(test)) == 0 && len(written.Objects) == 1 {
		test = written.Objects[0].Same
	}
	object, err := written.Pick(noun, test)
	switch {
	case err != nil:
		return nil, err
	case object.Admission.Unchecked != "":
		return nil, diag.Invalidf("what a server stores for %s is not known: %s", object.Ref, object.Admission.Unchecked)
	}
	if c.Subject = object.Ref; c.ForSite {
		c.Evidence, err = written.WithObjects([]*scenario.Object{object}).Admissions(c.Context)
	}
	return object, err
}

// renderedObjects returns the object as it is stored or, with `cluster`, as that cluster has it after the last
// step. There is more than one only in a tie.
func (c *claim) renderedObjects() (*scenario.Object, []renderedObject, error) {
	cluster := c.Args.Cluster
	if cluster == "" {
		object, err := c.stored("workload", engine.Ref.IsTemplate)
		if err != nil {
			return nil, nil, err
		}
		return object, []renderedObject{{tree: jsontree.DecodeMap(object.Admission.Stored.JSON)}}, nil
	}
	staged, workload, err := c.forKarmada()
	if err != nil {
		return nil, nil, err
	}
	var fleet []string
	for _, object := range staged.Where(engine.Ref.IsCluster) {
		fleet = append(fleet, object.Name)
	}
	if !slices.Contains(fleet, cluster) {
		return nil, nil, diag.Invalidf("the example has no cluster %q", cluster).WithHelp(spelling.Hint(cluster, fleet))
	}
	histories, err := c.histories(staged, true)
	var all []renderedObject
	for _, history := range histories {
		all = append(all, received(history, staged, workload.Ref, cluster))
	}
	return workload, all, err
}

// received returns what a cluster was last sent. While dispatching is suspended it keeps what it had.
func received(history engine.History, staged *scenario.Scenario, object engine.Ref, cluster string) renderedObject {
	absent := renderedObject{absence: cluster + " does not receive " + object.String()}
	for _, state := range slices.Backward(history.States) {
		binding, _ := check.BindingOf(state, staged, object)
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
			return renderedObject{tree: jsontree.DecodeMap(delivery.JSON)}
		}
	}
	return absent
}
