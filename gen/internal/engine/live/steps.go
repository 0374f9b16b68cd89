package live

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
	"github.com/docproof/docproof/gen/internal/engine/member"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// stepHandler makes the writes of one kind of step. An *engine.Rejection goes into the state.
type stepHandler func(*trialRun, context.Context, engine.Step) error

var stepHandlers = map[engine.StepKind]stepHandler{
	engine.StepScale:  func(r *trialRun, ctx context.Context, s engine.Step) error { return r.scale(ctx, *s.Scale) },
	engine.StepApply:  func(r *trialRun, ctx context.Context, s engine.Step) error { return each(ctx, r, s.Apply, r.apply) },
	engine.StepDelete: func(r *trialRun, ctx context.Context, s engine.Step) error { return r.delete(ctx, *s.Delete) },
	engine.StepTaint:  func(r *trialRun, ctx context.Context, s engine.Step) error { return each(ctx, r, s.Taint, r.taint) },
	engine.StepWait: func(r *trialRun, ctx context.Context, s engine.Step) error {
		return r.wait(ctx, seconds(*s.WaitSeconds))
	},
	engine.StepCommand:   func(r *trialRun, ctx context.Context, s engine.Step) error { return r.command(ctx, *s.Command) },
	engine.StepPatch:     func(r *trialRun, ctx context.Context, s engine.Step) error { return r.patch(ctx, *s.Patch) },
	engine.StepUnhealthy: func(r *trialRun, _ context.Context, s engine.Step) error { return r.setHealthy(s.Unhealthy, false) },
	engine.StepHealthy:   func(r *trialRun, _ context.Context, s engine.Step) error { return r.setHealthy(s.Healthy, true) },
	engine.StepDown:      func(r *trialRun, ctx context.Context, s engine.Step) error { return r.setDown(ctx, s.Down, true) },
	engine.StepUp:        func(r *trialRun, ctx context.Context, s engine.Step) error { return r.setDown(ctx, s.Up, false) },
}

// applyStep makes a step's changes, and returns once the controllers have dealt with them.
func (r *trialRun) applyStep(ctx context.Context, step engine.Step) error {
	handler := stepHandlers[step.Kind()]
	if handler == nil {
		return errors.New("the live engine does not handle this kind of step")
	}
	change := func() error { return r.keepRejection(handler(r, ctx, step)) }
	r.rejections, r.reply = nil, nil
	if step.Reads() {
		return change()
	}
	if err := r.reportUsage(ctx, r.usage()); err != nil {
		return err
	}
	if step.WaitSeconds != nil {
		return change()
	}
	r.plane.Relay.ForgetRejections()
	if err := r.plane.BatchSchedulerFirst(ctx, change); err != nil {
		return err
	}
	return r.converge(ctx)
}

func (r *trialRun) keepRejection(err error) error {
	if rejection, ok := errors.AsType[*engine.Rejection](err); ok {
		r.rejections, err = append(r.rejections, *rejection), nil
	}
	return err
}

// each makes every change, whichever of them are rejected.
func each[T engine.Object | engine.TaintChange](ctx context.Context, r *trialRun, changes []T, change func(context.Context, T) error) error {
	for _, item := range changes {
		if err := r.keepRejection(change(ctx, item)); err != nil {
			return err
		}
	}
	return nil
}

// target returns the object that a step changes. It may be one that Karmada made.
func (r *trialRun) target(object engine.Ref) (*storedObject, error) {
	present := r.objects.find(object)
	if kind, served := r.kinds[typeOf(object)]; present == nil && served {
		present = &storedObject{Ref: object, path: kind.Path(namespaceOf(object)) + "/" + object.Name}
		record, _ := r.plane.Relay.Record(present.path)
		present.Namespace, present.readOnly = record.Meta.Namespace, record.JSON != nil && !record.Created
		present.applied = engine.Object{Ref: object, JSON: record.JSON}
	}
	if !r.exists(present) {
		return nil, problemf(engine.BadRequest, nil, "the live control plane does not hold %s at that step", object)
	}
	_, err := r.changeable(present)
	return present, err
}

func (r *trialRun) scale(ctx context.Context, count int32) error {
	workload, err := r.target(r.spec.Workload)
	if err != nil {
		return err
	}
	scaled, err := withReplicas(engine.Object{Ref: workload.Ref, JSON: jsontree.Encode(r.current(workload))}, count)
	if err == nil {
		_, err = r.replace(ctx, workload, jsontree.DecodeMap(scaled.JSON))
	}
	return err
}

// withReplicas returns a workload with another count.
func withReplicas(workload engine.Object, count int32) (engine.Object, error) {
	manifest, field := jsontree.DecodeMap(workload.JSON), "replicas"
	_, isWritten := jsontree.Int(manifest, "spec", field)
	switch {
	case workload.Group() == "batch" && workload.Kind == "Job":
		field = "parallelism"
	case isWritten, workload.Kind == "ReplicationController", workload.Group() == "apps" && workload.Kind != "DaemonSet":
	case workload.Kind == "Pod" && count == 1:
		return workload, nil
	default:
		return workload, problemf(engine.Unanswerable, &workload.Ref, "%s has no spec.replicas, and no API sets its count", workload.Ref)
	}
	jsontree.Set(manifest, count, "spec", field)
	workload.JSON = jsontree.Encode(manifest)
	return workload, nil
}

func (r *trialRun) apply(ctx context.Context, object engine.Object) error {
	if !r.canStore(object.Ref) || object.IsCRD() {
		judged, err := r.admit(ctx, object)
		if err == nil && judged.Rejected() {
			return &engine.Rejection{Object: object.Ref, Faults: judged.Faults}
		} else if err == nil && (object.IsCRD() || !judged.Unchecked.IsZero()) {
			return problemf(engine.Unanswerable, &object.Ref, "a step cannot apply a %s on a live control plane", object.Kind)
		}
		return err
	}
	present := r.objects.find(object.Ref)
	if !r.exists(present) {
		_, err := r.add(ctx, object)
		return err
	}
	if err := r.update(ctx, present, object); err != nil || !object.IsCluster() {
		return err
	}
	r.configureMember(present)
	return r.report(ctx, present)
}

// awaitNextSecond is for a WorkloadRebalancer, which acts only if it is newer than the last scheduling, in whole seconds.
func (r *trialRun) awaitNextSecond() {
	for _, b := range r.bindings() {
		if last := b.Status.LastScheduledTime; last != nil {
			time.Sleep(time.Until(last.Add(time.Second)))
		}
	}
}

// patch has the server work out the result in a dry run, so that a Cluster can be sanitized before it is stored.
func (r *trialRun) patch(ctx context.Context, patch engine.ObjectPatch) error {
	present, err := r.target(patch.Object)
	if err != nil {
		return err
	}
	body, err := yaml.YAMLToJSON([]byte(patch.Text))
	method, known := map[string]string{"": http.MethodPatch, "merge": http.MethodPatch, "strategic": plane.StrategicPatch, "json": plane.JSONPatch}[patch.Type]
	if err != nil || !known {
		return problemf(engine.BadRequest, &present.Ref, "the patch of %s cannot be read", present.Ref)
	}
	if patch.Type == "" && scheme.Scheme.Recognizes(typeOf(present.Ref)) {
		method = plane.StrategicPatch
	}
	written := engine.Object{Ref: present.Ref, JSON: jsontree.Encode(r.current(present))}
	if !present.IsCluster() {
		_, err := r.write(ctx, present, written, method, "", json.RawMessage(body))
		return err
	}
	if slices.ContainsFunc(connectionFields, func(field string) bool { return strings.Contains(patch.Text, field) }) {
		return problemf(engine.Unanswerable, &present.Ref, "a step cannot change how a live control plane reaches a cluster")
	}
	patched, err := r.write(ctx, present, written, method, "dryRun=All&", json.RawMessage(body))
	if err == nil {
		_, err = r.replace(ctx, present, present.asWritten(patched))
	}
	return err
}

func clusterRef(name string) engine.Ref {
	return engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: name}
}

func (r *trialRun) taint(ctx context.Context, change engine.TaintChange) error {
	cluster, err := r.target(clusterRef(change.Cluster))
	if err != nil {
		return err
	}
	edited, taints := r.current(cluster), jsontree.List{}
	for _, taint := range jsontree.Maps(edited, "spec", "taints") {
		if taint["key"] != change.Key || taint["effect"] != change.Effect && change.Effect != "" {
			taints = append(taints, taint)
		}
	}
	if !change.Remove {
		taints = append(taints, jsontree.Map{"key": change.Key, "value": change.Value, "effect": change.Effect})
	}
	jsontree.Set(edited, taints, "spec", "taints")
	if _, err := r.replace(ctx, cluster, edited); err != nil || !isOutageKey(change.Key) {
		return err
	}
	r.outageTaints[cluster.Name] = outageTaintOf(edited)
	return r.report(ctx, cluster)
}

func (r *trialRun) setHealthy(name string, healthy bool) error {
	if _, err := r.target(clusterRef(name)); err != nil {
		return err
	}
	if workload := r.spec.Workload; !member.ReportsStatus(typeOf(workload).GroupKind()) {
		return problemf(engine.Unanswerable, &workload, "no controller on a live control plane's members reports the health of a %s", workload.Kind)
	}
	r.members.Member(name).SetHealthy(r.spec.Workload, healthy)
	return nil
}

func (r *trialRun) setDown(ctx context.Context, name string, down bool) error {
	cluster, err := r.target(clusterRef(name))
	if err != nil {
		return err
	}
	r.members.Member(name).SetDown(down)
	r.reachable[name] = !down
	return r.report(ctx, cluster)
}
