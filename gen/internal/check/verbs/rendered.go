package verbs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// renderedObject is the object of a `value` or a `manifest` in one outcome.
type renderedObject struct {
	// tree is nil if the object is not there, and then absence says why.
	tree    jsontree.Map
	absence string
	// unknown lists the fields under which a real control plane may show something else.
	unknown []string
}

// checkKnown gives no verdict on a field that is written by something which does not run here.
func (r renderedObject) checkKnown(path jsontree.Path) error {
	for _, field := range r.unknown {
		if unknown, _ := jsontree.ParsePath(field); path.HasPrefix(unknown) {
			return diag.Unchecked(reason.NotRunHere.With(path.String() + " is written by a part of the cluster that does not run here"))
		}
	}
	return nil
}

// madeByKarmada lists the kinds that a claim can read though no page writes them.
var madeByKarmada = []string{"ResourceBinding", "ClusterResourceBinding", "Work"}

var namingHints = map[string]string{
	"ResourceBinding":        "; a binding is named after its object, as web-deployment is",
	"ClusterResourceBinding": "; a binding is named after its object, as reader-clusterrole is",
	"Work":                   "; name a Work by its cluster and its object, as in Work/karmada-es-member1/web",
}

// pickStored picks the object of a claim that needs no scheduling.
func (c *claim) pickStored(written *scenario.Scenario, noun string, test func(engine.Ref) bool) (*scenario.Object, error) {
	if len(written.Where(test)) == 0 && len(written.Objects) == 1 {
		test = written.Objects[0].Same
	}
	object, err := written.Pick(noun, test)
	switch {
	case err != nil:
		return nil, err
	case !object.Admission.Unchecked.IsZero():
		return nil, diag.Invalidf("what a server stores for %s is not known: %s", object.Ref, object.Admission.Unchecked)
	}
	c.Subject = object.Ref
	return object, nil
}

// showAdmission keeps for the site what a claim about a stored object rests on.
func (c *claim) showAdmission(written *scenario.Scenario, object *scenario.Object) (err error) {
	if c.ForSite {
		shown := slices.DeleteFunc(slices.Clone(written.Objects), func(o *scenario.Object) bool { return o != object && !o.AffectsAdmission() })
		c.Evidence, err = written.WithoutSteps().WithObjects(shown).Admissions(c.Context)
	}
	return err
}

// render returns the claim's object after the last step: as the control plane has it or, with `cluster`, as that
// cluster does. There is more than one only in a tie. Fields are those that the claim states.
func (c *claim) render(fields []jsontree.Path) (*scenario.Object, []renderedObject, error) {
	if c.Args.Cluster != "" {
		return c.renderOnCluster()
	}
	written, err := c.Assemble(karmadaReads...) // they count only for what controllers write, see below
	if err != nil {
		return nil, nil, err
	}
	named := c.Args.Object
	made := slices.IndexFunc(madeByKarmada, func(kind string) bool { return strings.EqualFold(kind, named.Kind) })
	if len(written.Where(named.Names)) == 0 && (made >= 0 || strings.EqualFold(named.Kind, "Cluster")) {
		object := &scenario.Object{}
		if object.Ref = (engine.Ref{Kind: "Cluster", Namespace: named.Namespace, Name: named.Name}); made >= 0 {
			object.Kind = madeByKarmada[made]
		}
		rendered, err := c.renderOnPlane(written, object.Ref)
		return object, rendered, cmp.Or(err, written.CheckKnown(karmadaReads))
	}
	object, err := c.pickStored(written, "workload", engine.Ref.IsTemplate)
	if err != nil {
		return nil, nil, err
	}
	stored := jsontree.DecodeMap(object.Admission.Stored.JSON)
	isStatic := (object.IsPropagationPolicy() || object.IsOverridePolicy()) && !slices.ContainsFunc(fields, isWrittenByControllers)
	if !c.Args.Own(args.Steps, args.Replicas) && (isStatic || len(written.Where(engine.Ref.IsKarmada)) == 0) {
		rendered := renderedObject{tree: stored}
		for _, path := range fields {
			if len(written.Where(engine.Ref.IsKarmada)) == 0 && path[0] == "status" && jsontree.LookUp(stored, path) == nil {
				rendered.unknown = append(rendered.unknown, path.String())
			}
		}
		return object, []renderedObject{rendered}, c.showAdmission(written, object)
	}
	rendered, err := c.renderOnPlane(written, cmp.Or(object.Admission.Stored.Ref, object.Ref))
	if err == nil && slices.ContainsFunc(fields, func(path jsontree.Path) bool {
		return !jsontree.Equal(jsontree.LookUp(stored, path), jsontree.LookUp(rendered[0].tree, path))
	}) {
		err = written.CheckKnown(karmadaReads)
	}
	return object, rendered, err
}

func isWrittenByControllers(path jsontree.Path) bool {
	return path[0] == "status" || path[0] == "metadata" && !slices.Contains([]string{"name", "namespace"}, path[len(path)-1])
}

// renderOnPlane reads an object once Karmada's controllers have acted.
func (c *claim) renderOnPlane(written *scenario.Scenario, ref engine.Ref) (all []renderedObject, err error) {
	staged, err := written.ForKarmada(c.Context)
	if diag.IsInputError(err) {
		staged = written.WithFleet() // an example with no policy has controllers too
	} else if err != nil {
		return nil, err
	}
	if c.Subject = (engine.Ref{}); len(staged.Where(engine.Ref.IsTemplate)) > 0 {
		workload, err := staged.MainWorkload()
		if err != nil && c.Args.Own(args.Replicas) {
			return nil, err
		} else if err == nil {
			c.Subject = workload.Ref
		}
	}
	branches, err := c.branches(staged, engine.Propagate{Read: []engine.Ref{ref}})
	c.Subject = ref
	for _, branch := range branches {
		switch found := branch.States[len(branch.States)-1].Objects; len(found) {
		case 0:
			all = append(all, renderedObject{absence: "there is no " + ref.String() + namingHints[ref.Kind]})
		case 1:
			all = append(all, renderedObject{tree: jsontree.DecodeMap(found[0].JSON), unknown: found[0].Unknown})
		default:
			return nil, diag.Invalidf("more than one object is %s", ref).WithHelp(fmt.Sprintf("write it as %s/%s/%s", ref.Kind, found[0].Namespace, ref.Name))
		}
	}
	return all, err
}

func (c *claim) renderOnCluster() (*scenario.Object, []renderedObject, error) {
	staged, workload, err := c.forKarmada()
	if err != nil {
		return nil, nil, err
	}
	cluster := c.Args.Cluster
	var fleet []string
	for _, object := range staged.Where(engine.Ref.IsCluster) {
		fleet = append(fleet, object.Name)
	}
	if !slices.Contains(fleet, cluster) {
		return nil, nil, diag.Invalidf("the example has no cluster %q", cluster).WithHelp(spelling.Hint(cluster, fleet))
	}
	branches, err := c.branches(staged, engine.Propagate{Deliver: true})
	var all []renderedObject
	for _, branch := range branches {
		all = append(all, received(branch, staged, workload.Ref, cluster))
	}
	return workload, all, err
}

// received returns what a cluster was last sent. While dispatching is suspended it keeps what it had.
func received(branch engine.Branch, staged *scenario.Scenario, object engine.Ref, cluster string) renderedObject {
	absent := renderedObject{absence: cluster + " does not receive " + object.String()}
	for _, state := range slices.Backward(branch.States) {
		binding, _ := check.BindingOf(state, staged, object)
		at := slices.IndexFunc(binding.Deliveries, func(delivery engine.Delivery) bool { return delivery.Cluster == cluster })
		if kept, found := state.PreservedOn(cluster, object); at < 0 && found {
			return renderedObject{tree: jsontree.DecodeMap(kept.JSON), unknown: []string{"status"}}
		}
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
