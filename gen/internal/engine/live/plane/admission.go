package plane

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine/live/process"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const admissionGroup = "admissionregistration.k8s.io"

var (
	policyResources = []string{"validatingadmissionpolicies." + admissionGroup, "validatingadmissionpolicybindings." + admissionGroup}
	// cachedResources are those that admission plugins and Karmada's webhook read from an informer.
	cachedResources = []string{
		"namespaces", "nodes", "limitranges", "resourcequotas", "serviceaccounts", "priorityclasses.scheduling.k8s.io", "runtimeclasses.node.k8s.io",
		"storageclasses.storage.k8s.io", "ingressclasses.networking.k8s.io",
		"federatedresourcequotas.policy.karmada.io", "resourceinterpretercustomizations.config.karmada.io",
	}
)

// admissionState is the versions of the objects that admission is known to have seen.
type admissionState struct {
	cached, policies []uint64
	probes           int
}

// SyncAdmission returns once admission acts on the objects that are stored now, and on no others.
func (p *Plane) SyncAdmission(ctx context.Context) error {
	policies, cached := p.versions(policyResources...), p.versions(cachedResources...)
	if len(policies) > 0 {
		cached = p.versions() // Any object can be a parameter.
	}
	changedPolicies := !slices.Equal(policies, p.admission.policies)
	if !changedPolicies && slices.Equal(cached, p.admission.cached) {
		return nil
	}
	// A change reaches an informer with no timer on its way.
	for !process.Idle(p.process(etcd), p.process(apiServer), p.process(webhook)) {
		if err := sleep(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	if p.admission.cached, p.admission.policies = cached, policies; changedPolicies {
		return p.awaitPolicies(ctx)
	}
	return nil
}

func (p *Plane) versions(resources ...string) (versions []uint64) {
	for _, record := range p.Relay.Records(resources...) {
		if record.Resource != "namespaces" || !strings.HasPrefix(record.Meta.Name, "karmada-es-") {
			versions = append(versions, record.Meta.Version)
		}
	}
	return versions
}

// awaitPolicies waits for the server to compile its admission policies again, which it does once a second.
// It changes a policy of our own, which only warns, and looks for the new warning.
func (p *Plane) awaitPolicies(ctx context.Context) error {
	const name, base = "docproof-probe", "/apis/" + admissionGroup + "/v1/"
	p.admission.probes++
	message := fmt.Sprintf("probe %d.", p.admission.probes)
	metadata := jsontree.Map{"name": name}
	policy := jsontree.Map{"metadata": metadata, "spec": jsontree.Map{
		"matchConstraints": jsontree.Map{"resourceRules": jsontree.List{jsontree.Map{
			"apiGroups": jsontree.List{""}, "apiVersions": jsontree.List{"v1"}, "operations": jsontree.List{"CREATE"},
			"resources": jsontree.List{"configmaps"}, "resourceNames": jsontree.List{name},
		}}},
		"validations": jsontree.List{jsontree.Map{"expression": "false", "message": message}},
	}}
	method, path := http.MethodPatch, base+"validatingadmissionpolicies/"+name
	if p.admission.probes == 1 {
		method, path = http.MethodPost, base+"validatingadmissionpolicies"
		binding := jsontree.Map{"metadata": metadata, "spec": jsontree.Map{"policyName": name, "validationActions": jsontree.List{"Warn"}}}
		if err := p.mustCallUntracked(ctx, method, base+"validatingadmissionpolicybindings", binding); err != nil {
			return err
		}
	}
	if err := p.mustCallUntracked(ctx, method, path, policy); err != nil {
		return err
	}
	return poll(ctx, "admission policies", func(ctx context.Context) bool {
		reply, _ := p.callUntracked(ctx, http.MethodPost, "/api/v1/namespaces/default/configmaps?dryRun=All", jsontree.Map{"metadata": metadata})
		return slices.ContainsFunc(reply.Warnings, func(warning string) bool { return strings.Contains(warning, message) })
	})
}
