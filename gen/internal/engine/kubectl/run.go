// Package kubectl does to a control plane what kubectl and karmadactl would do, and words their replies.
// Package cmdline reads their command lines.
package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/docproof/docproof/gen/internal/engine"
)

//go:generate go run ./derive

// run is one command on its way to a reply.
type run struct {
	engine.Command
	plane Plane
	// api is the server that the command talks to.
	api   API
	reply engine.Reply

	// custom and uncertain are filled when they are first needed.
	custom    []*resource
	uncertain []engine.Ref
}

// Run carries out a command. It does not wait for any controller.
func Run(plane Plane, command engine.Command) engine.Reply {
	r := &run{Command: command, plane: plane, api: plane.ControlPlane()}
	if err := r.record(r.dispatch()); err != nil {
		return engine.Reply{Unsupported: err.Error(), Kinds: r.reply.Kinds}
	}
	return r.reply
}

func (r *run) dispatch() error {
	if r.Member != "" {
		if r.api = r.plane.Member(r.Member); r.api == nil {
			return fmt.Errorf("%s is no member cluster at this point", r.Member)
		}
	}
	switch r.Verb {
	case engine.VerbGet:
		return r.get()
	case engine.VerbDescribe:
		return r.describe()
	case engine.VerbApply:
		return r.eachManifest(r.apply)
	case engine.VerbCreate:
		return r.eachManifest(r.create)
	case engine.VerbDelete:
		return r.eachTarget(r.delete)
	case engine.VerbPatch:
		return r.eachTarget(r.patch)
	case engine.VerbScale:
		return r.eachTarget(r.scale)
	case engine.VerbLabel:
		return r.eachTarget(r.label)
	case engine.VerbAnnotate:
		return r.eachTarget(r.annotate)
	case engine.VerbTaint:
		return r.eachTarget(r.taint)
	case engine.VerbCordon, engine.VerbUncordon:
		return r.eachTarget(r.cordon)
	}
	return fmt.Errorf("%s %s is not supported", r.Tool, r.Verb)
}

// failure is an error that the real tool prints. Most other errors mean that docproof cannot tell what it would do.
type failure string

func (f failure) Error() string { return string(f) }

func failf(format string, args ...any) error { return failure(fmt.Sprintf(format, args...)) }

// record adds to the reply an error that the tool would print, and returns any other.
func (r *run) record(err error) error {
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		for _, fault := range refusal.Faults {
			if fault.Kind.Refuses() {
				// Admission joins the further faults of a field to its first.
				first, _, _ := strings.Cut(fault.Message, "; ")
				r.reply.Errors, r.reply.Rejected = append(r.reply.Errors, first), true
			}
		}
		return nil
	}
	if _, ok := errors.AsType[failure](err); ok || apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		r.reply.Errors = append(r.reply.Errors, err.Error())
		return nil
	}
	return err
}

func (r *run) namespace() string { return cmp.Or(r.Namespace, engine.DefaultNamespace) }

func (r *run) say(text string, also ...string) {
	r.reply.Lines = append(r.reply.Lines, engine.Line{Text: text, Also: also})
}

// done reports an operation on an object, as in "deployment.apps/web created".
func (r *run) done(t target, operation string, also ...string) {
	name := t.resource.qualifiedKind() + "/" + maskedName(t.object)
	if r.Output.Format == "name" {
		r.say(name)
		return
	}
	for i := range also {
		also[i] = name + " " + also[i]
	}
	r.say(name+" "+operation, also...)
}

func (r *run) noteKind(kind string) {
	if !slices.Contains(r.reply.Kinds, kind) {
		r.reply.Kinds = append(r.reply.Kinds, kind)
	}
}
