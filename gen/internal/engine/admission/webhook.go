package admission

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/karmada-io/karmada/pkg/util/gclient"
	"github.com/karmada-io/karmada/pkg/webhook/clusteroverridepolicy"
	"github.com/karmada-io/karmada/pkg/webhook/clusterpropagationpolicy"
	"github.com/karmada-io/karmada/pkg/webhook/clusterresourcebinding"
	"github.com/karmada-io/karmada/pkg/webhook/clustertaintpolicy"
	"github.com/karmada-io/karmada/pkg/webhook/configuration"
	"github.com/karmada-io/karmada/pkg/webhook/cronfederatedhpa"
	"github.com/karmada-io/karmada/pkg/webhook/federatedhpa"
	"github.com/karmada-io/karmada/pkg/webhook/federatedresourcequota"
	"github.com/karmada-io/karmada/pkg/webhook/multiclusteringress"
	"github.com/karmada-io/karmada/pkg/webhook/multiclusterservice"
	"github.com/karmada-io/karmada/pkg/webhook/overridepolicy"
	"github.com/karmada-io/karmada/pkg/webhook/propagationpolicy"
	"github.com/karmada-io/karmada/pkg/webhook/resourcebinding"
	"github.com/karmada-io/karmada/pkg/webhook/resourcedeletionprotection"
	"github.com/karmada-io/karmada/pkg/webhook/resourceinterpretercustomization"
	"github.com/karmada-io/karmada/pkg/webhook/work"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// webhooks are the handlers that see one request. Either may be nil.
type webhooks struct{ mutating, validating webhook.Handler }

var webhookDecoder = sync.OnceValue(func() webhook.Decoder { return webhook.NewDecoder(gclient.NewSchema()) })

// webhooks wires the handlers as Karmada's webhook configuration does. A test compares the two.
func (r *request) webhooks() webhooks {
	if !isKarmadaGroup(r.gvk.Group) {
		return webhooks{}
	}
	decoder := webhookDecoder()
	onCreate := func(handler webhook.Handler) webhook.Handler {
		if r.old != nil {
			return nil
		}
		return handler
	}
	switch r.kind.Plural + "." + strings.TrimSuffix(r.gvk.Group, ".karmada.io") {
	case "cronfederatedhpas.autoscaling":
		return webhooks{validating: &cronfederatedhpa.ValidatingAdmission{Decoder: decoder}}
	case "federatedhpas.autoscaling":
		return webhooks{&federatedhpa.MutatingAdmission{Decoder: decoder}, &federatedhpa.ValidatingAdmission{Decoder: decoder}}
	case "resourceinterpretercustomizations.config":
		return webhooks{validating: &resourceinterpretercustomization.ValidatingAdmission{Client: r.server.client(), Decoder: decoder}}
	case "resourceinterpreterwebhookconfigurations.config":
		return webhooks{validating: &configuration.ValidatingAdmission{Decoder: decoder}}
	case "multiclusteringresses.networking":
		return webhooks{validating: &multiclusteringress.ValidatingAdmission{Decoder: decoder}}
	case "multiclusterservices.networking":
		return webhooks{&multiclusterservice.MutatingAdmission{Decoder: decoder}, &multiclusterservice.ValidatingAdmission{Decoder: decoder}}
	case "clusteroverridepolicies.policy":
		return webhooks{validating: &clusteroverridepolicy.ValidatingAdmission{Decoder: decoder}}
	case "clusterpropagationpolicies.policy":
		return webhooks{clusterpropagationpolicy.NewMutatingHandler(decoder), &clusterpropagationpolicy.ValidatingAdmission{Decoder: decoder}}
	case "clustertaintpolicies.policy":
		return webhooks{validating: &clustertaintpolicy.ValidatingAdmission{Decoder: decoder, AllowNoExecuteTaintPolicy: r.server.settings.AllowNoExecuteTaintPolicy}}
	case "federatedresourcequotas.policy":
		return webhooks{validating: &federatedresourcequota.ValidatingAdmission{Decoder: decoder}}
	case "overridepolicies.policy":
		return webhooks{&overridepolicy.MutatingAdmission{Decoder: decoder}, &overridepolicy.ValidatingAdmission{Decoder: decoder}}
	case "propagationpolicies.policy":
		return webhooks{propagationpolicy.NewMutatingHandler(decoder), &propagationpolicy.ValidatingAdmission{Decoder: decoder}}
	case "clusterresourcebindings.work":
		return webhooks{mutating: onCreate(&clusterresourcebinding.MutatingAdmission{Decoder: decoder})}
	case "resourcebindings.work":
		return webhooks{onCreate(&resourcebinding.MutatingAdmission{Decoder: decoder}), &resourcebinding.ValidatingAdmission{Client: r.server.client(), Decoder: decoder}}
	case "works.work":
		return webhooks{mutating: &work.MutatingAdmission{Decoder: decoder}}
	}
	return webhooks{}
}

// mutate applies a webhook's patch to the tree, and reports whether the webhook allows the object.
func (r *request) mutate(handler webhook.Handler) bool {
	if handler == nil {
		return true
	}
	sent := jsontree.Encode(r.tree)
	response := r.call(handler, sent)
	if !response.Allowed || len(response.Patches) == 0 {
		return response.Allowed
	}
	patch := must(jsonpatch.DecodePatch(must(json.Marshal(response.Patches))))
	before := jsontree.At[jsontree.Map](r.tree, "metadata", "labels")
	r.tree = must(decode(must(patch.Apply(sent))))
	r.fixPermanentIDs(before)
	return true
}

func (r *request) validate(handler webhook.Handler) {
	if handler != nil && r.old != nil {
		r.call(handler, jsontree.Encode(withResourceVersion(r.tree)))
	} else if handler != nil {
		r.call(handler, jsontree.Encode(r.tree))
	}
}

func withResourceVersion(tree jsontree.Map) jsontree.Map {
	tree = jsontree.Clone(tree)
	jsontree.Set(tree, "1", "metadata", "resourceVersion")
	return tree
}

func (r *request) call(handler webhook.Handler, object json.RawMessage) webhook.Response {
	review := admissionv1.AdmissionRequest{
		Operation: admissionv1.Create, Kind: metav1.GroupVersionKind(r.gvk), Namespace: r.namespace(), Name: r.name(),
		Object: runtime.RawExtension{Raw: object},
	}
	if r.old != nil {
		review.Operation, review.OldObject.Raw = admissionv1.Update, jsontree.Encode(withResourceVersion(r.old))
	}
	response := handler.Handle(context.Background(), webhook.Request{AdmissionRequest: review})
	if response.Allowed {
		return response
	}
	r.failByWebhook(webhookName(r.gvk), response.Result)
	if typed, err := gclient.NewSchema().New(r.gvk); err == nil && response.Result.Code == http.StatusBadRequest {
		// The schema lets through what the webhook's Go type cannot hold, such as a number past int32.
		r.coerceTypes(goShapeOf(reflect.TypeOf(typed)))
	}
	r.reportDenial(response.Result.Message)
	return response
}

func (r *request) protectFromDeletion() {
	handler := resourcedeletionprotection.ValidatingAdmission{Decoder: webhookDecoder()}
	review := admissionv1.AdmissionRequest{Operation: admissionv1.Delete, OldObject: runtime.RawExtension{Raw: r.object.JSON}}
	if response := handler.Handle(context.Background(), webhook.Request{AdmissionRequest: review}); !response.Allowed {
		r.failByWebhook("resourcedeletionprotection.karmada.io", response.Result)
		r.reportDenial(response.Result.Message)
	}
}
