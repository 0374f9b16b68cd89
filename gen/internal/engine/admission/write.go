package admission

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	webhookerrors "k8s.io/apiserver/pkg/admission/plugin/webhook/errors"
	"k8s.io/client-go/kubernetes"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file is admission as a client sees it: the one error with which a server would answer.

// Write is a request to store an object exactly as a client has sent it.
type Write struct {
	// Old is the stored object, or empty in a creation.
	Old, Object engine.Object
	// Lenient drops unknown fields, as a server does unless the client asks for strict validation.
	Lenient bool
	// Namesakes counts the earlier objects of this name, so that this one gets another UID.
	Namesakes int
}

// Answer is an admission with the server's reply.
type Answer struct {
	engine.Admission
	// Err is the server's error if the object is refused, and the reason if it is unsupported. Only the first is an API status.
	Err error
}

// Write admits an object on its way into a store.
func (s *Server) Write(write Write) Answer {
	answer := remember(s, write, s.stored, func() Answer {
		r := &request{object: write.Object, write: &write}
		if write.Old.JSON != nil {
			r.old, _ = decode(write.Old.JSON) // a server stored it
		}
		return r.answer(s.admit(r))
	})
	// Clients add to the errors that they get.
	status, isStatus := errors.AsType[*apierrors.StatusError](answer.Err)
	if isStatus && answer.Err.Error() == status.Error() {
		answer.Err = &apierrors.StatusError{ErrStatus: *status.ErrStatus.DeepCopy()}
	}
	return answer
}

// JudgesNames reports whether two objects that differ only in a generated name may be answered differently.
func (s *Server) JudgesNames() bool {
	return slices.ContainsFunc(s.stored, func(object engine.Object) bool { return object.Group() == registrationv1.GroupName })
}

// Lacking returns a server that does not take some objects to exist. Its plugins ask the client for those.
func (s *Server) Lacking(absent []engine.Ref, client kubernetes.Interface) *Server {
	lacking := *s
	lacking.absent, lacking.lookUp = absent, client
	return &lacking
}

// WithCRDs returns a server that also knows further CRDs.
func (s *Server) WithCRDs(crds []engine.Object) *Server {
	with := *s
	with.crds = slices.Concat(s.crds, crds)
	with.setup = digestOf(s.setup, crds...)
	return &with
}

func (r *request) answer(admitted engine.Admission) Answer {
	answer := Answer{Admission: admitted}
	switch {
	case admitted.Unsupported != "":
		answer.Err = errors.New(admitted.Unsupported)
	case admitted.Rejected():
		answer.Err = cmp.Or(r.err, StatusOf(&engine.Rejection{Object: r.object.Ref, Faults: admitted.Faults}))
	}
	return answer
}

// StatusOf words a rejection as an error of validation, where the server's own error is not at hand.
func StatusOf(rejection *engine.Rejection) error {
	details := &metav1.StatusDetails{Group: rejection.Object.Group(), Kind: rejection.Object.Kind, Name: rejection.Object.Name}
	for _, fault := range rejection.Faults {
		if fault.Kind == engine.TooLarge {
			return errors.New(fault.Message)
		}
		if fault.Kind.Rejects() {
			// Admission joins the further faults of a field to its first.
			first, _, _ := strings.Cut(fault.Message, "; ")
			details.Causes = append(details.Causes, metav1.StatusCause{Field: fault.Path, Message: strings.TrimPrefix(first, fault.Path+": ")})
		}
	}
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusUnprocessableEntity, Reason: metav1.StatusReasonInvalid, Details: details,
		Message: fmt.Sprintf("%s %q is invalid: %v", details.Kind, details.Name, rejection),
	}}
}

// fail keeps the error at which a server would have stopped. It comes before the error is reported as a fault.
func (r *request) fail(err error) {
	if err != nil && r.err == nil && !r.rejected() {
		r.err = err
	}
}

// failToDecode follows transformDecodeError.
func (r *request) failToDecode(err error) {
	r.fail(apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %[1]s: %[3]v", r.gvk.Kind, r.gvk.Version, err)))
}

func (r *request) failByWebhook(name string, status *metav1.Status) {
	r.fail(webhookerrors.ToStatusErr(name, status.DeepCopy()))
}

// webhookName is that of a kind's webhooks in Karmada's configuration.
func webhookName(kind schema.GroupVersionKind) string {
	if kind.Kind == "ResourceInterpreterWebhookConfiguration" {
		return "config.karmada.io"
	}
	return strings.ToLower(kind.Kind) + ".karmada.io"
}

func (r *request) reportUnknownFields(paths []string) {
	if len(paths) == 0 || r.write != nil && r.write.Lenient {
		return
	}
	var errs []error
	for _, path := range paths {
		errs = append(errs, fmt.Errorf("unknown field %q", path))
	}
	r.failToDecode(runtime.NewStrictDecodingError(errs))
	for _, path := range paths {
		r.reportUnknownField(path)
	}
}
