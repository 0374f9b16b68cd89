package karmada

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/uuid"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/webhook/resourcebinding"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	webhookerrors "k8s.io/apiserver/pkg/admission/plugin/webhook/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var quotaKind = store.KeyOf(&policyv1alpha1.FederatedResourceQuota{}).GroupKind

// Admit does to a controller's write what Karmada's webhooks would.
func (sim *simulation) Admit(old, current client.Object) error {
	switch object := current.(type) {
	case *workv1alpha2.ResourceBinding:
		assignID(object, workv1alpha2.ResourceBindingPermanentIDLabel)
		if len(object.Spec.Components) > 0 || sim.underQuota() {
			return sim.validateBinding(old, object)
		}
	case *workv1alpha2.ClusterResourceBinding:
		assignID(object, workv1alpha2.ClusterResourceBindingPermanentIDLabel)
	case *workv1alpha1.Work:
		assignID(object, workv1alpha2.WorkPermanentIDLabel)
		// There is no member to clean up, so a deleted Work goes at once.
		object.Finalizers = nil
	case *clusterv1alpha1.Cluster:
		setTaintTimes(old.(*clusterv1alpha1.Cluster), object, sim.now)
	}
	return nil
}

// assignID stands in for the mutating webhooks, whose ids are random.
func assignID(object client.Object, label string) {
	if object.GetLabels()[label] == "" {
		util.MergeLabel(object, label, uuid.NewSHA1(uuid.Nil, []byte(client.ObjectKeyFromObject(object).String())).String())
	}
}

func (sim *simulation) underQuota() bool {
	return sim.Settings.Enabled(features.FederatedQuotaEnforcement) && len(sim.store.OfKind(quotaKind)) > 0
}

// validateBinding calls the webhook that checks components and enforces FederatedResourceQuotas.
func (sim *simulation) validateBinding(old client.Object, current *workv1alpha2.ResourceBinding) (err error) {
	request := admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{Operation: admissionv1.Create}}
	if request.Object.Raw, err = json.Marshal(current); err != nil {
		return err
	}
	if old != nil {
		request.Operation = admissionv1.Update
		if request.OldObject.Raw, err = json.Marshal(old); err != nil {
			return err
		}
	}
	refused := sim.review(sim.store, request)
	if apierrors.ReasonForError(refused) != util.QuotaExceededReason {
		return refused
	}
	return sim.chooseExcess(current, request)
}

func (sim *simulation) review(objects *store.Store, request admission.Request) error {
	sim.spend(costPerWebhook)
	handler := &resourcebinding.ValidatingAdmission{Client: objects.Client(), Decoder: jsonDecoder{}}
	if response := handler.Handle(sim.ctx, request); !response.Allowed {
		return webhookerrors.ToStatusErr("resourcebinding.karmada.io", response.Result)
	}
	return nil
}

// chooseExcess decides which of the limits that a binding exceeds is named. The webhook names the
// first in a map's order, so it is shown one limit at a time. A retry that changes nothing keeps the message.
func (sim *simulation) chooseExcess(refused *workv1alpha2.ResourceBinding, request admission.Request) error {
	var excesses []error
	for _, quota := range store.All[*policyv1alpha1.FederatedResourceQuota](sim.store) {
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Overall)) {
			single, alone := quota.DeepCopy(), store.New(noHooks{})
			single.Spec.Overall = corev1.ResourceList{name: quota.Spec.Overall[name]}
			alone.Seed(single)
			if err := sim.review(alone, request); err != nil {
				excesses = append(excesses, err)
			}
		}
	}
	b, _ := asBinding(refused)
	if i := slices.IndexFunc(excesses, func(err error) bool { return err.Error() == b.failure() }); i >= 0 {
		return excesses[i]
	}
	return excesses[sim.choices.choose(len(excesses))]
}

// jsonDecoder reads back what validateBinding wrote, which needs no scheme.
type jsonDecoder struct{}

func (d jsonDecoder) Decode(request admission.Request, into runtime.Object) error {
	return d.DecodeRaw(request.Object, into)
}

func (jsonDecoder) DecodeRaw(raw runtime.RawExtension, into runtime.Object) error {
	return json.Unmarshal(raw.Raw, into)
}
