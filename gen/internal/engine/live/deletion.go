package live

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada"
	"github.com/docproof/docproof/gen/internal/engine/live/relay"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (r *trialRun) delete(ctx context.Context, object engine.Ref) error {
	present, err := r.target(object)
	if err != nil {
		return err
	}
	reply, err := r.plane.Call(ctx, http.MethodDelete, present.path, jsontree.Map{"propagationPolicy": "Background"})
	if err == nil && !reply.OK() {
		return &engine.Rejection{Object: present.Ref, Faults: r.locate(present.applied, verdictOf(reply))}
	}
	return err
}

// collectGarbage stands in for kube-controller-manager's garbage collector and namespace controller, which
// wait for seconds. It deletes objects whose owners are gone, empties terminating namespaces and then removes them.
func (r *trialRun) collectGarbage(ctx context.Context) (acted bool, err error) {
	records := r.plane.Relay.Records()
	alive, terminating, occupied := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, record := range records {
		alive[record.Meta.UID], occupied[record.Meta.Namespace], r.seen[record.Meta.UID] = true, true, true
		if record.Resource == "namespaces" && record.Meta.DeletionTimestamp != "" {
			terminating[record.Meta.Name] = true
		}
	}
	for _, record := range records {
		meta := record.Meta
		orphaned := len(meta.Owners) > 0 && !slices.ContainsFunc(meta.Owners, func(owner relay.Owner) bool { return alive[owner.UID] || !r.seen[owner.UID] })
		switch {
		case meta.DeletionTimestamp == "" && (orphaned || terminating[meta.Namespace]):
			reply, callErr := r.plane.Call(ctx, http.MethodDelete, record.Path, jsontree.Map{"propagationPolicy": "Background"})
			acted, err = acted || reply.OK(), callErr
		case meta.DeletionTimestamp == "", record.Resource == "namespaces" && occupied[meta.Name]:
		case !slices.ContainsFunc(meta.Finalizers, r.isHeldBy):
			// Any finalizer that is left belongs to a controller that does not run here.
			acted, err = true, r.plane.Remove(ctx, record)
		}
		if err != nil {
			return false, err
		}
	}
	return acted, nil
}

// isHeldBy reports whether a finalizer is Karmada's, or the reader's own in a tutorial.
func (r *trialRun) isHeldBy(finalizer string) bool {
	return strings.Contains(finalizer, "karmada.io/") || r.hasCommands() && !karmada.HasController(finalizer)
}
