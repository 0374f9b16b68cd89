package admission_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
)

// holding returns the server once it has stored the manifests, in order.
func holding(t *testing.T, s *admission.Server, manifests ...string) *admission.Server {
	t.Helper()
	var objects []engine.Object
	for _, manifest := range manifests {
		objects = append(objects, stored(t, s.WithStored(objects), manifest))
	}
	return s.WithStored(objects)
}

func renamed(name, manifest string) string {
	return strings.Replace(manifest, "name: web", "name: "+name, 1)
}

func limitRange(name, limits string) string {
	return renamed(name, manifest("v1", "LimitRange", "spec: {limits: [{"+limits+"}]}"))
}

func quota(spec string) string {
	return renamed("cap", manifest("v1", "ResourceQuota", "spec: {"+spec+"}"))
}

func plainPod(more string) string { return pod("containers: [" + container + "], " + more) }

func sizedPod(resources string) string {
	return pod("containers: [{name: main, image: web:1, resources: {" + resources + "}}]")
}

func claim(size string) string {
	return manifest("v1", "PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}")
}

func defaultStorageClass(name string) string {
	return "{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: disks.example, metadata: {name: " + name +
		", annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}"
}

func defaultNamespace(labels string) string {
	return "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {" + labels + "}}}"
}

const (
	registration = "admissionregistration.k8s.io/v1"
	everything   = "{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: [%s]}"
	urgent       = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 7, globalDefault: true}"
	sandbox      = "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc, overhead: {podFixed: {cpu: 50m}}}"
)

// admissionPolicy is a policy and its binding, which denies unless it says otherwise.
func admissionPolicy(resource, spec, binding string) []string {
	if !strings.Contains(binding, "validationActions") {
		binding = "validationActions: [Deny], " + binding
	}
	return []string{
		manifest(registration, "ValidatingAdmissionPolicy", "spec: {matchConstraints: {resourceRules: ["+fmt.Sprintf(everything, resource)+"]}, "+spec+"}"),
		manifest(registration, "ValidatingAdmissionPolicyBinding", "spec: {policyName: web, "+binding+"}"),
	}
}

func webhookFor(kind, resource string) string {
	return manifest(registration, kind, "webhooks: [{name: a.hooks.example, sideEffects: None, admissionReviewVersions: [v1], "+
		"clientConfig: {service: {namespace: hooks, name: a}}, rules: ["+fmt.Sprintf(everything, resource)+"]}]")
}

func TestPluginsSetFields(t *testing.T) {
	for name, test := range map[string]struct {
		stored               []string
		manifest, path, want string
	}{
		"a default limit":       {[]string{limitRange("a", "type: Container, default: {cpu: 300m}")}, plainPod(""), "spec.containers[0].resources.requests.cpu", "300m"},
		"not in a template":     {[]string{limitRange("a", "type: Container, default: {cpu: 300m}")}, deployment("", "containers: ["+container+"]"), "spec.template.spec.containers[0].resources.limits", "-"},
		"not in other spaces":   {[]string{limitRange("a, namespace: b", "type: Container, default: {cpu: 300m}")}, plainPod(""), "spec.containers[0].resources.limits", "-"},
		"the default account":   {nil, plainPod(""), "spec.serviceAccountName", "default"},
		"a masked token volume": {nil, plainPod(""), "spec.containers[0].volumeMounts[0].name", engine.Masked},
		"an account's secrets": {[]string{manifest("v1", "ServiceAccount", "imagePullSecrets: [{name: key}]")},
			plainPod("serviceAccountName: web"), "spec.imagePullSecrets[0].name", "key"},
		"the default priority": {[]string{urgent}, plainPod(""), "spec.priority", "7"},
		"a system priority":    {nil, plainPod("priorityClassName: system-node-critical"), "spec.preemptionPolicy", "PreemptLowerPriority"},
		"a runtime's overhead": {[]string{sandbox}, plainPod("runtimeClassName: sandbox"), "spec.overhead.cpu", "50m"},
		"a default class":      {[]string{defaultStorageClass("fast")}, claim("1Gi"), "spec.storageClassName", "fast"},
		"a claim's finalizer":  {nil, claim("1Gi"), "metadata.finalizers[0]", "kubernetes.io/pvc-protection"},
		"an ingress class": {[]string{"{apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: a.example/b}, " +
			"metadata: {name: edge, annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}}}"},
			manifest("networking.k8s.io/v1", "Ingress", "spec: {rules: [{host: a.example}]}"), "spec.ingressClassName", "edge"},
		"a node's zone": {[]string{"{apiVersion: v1, kind: Node, metadata: {name: a, labels: {topology.kubernetes.io/zone: east}}}"},
			plainPod("nodeName: a"), "metadata.labels[topology.kubernetes.io/zone]", "east"},
	} {
		t.Run(name, func(t *testing.T) {
			admitted := admission.Mask(holding(t, server(t), test.stored...).Create(object(t, test.manifest)))
			assertFaults(t, admitted.Faults)
			assert.Empty(t, admitted.Unsupported)
			assert.Equal(t, test.want, field(t, admitted.Stored.JSON, test.path))
		})
	}
}

func TestPluginsReject(t *testing.T) {
	six := deployment("replicas: 6", "containers: ["+container+"]")
	fewReplicas := "validations: [{expression: 'object.spec.replicas <= 5', message: too many}]"
	byParams := "paramKind: {apiVersion: v1, kind: ConfigMap}, variables: [{name: most, expression: 'int(params.data.most)'}], " +
		`validations: [{expression: 'object.spec.replicas <= variables.most', messageExpression: '"at most " + params.data.most'}]`
	baseline := defaultNamespace("pod-security.kubernetes.io/enforce: baseline")
	for name, test := range map[string]struct {
		stored   []string
		manifest string
		want     []string
	}{
		"validation follows a default": {[]string{limitRange("a", "type: Container, default: {cpu: 300m}")}, sizedPod("requests: {cpu: 1}"),
			faults("invalid spec.containers[0].resources.requests ~ less than or equal to cpu limit of 300m")},
		"maxima, in a fixed order": {[]string{limitRange("a", "type: Container, max: {cpu: 1, memory: 1Gi}")}, sizedPod("limits: {cpu: 2, memory: 2Gi}"),
			faults("invalid ~ [maximum cpu usage per Container is 1, but limit is 2, maximum memory usage")},
		"a claim's size":        {[]string{limitRange("a", "type: PersistentVolumeClaim, max: {storage: 1Gi}")}, claim("2Gi"), faults("invalid ~ maximum storage usage")},
		"a priority of its own": {nil, plainPod("priority: 5"), faults("invalid spec.priority ~ priority admission controller computed 0")},
		"against its class":     {[]string{urgent}, plainPod("priorityClassName: urgent, preemptionPolicy: Never"), faults("invalid spec.preemptionPolicy")},
		"a second default":      {[]string{urgent}, strings.Replace(urgent, "urgent", "other", 1), faults("invalid ~ Only one default can exist")},
		"overhead of its own":   {nil, plainPod("overhead: {cpu: 1}"), faults("invalid spec.overhead ~ without corresponding RuntimeClass")},
		"Pod Security":          {[]string{baseline}, plainPod("hostNetwork: true"), faults(`invalid ~ violates PodSecurity "baseline:latest"`)},
		"only warns of a template": {[]string{baseline}, deployment("", "hostPID: true, containers: ["+container+"]"),
			faults("deprecated ~ would violate PodSecurity")},
		"a pod within the level": {[]string{baseline}, plainPod(""), nil},
		"an unknown level": {nil, defaultNamespace("pod-security.kubernetes.io/enforce: strict"),
			faults("invalid metadata.labels[pod-security.kubernetes.io/enforce] ~ must be one of")},
		"a full quota":           {[]string{renamed("old", plainPod("")), quota("hard: {pods: 1}")}, plainPod(""), faults("invalid ~ exceeded quota: cap, requested: pods=1, used: pods=1")},
		"room in a quota":        {[]string{quota("hard: {pods: 2, services: 0}"), renamed("old", plainPod(""))}, plainPod(""), nil},
		"a quota wants requests": {[]string{quota("hard: {cpu: 1}")}, plainPod(""), faults("invalid ~ must specify cpu for: main")},
		"a quota's scope":        {[]string{quota("hard: {pods: 0}, scopes: [NotBestEffort]")}, plainPod(""), nil},
		"a count of any kind":    {[]string{quota("hard: {count/deployments.apps: 0}")}, six, faults("invalid ~ count/deployments.apps=1")},
		"the root CA counts":     {[]string{quota("hard: {configmaps: 1}")}, manifest("v1", "ConfigMap", ""), faults("invalid ~ used: configmaps=1")},
		"a policy":               {admissionPolicy("deployments", fewReplicas, ""), six, faults("invalid ~ 'web' with binding 'web' denied request: too many")},
		"with no binding":        {admissionPolicy("deployments", fewReplicas, "")[:1], six, nil},
		"that only warns":        {admissionPolicy("deployments", fewReplicas, "validationActions: [Warn]"), six, faults("deprecated ~ too many")},
		"in other namespaces":    {admissionPolicy("deployments", fewReplicas, "matchResources: {namespaceSelector: {matchLabels: {a: b}}}"), six, nil},
		"with a condition":       {admissionPolicy("deployments", fewReplicas+", matchConditions: [{name: a, expression: 'object.metadata.name != \"web\"'}]", ""), six, nil},
		"with parameters": {append(admissionPolicy("deployments", byParams, "paramRef: {name: web, parameterNotFoundAction: Deny}"),
			manifest("v1", "ConfigMap", "data: {most: '2'}")), six, faults("invalid ~ denied request: at most 2")},
		"on a custom resource": {admissionPolicy("caches", "validations: [{expression: 'object.spec.mode == \"Disk\"'}]", ""), cache("shards: 3"),
			faults("invalid ~ failed expression")},
	} {
		t.Run(name, func(t *testing.T) {
			s := holding(t, server(t, cacheCRD), test.stored...)
			runFaultCases(t, s, []faultCase{{"create", test.manifest, test.want}})
			assert.Empty(t, s.Create(object(t, test.manifest)).Unsupported)
		})
	}
}

func TestWhatIsNotRunIsNamed(t *testing.T) {
	withParams := admissionPolicy("pods", "paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: 'true'}]",
		"paramRef: {name: absent, parameterNotFoundAction: Deny}")
	mutating := []string{
		manifest(registration+"beta1", "MutatingAdmissionPolicy", "spec: {reinvocationPolicy: Never, matchConstraints: {resourceRules: "+
			"[{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}, mutations: [{patchType: JSONPatch, jsonPatch: {"+
			`expression: '[JSONPatch{op: "remove", path: "/spec/hostname"}]'}}]}`),
		manifest(registration+"beta1", "MutatingAdmissionPolicyBinding", "spec: {policyName: web}"),
	}
	for name, test := range map[string]struct {
		stored         []string
		manifest, want string
	}{
		"a mutating webhook":   {[]string{webhookFor("MutatingWebhookConfiguration", "pods")}, plainPod(""), "the webhook a.hooks.example"},
		"a validating webhook": {[]string{webhookFor("ValidatingWebhookConfiguration", "pods")}, plainPod(""), "the webhook a.hooks.example"},
		"an object with no schema": {admissionPolicy("herds", "validations: [{expression: 'object.spec.size > 1'}]", ""),
			manifest("a.example/v1", "Herd", "spec: {}"), "there is no CRD for a.example/v1 Herd, and without it"},
		"for another kind":    {[]string{webhookFor("MutatingWebhookConfiguration", "secrets")}, plainPod(""), ""},
		"a mutating policy":   {mutating, plainPod(""), "MutatingAdmissionPolicy/web"},
		"absent parameters":   {withParams, plainPod(""), "a ConfigMap that the example does not show"},
		"the user":            {admissionPolicy("pods", `validations: [{expression: 'request.userInfo.username == "a"'}]`, ""), plainPod(""), "who makes the request"},
		"two default classes": {[]string{defaultStorageClass("a"), defaultStorageClass("b")}, claim("1Gi"), "StorageClass/a and StorageClass/b"},
		"two default limits": {[]string{limitRange("a", "type: Container, default: {cpu: 1}"), limitRange("b", "type: Container, default: {cpu: 2}")},
			plainPod(""), "different defaults"},
		"that do not conflict": {[]string{limitRange("a", "type: Container, default: {cpu: 1}"), limitRange("b", "type: Container, default: {memory: 1Gi}")},
			plainPod(""), ""},
		"too many to count": {append(slices.Repeat([]string{manifest("v1", "Secret", "")}, 201), quota("hard: {secrets: 999}")),
			manifest("v1", "Secret", ""), "more than 200 objects"},
		"a workload's share of a quota": {[]string{quota("hard: {pods: 1}"), job("")}, plainPod(""), "the controller of Job/web"},
	} {
		t.Run(name, func(t *testing.T) {
			admitted := holding(t, server(t), test.stored...).Create(object(t, test.manifest))
			assertFaults(t, admitted.Faults)
			assert.Equal(t, test.want == "", admitted.Unsupported == "", admitted.Unsupported)
			assert.Contains(t, admitted.Unsupported, test.want)
		})
	}
}

func TestWhatAPodNamesIsTakenToExist(t *testing.T) {
	admitted := server(t).Create(object(t, plainPod("serviceAccountName: a, priorityClassName: b, priority: 9, runtimeClassName: c, overhead: {cpu: 1}")))
	assertFaults(t, admitted.Faults)
	assert.Equal(t, "[ServiceAccount/a PriorityClass/b RuntimeClass/c]", fmt.Sprint(admitted.Assumed))
}

func TestKarmadaRunsFewerPlugins(t *testing.T) {
	s := holding(t, server(t).ForKarmada(), quota("hard: {pods: 0}"), limitRange("a", "type: Container, default: {cpu: 1}"))
	created := stored(t, s, plainPod("")).JSON
	assert.Equal(t, "-", field(t, created, "spec.volumes"))
	assert.Equal(t, "1", field(t, created, "spec.containers[0].resources.limits.cpu"))
}

func TestPluginsSeeUpdatesAndDeletions(t *testing.T) {
	s := server(t)
	two, three := deployment("replicas: 2", "containers: ["+container+"]"), deployment("replicas: 3", "containers: ["+container+"]")
	old := stored(t, s, three)
	onlyUp := holding(t, s, admissionPolicy("deployments",
		"validations: [{expression: 'object != null && object.spec.replicas >= oldObject.spec.replicas', message: only up}]", "")...)
	assertFaults(t, onlyUp.Update(old, object(t, three)).Faults)
	assertFaults(t, onlyUp.Update(old, object(t, two)).Faults, "invalid ~ only up")
	assertFaults(t, onlyUp.Delete(old).Faults, "invalid ~ only up")
	assertFaults(t, s.Delete(stored(t, s, defaultNamespace(""))).Faults, "invalid ~ this namespace may not be deleted")

	internal, exposed := service("ports: [{port: 80}]"), service("type: NodePort, ports: [{port: 80}]")
	noPorts := holding(t, s, quota("hard: {services: 2, services.nodeports: 0}"), internal)
	assertFaults(t, noPorts.Update(stored(t, s, internal), object(t, internal)).Faults)
	assertFaults(t, noPorts.Update(stored(t, s, internal), object(t, exposed)).Faults, "invalid ~ requested: services.nodeports=1,")

	assert.Contains(t, s.Update(stored(t, s, claim("1Gi")), object(t, claim("2Gi"))).Unsupported, "can grow")
}

func TestQuotasGrantWhatIsLeft(t *testing.T) {
	s, quotas := holding(t, server(t), quota("hard: {cpu: 1}"), renamed("old", sizedPod("requests: {cpu: 300m}"))).SplitQuotas()
	small := stored(t, s, sizedPod("requests: {cpu: 200m}"))
	granted, reason := quotas.Charge(small, 2)
	assert.Equal(t, 2, granted)
	assert.Empty(t, reason)
	granted, reason = quotas.Charge(small, 5)
	assert.Equal(t, 1, granted)
	assert.Contains(t, reason, "used: cpu=900m")
}

func TestOrderPutsWhatIsNamedFirst(t *testing.T) {
	request := engine.Request{Objects: []engine.Object{
		{Ref: engine.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "a", Name: "web"}, JSON: []byte(`{"spec":{"priorityClassName":"urgent"}}`)},
		{Ref: engine.Ref{APIVersion: "v1", Kind: "LimitRange", Namespace: "a", Name: "late"}},
		{Ref: engine.Ref{APIVersion: "scheduling.k8s.io/v1", Kind: "PriorityClass", Name: "urgent"}},
		{Ref: engine.Ref{APIVersion: "v1", Kind: "Namespace", Name: "a"}},
	}}
	require.Equal(t, []int{3, 2, 0, 1}, admission.Order(request))
	request.PlacePods = &engine.PlacePods{Workload: request.Objects[0].Ref}
	assert.Equal(t, []int{3, 1, 2, 0}, admission.Order(request))
}

func TestFaultsCarryTheirReason(t *testing.T) {
	s := server(t)
	for manifest, want := range map[string]engine.Fault{
		pod("containers: [{name: a, image: a, volumeMounts: [{name: b, mountPath: /b}]}]"): {Reason: engine.ReasonNotFound},
		pod("containers: [{name: a}]"):                                                           {Reason: "FieldValueRequired", Incomplete: true},
		plainPod("tolerations: {key: a}"):                                                        {WantType: "array"},
		sizedPod("requests: {cpu: 2}, limits: {cpu: 1}"):                                         {Reason: "FieldValueInvalid", Limit: "cpu"},
		service("ports: [{port: 80, nodePort: 30001}]"):                                          {Reason: "FieldValueForbidden", When: "type"},
		strings.Replace(deployment("", "containers: ["+container+"]"), "app: web", "app: db", 1): {Reason: engine.ReasonSelectorMismatch},
	} {
		got := s.Create(object(t, manifest)).Faults
		require.Len(t, got, 1, manifest)
		assert.Equal(t, want, engine.Fault{Reason: got[0].Reason, WantType: got[0].WantType, Incomplete: got[0].Incomplete, When: got[0].When, Limit: got[0].Limit}, got[0].Message)
	}
}
