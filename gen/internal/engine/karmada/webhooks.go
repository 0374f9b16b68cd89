package karmada

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	autoscalingv1alpha1 "github.com/karmada-io/karmada/pkg/apis/autoscaling/v1alpha1"
	clusterv1alpha1 "github.com/karmada-io/karmada/pkg/apis/cluster/v1alpha1"
	policyv1alpha1 "github.com/karmada-io/karmada/pkg/apis/policy/v1alpha1"
	workv1alpha1 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/features"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/native/prune"
	"github.com/karmada-io/karmada/pkg/util"
	"github.com/karmada-io/karmada/pkg/webhook/resourcebinding"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	webhookerrors "k8s.io/apiserver/pkg/admission/plugin/webhook/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
)

var quotaKind = store.KeyOf(&policyv1alpha1.FederatedResourceQuota{}).GroupKind

// Admit does to a controller's write what the API server and Karmada's webhooks would. All of admission would cost
// more than the controllers do, so it runs only for content that no admitted object has supplied.
func (sim *simulation) Admit(old, current client.Object) error {
	switch object := current.(type) {
	case *workv1alpha2.ResourceBinding:
		sim.assignID(object, workv1alpha2.ResourceBindingPermanentIDLabel)
		if err := sim.admitBinding(old, current); err != nil {
			return err
		}
		if len(object.Spec.Components) > 0 || sim.underQuota() {
			return sim.validateBinding(old, object)
		}
	case *workv1alpha2.ClusterResourceBinding:
		sim.assignID(object, workv1alpha2.ClusterResourceBindingPermanentIDLabel)
		return sim.admitBinding(old, current)
	case *workv1alpha1.Work:
		before, _ := old.(*workv1alpha1.Work)
		return sim.admitWork(before, object)
	case *clusterv1alpha1.Cluster:
		before := old.(*clusterv1alpha1.Cluster)
		if setTaintTimes(before, object, sim.now); !equality.Semantic.DeepEqual(before.Spec, object.Spec) {
			return sim.validateFully(old, current)
		}
	case *autoscalingv1alpha1.FederatedHPA:
		return sim.validateFully(old, current)
	}
	return nil
}

func (sim *simulation) admitBinding(old, current client.Object) error {
	before, existed := asBinding(old)
	b, _ := asBinding(current)
	if !existed {
		sim.resume(b)
	}
	setEvictionTimes(before, b, sim.now)
	if err := validateMetadata(old, current); err != nil {
		return err
	}
	// Components come from an interpreter's script.
	if len(b.spec.Components) > 0 && (!existed || !equality.Semantic.DeepEqual(before.spec.Components, b.spec.Components)) {
		return sim.validateFully(nil, current)
	}
	return nil
}

// admitWork follows the Work's mutating webhook.
func (sim *simulation) admitWork(old, work *workv1alpha1.Work) error {
	if old == nil && !acceptsWorks(sim.store, work.Namespace) {
		return apierrors.NewForbidden(workv1alpha1.Resource(workv1alpha1.ResourcePluralWork), work.Name,
			fmt.Errorf("unable to create new content in namespace %s because it is being terminated", work.Namespace))
	}
	sim.assignID(work, workv1alpha2.WorkPermanentIDLabel)
	if !sim.withMembers {
		// There is no member to clean up, so a deleted Work goes at once.
		work.Finalizers = nil
	}
	if old != nil && equality.Semantic.DeepEqual(old.Spec.Workload, work.Spec.Workload) {
		return nil
	}
	manifest, err := manifestOf(work)
	if err != nil {
		return err
	}
	if err := prune.RemoveIrrelevantFields(manifest, prune.RemoveJobTTLSeconds); err != nil {
		return err
	}
	util.SetLabelsAndAnnotationsForWorkload(manifest, work)
	raw, err := manifest.MarshalJSON()
	work.Spec.Workload.Manifests = []workv1alpha1.Manifest{{RawExtension: runtime.RawExtension{Raw: raw}}}
	return cmp.Or(err, validateMetadata(nil, work))
}

// validateMetadata checks the name, labels and annotations of a custom resource, which come from its template's.
func validateMetadata(old, object client.Object) error {
	if old != nil && maps.Equal(old.GetLabels(), object.GetLabels()) && maps.Equal(old.GetAnnotations(), object.GetAnnotations()) {
		return nil
	}
	checked := metav1.ObjectMeta{Name: object.GetName(), Labels: object.GetLabels(), Annotations: object.GetAnnotations()}
	if faults := apivalidation.ValidateObjectMeta(&checked, false, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")); len(faults) > 0 {
		return apierrors.NewInvalid(store.KeyOf(object).GroupKind, object.GetName(), faults)
	}
	return nil
}

// validateFully puts a write through all of admission, and keeps only the verdict.
func (sim *simulation) validateFully(old, object client.Object) error {
	sim.spend(costPerAdmission)
	written := sim.manifest(object)
	var admitted engine.Admission
	if old == nil {
		admitted = sim.Server.Create(written)
	} else {
		admitted = sim.Server.Update(sim.manifest(old), written)
	}
	if admitted.Rejected() {
		return fmt.Errorf("%s %q is invalid: %w", store.KeyOf(object).GroupKind, written.Name, errorOf(rejectionOf(written.Ref, admitted)))
	}
	return nil
}

// assignID stands in for the server and the mutating webhooks, whose ids are random.
func (sim *simulation) assignID(object client.Object, label string) {
	if object.GetLabels()[label] != "" {
		return
	}
	id := uuid.NewSHA1(uuid.Nil, []byte(client.ObjectKeyFromObject(object).String())).String()
	util.MergeLabel(object, label, id)
	object.SetUID(types.UID(id))
	object.SetCreationTimestamp(metav1.NewTime(sim.now))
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
