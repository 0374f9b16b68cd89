package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// commandPlane is the control plane as one command finds it: an apiserver.Storage.
type commandPlane struct {
	run *trialRun
	// ctx is the command's, since a storage is passed none.
	ctx context.Context
	// outage is an error that must not become a reply: the plane's own, or one after which no later reply is known.
	outage error
}

func (r *trialRun) command(ctx context.Context, command engine.Command) error {
	target := &commandPlane{run: r, ctx: ctx}
	if command.Member != "" && !command.Reads() {
		defer r.flags.Hold()() // The member admits in this process.
	}
	// It has no divisions: no API says whether another capacity would change a result.
	reached := kubectl.Plane{ControlPlane: target, Members: map[string]kubectl.Cluster{}, Events: r.events()}
	for name, joined := range r.members.Members() {
		if err := joined.Problem(); err != nil {
			return problemf(engine.Unsupported, nil, "on %s, %v", name, err)
		}
		reached.Members[name] = joined
	}
	r.reply = new(r.session.Run(reached, command))
	if timers := r.timers(); command.Reads() && len(timers) > 0 {
		r.reply.Later = []engine.Reply{{
			AfterSeconds: int64((r.due(timers[0]) - r.now).Seconds()), Unsupported: "a live control plane cannot look ahead to when a timer runs out",
		}}
	}
	return target.outage
}

func (r *trialRun) events() (events []engine.Event) {
	for _, event := range r.plane.Relay.Events() {
		if about := event.InvolvedObject; r.seen[string(about.UID)] {
			events = append(events, engine.Event{
				Object: engine.Ref{APIVersion: about.APIVersion, Kind: about.Kind, Namespace: about.Namespace, Name: about.Name},
				Type:   event.Type, Reason: event.Reason, From: event.Source.Component, Message: event.Message,
			})
		}
	}
	return events
}

var errDryRun = errors.New("docproof sends no dry run to a live control plane")

// refused turns a rejection into the server's error.
func (c *commandPlane) refused(err error, options apiserver.Options) error {
	rejection, isRejection := errors.AsType[*engine.Rejection](err)
	switch {
	case !isRejection:
		return c.checked(err)
	case options.Lenient && slices.ContainsFunc(rejection.Faults, func(fault engine.Fault) bool { return fault.Kind == engine.UnknownField }):
		return errors.New("docproof sends no unknown field to a live control plane")
	}
	return admission.StatusOf(rejection)
}

// checked keeps an error that says nothing of the example.
func (c *commandPlane) checked(err error) error {
	if _, known := errors.AsType[*problemError](err); err != nil && !known {
		c.outage = err
	}
	return err
}

func (c *commandPlane) Get(kind schema.GroupVersionKind, namespace, name string) (*unstructured.Unstructured, error) {
	objects, err := c.List(kind, namespace)
	if i := slices.IndexFunc(objects, func(object *unstructured.Unstructured) bool { return object.GetName() == name }); i >= 0 {
		return objects[i], nil
	} else if err != nil {
		return nil, err
	}
	return nil, apierrors.NewNotFound(c.run.kinds[kind].GroupResource(), name)
}

// List leaves out the plane's own objects, which hold its credentials.
func (c *commandPlane) List(kind schema.GroupVersionKind, namespace string) (objects []*unstructured.Unstructured, err error) {
	served, known := c.run.kinds[kind]
	if !known || isDryRunOnly(engine.Ref{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}) {
		return nil, fmt.Errorf("a live control plane does not store a %s", kind.Kind)
	}
	served.Namespaced = served.Namespaced && namespace != ""
	list, err := c.run.plane.MustCall(c.ctx, http.MethodGet, served.Path(url.PathEscape(namespace)), nil)
	for _, item := range jsontree.Maps(list, "items") {
		item["apiVersion"], item["kind"] = kind.ToAPIVersionAndKind()
		present := c.run.objects.find(refOf(item))
		if c.run.seen[jsontree.At[string](item, "metadata", "uid")] || present != nil && (present.IsCRD() || isNamespace(present.Ref)) {
			objects = append(objects, toUnstructured(present.asWritten(item)))
		}
	}
	return objects, c.checked(err)
}

func toUnstructured(tree jsontree.Map) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	_ = object.UnmarshalJSON(jsontree.Encode(tree)) // It came from a server, with its kind.
	object.SetManagedFields(nil)
	return object
}

func (c *commandPlane) Create(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	written := engine.Object{Ref: refOf(object.Object), JSON: jsontree.Encode(object.Object)}
	switch {
	case options.DryRun:
		return nil, errDryRun
	case written.IsCRD():
		c.outage = problemf(engine.Unanswerable, &written.Ref, "a command cannot create a %s on a live control plane", written.Kind)
		return nil, c.outage
	case !c.run.canStore(written.Ref):
		return nil, fmt.Errorf("a command cannot create a %s on a live control plane", written.Kind)
	case c.run.exists(c.run.objects.find(written.Ref)):
		return nil, apierrors.NewAlreadyExists(c.run.kinds[typeOf(written.Ref)].GroupResource(), written.Name)
	}
	made, err := c.run.add(c.ctx, written)
	if err != nil {
		return nil, c.refused(err, options)
	} else if made.readOnly {
		return nil, fmt.Errorf("the live control plane has a %s of its own", made.Ref)
	}
	return toUnstructured(c.run.current(made)), nil
}

func (c *commandPlane) Update(object *unstructured.Unstructured, options apiserver.Options) (*unstructured.Unstructured, error) {
	if options.DryRun {
		return nil, errDryRun
	}
	present, err := c.run.target(refOf(object.Object))
	if err != nil {
		return nil, err
	}
	updated, err := c.run.replace(c.ctx, present, jsontree.DecodeMap(jsontree.Encode(object.Object)))
	if err != nil {
		return nil, c.refused(err, options)
	}
	return toUnstructured(present.asWritten(updated)), nil
}

func (c *commandPlane) Delete(kind schema.GroupVersionKind, namespace, name string, options apiserver.Options) error {
	object, err := c.Get(kind, namespace, name)
	switch {
	case err != nil:
		return err
	case options.DryRun:
		return errDryRun
	case options.Propagation != "" && options.Propagation != metav1.DeletePropagationBackground:
		return errors.New("a live control plane deletes dependents only in the background")
	}
	return c.refused(c.run.delete(c.ctx, refOf(object.Object)), options)
}
