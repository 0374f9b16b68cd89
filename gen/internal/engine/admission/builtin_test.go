package admission_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/engine"
)

func TestBuiltInKinds(t *testing.T) {
	containers := "containers: [" + container + "]"
	runFaultCases(t, server(t), []faultCase{
		{"deployment", deployment("replicas: 2", containers), nil},
		{"privileged pod", pod("containers: [{name: a, image: a, securityContext: {privileged: true}}]"), nil},
		{"job", job(""), nil},
		{"the server's own fields", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, uid: b, resourceVersion: "7", creationTimestamp: null}}`, nil},
		{"namespace on a cluster-scoped kind", `{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: b}}`, nil},
		{"no name", `{apiVersion: v1, kind: ConfigMap, data: {}}`, faults("missing metadata.name")},
		{"all at once", deployment("replicas: -1, paused: 3, colour: red", "containers: [{name: main}]"), faults(
			"unknown-field spec.colour", "wrong-type spec.paused", "invalid spec.replicas", "missing spec.template.spec.containers[0].image")},
		{"required and present", strings.Replace(job(""), "Never", "Always", 1), faults("invalid spec.template.spec.restartPolicy")},
		{"required and absent", strings.Replace(job(""), "restartPolicy: Never,", "", 1), faults("missing spec.template.spec.restartPolicy")},
		{"a faulty volume is still found", pod("volumes: [{name: a, secret: {}}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}]"),
			faults("invalid spec.containers[0].volumeMounts[1].name ~ Not found", "missing spec.volumes[0].secret.secretName")},
		{"a bad selector is reported once", strings.Replace(deployment("", containers), "{matchLabels: {app: web}}", "{matchLabels: {app: 'a b'}}", 1),
			faults("invalid spec.selector.matchLabels.app")},
		{"unsupported value", pod("restartPolicy: never, " + containers), faults(`invalid spec.restartPolicy ~ did you mean "Never"?`)},
		{"declarative validation", manifest("v1", "ReplicationController",
			"spec: {replicas: -1, template: {metadata: {labels: {a: b}}, spec: {"+containers+"}}}"), faults("invalid spec.replicas")},
		{"warning", pod("nodeSelector: {beta.kubernetes.io/os: linux}, " + containers),
			faults("deprecated spec.nodeSelector[beta.kubernetes.io/os] ~ deprecated since v1.14")},
		{"deprecated kind", manifest("v1", "Endpoints", ""), faults("deprecated apiVersion ~ EndpointSlice")},
		{"API that is off by default", manifest("resource.k8s.io/v1beta2", "DeviceClass", ""), faults("gated-off apiVersion ~ --runtime-config")},
		{"field behind a Kubernetes gate", pod("workloadRef: {name: a, podGroup: b}, " + containers), faults("gated-off spec.workloadRef")},

		{"service", service("ports: [{port: 80}]"), nil},
		{"headless service", service("clusterIP: None"), nil},
		{"service in any range", service("clusterIP: 172.20.0.10, ports: [{port: 80}]"), nil},
		{"IPv6 service", service("ipFamilies: [IPv6], ports: [{port: 80}]"), nil},
		{"dual-stack service", service("ipFamilyPolicy: RequireDualStack, ports: [{port: 80}]"), nil},
		{"load balancer", service("type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]"), nil},
		{"external name", service("type: ExternalName, externalName: a.example"), nil},
		{"node port out of range", service("type: LoadBalancer, externalTrafficPolicy: Local, sessionAffinity: x, ports: [{port: 80, nodePort: 80}]"),
			faults("invalid spec.ports[0].nodePort ~ 30000-32767", "invalid spec.sessionAffinity")},
		{"bad cluster IP", service("clusterIP: nowhere, ports: [{port: 80}]"), faults("invalid spec.clusterIP")},
		{"bad port is not echoed by its default", service("ports: [{port: 70000}]"), faults("invalid spec.ports[0].port")},
		{"absent port is not echoed", service("ports: [{name: a}]"), faults("missing spec.ports[0].port")},
		{"absent fields are all reported", pod("containers: [{name: a, image: a, ports: [{name: a}], livenessProbe: {tcpSocket: {}}, readinessProbe: {tcpSocket: {}}}]"), faults(
			"missing spec.containers[0].livenessProbe.tcpSocket.port", "missing spec.containers[0].ports[0].containerPort", "missing spec.containers[0].readinessProbe.tcpSocket.port")},

		{"access review", `{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {user: a, resourceAttributes: {verb: get}}}`, nil},
		{"access review of nobody", `{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {resourceAttributes: {verb: get}}}`, faults("missing spec.user")},
		{"API service", manifest("apiregistration.k8s.io/v1", "APIService", "spec: {group: a.example, version: v1, groupPriorityMinimum: 1, versionPriority: 1}"),
			faults("invalid metadata.name ~ v1.a.example")},
		{"admission policy", manifest("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy",
			`spec: {matchConstraints: {resourceRules: [{apiGroups: [a], apiVersions: [v1], operations: [CREATE], resources: [b]}]}, validations: [{expression: "1 +"}]}`),
			faults("invalid spec.validations[0].expression ~ compilation failed")},
		{"admission policy binding", manifest("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding",
			"spec: {policyName: a, validationActions: [Deny], paramRef: {name: b, parameterNotFoundAction: Deny}}"), nil},
		{"claim with admin access", manifest("resource.k8s.io/v1", "ResourceClaim",
			"spec: {devices: {requests: [{name: a, exactly: {deviceClassName: b, adminAccess: true}}]}}"), nil},
		{"CRD", cacheCRD, nil},
	})
}

func TestPathsAreThoseOfTheManifest(t *testing.T) {
	containers := "containers: [" + container + "]"
	runFaultCases(t, server(t), []faultCase{
		{"template labels", strings.Replace(deployment("", containers), "{labels: {app: web}}", "{labels: {app: web, 'a b': c}}", 1),
			faults("invalid spec.template.metadata.labels[a b]")},
		{"each label", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a.b/c: "x y", fine: ok, z: "-"}}}`,
			faults("invalid metadata.labels[a.b/c]", "invalid metadata.labels.z")},
		{"key with dots", pod("containers: [{name: a, image: a, resources: {limits: {example.com/gpu: -1}}}]"),
			faults("invalid spec.containers[0].resources.limits[example.com/gpu]")},
		{"storage request", manifest("v1", "PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0}}}"),
			faults("invalid spec.resources.requests.storage")},
		{"old name of a volume", pod("volumes: [{name: a, gcePersistentDisk: {}}], " + containers), faults("missing spec.volumes[0].gcePersistentDisk.pdName")},
		{"multi-cluster service", manifest("networking.karmada.io/v1alpha1", "MultiClusterService", "spec: {types: [LoadBalancer], providerClusters: [{name: A_}]}"),
			faults("invalid spec.providerClusters[0]")},
		{"string data", manifest("v1", "Secret", "stringData: {'a b': c}"), faults("invalid stringData[a b]")},
		{"autoscaling/v1", manifest("autoscaling/v1", "HorizontalPodAutoscaler",
			"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, targetCPUUtilizationPercentage: -1}"),
			faults("invalid spec.targetCPUUtilizationPercentage")},
		{"schema of a CRD", `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.b.example}, spec: {group: b.example,
			scope: Cluster, names: {kind: A, plural: as}, versions: [{name: v1, served: true, storage: true,
			schema: {openAPIV3Schema: {type: object, properties: {spec: {description: c}}}}}]}}`,
			faults("missing spec.versions[0].schema.openAPIV3Schema.properties.spec.type")},
		{"indices in order", pod("containers: [" + container + strings.Repeat(", {name: main, image: a}", 10) + "]"), faults(
			"invalid spec.containers[1].name", "invalid spec.containers[2].name", "invalid spec.containers[3].name", "invalid spec.containers[4].name",
			"invalid spec.containers[5].name", "invalid spec.containers[6].name", "invalid spec.containers[7].name", "invalid spec.containers[8].name",
			"invalid spec.containers[9].name", "invalid spec.containers[10].name")},
	})
}

func TestWrongTypes(t *testing.T) {
	runFaultCases(t, server(t), []faultCase{
		{"every one", manifest("v1", "ConfigMap", "data: {a: 1, b: yes, c: fine, d: [x]}"),
			faults("wrong-type data.a ~ in quotes", "wrong-type data.b ~ booleans", "wrong-type data.d ~ not a list")},
		{"quoted number", deployment(`replicas: "2"`, "containers: ["+container+"]"), faults("wrong-type spec.replicas ~ take the quotes away")},
		{"too large", deployment("replicas: 3000000000", "containers: ["+container+"]"), faults("wrong-type spec.replicas ~ int32")},
		{"fraction", deployment("replicas: 1.5", "containers: ["+container+"]"), faults("wrong-type spec.replicas")},
		{"mapping for a list", pod("containers: " + container), faults("wrong-type spec.containers ~ is a list")},
		{"item", pod("containers: [web, {name: b}]"), faults("wrong-type spec.containers[0]", "missing spec.containers[1].image")},
		{"quantity", pod("containers: [{name: a, image: a, resources: {requests: {memory: 1GB}}}]"),
			faults("wrong-type spec.containers[0].resources.requests.memory ~ quantities must match")},
		{"base64", manifest("v1", "Secret", "data: {a: not base64}"), faults("wrong-type data.a ~ base64")},
		{"no failed reference", pod("volumes: data, containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]"), faults("wrong-type spec.volumes")},
		{"no failed selector", strings.Replace(deployment("", "containers: ["+container+"]"), "{matchLabels: {app: web}}", "app=web", 1), faults("wrong-type spec.selector")},
		{"metadata", `{apiVersion: v1, kind: ConfigMap, metadata: web}`, faults("wrong-type metadata")},
		{"metadata of a custom resource", strings.Replace(policy(""), "{name: web},", "{name: web, labels: {v: 1}},", 1), faults("wrong-type metadata.labels.v")},
		{"word for a mapping", policy("placement: {replicaScheduling: test}"), faults("wrong-type spec.placement.replicaScheduling ~ must be of type object")},
		{"only the webhook's type refuses it", policy("priority: 3000000000"), faults("wrong-type spec.priority")},
		{"no mapping at all", `[a]`, faults("wrong-type")},
	})
}

func TestUnknownFields(t *testing.T) {
	containers := "containers: [" + container + "]"
	s := server(t)
	runFaultCases(t, s, []faultCase{
		{"case", deployment("Replicas: 2", containers), faults(`unknown-field spec.Replicas ~ did you mean "replicas"?`)},
		{"spelling", policy("placement: {clusterAfinity: {}}"), faults(`unknown-field spec.placement.clusterAfinity ~ "clusterAffinity"`)},
		{"too high", policy("clusterAffinity: {clusterNames: [a]}"), faults("unknown-field spec.clusterAffinity ~ belongs under spec.placement")},
		{"too deep", policy("placement: {suspension: {dispatching: true}}"), faults("unknown-field spec.placement.suspension ~ belongs under spec")},
		{"out of a list", pod("containers: [{name: a, image: a, volumes: []}]"), faults("unknown-field spec.containers[0].volumes ~ belongs under spec")},
		{"into a list", pod("imagePullPolicy: Always, " + containers), faults("unknown-field spec.imagePullPolicy ~ belongs under spec.containers[0]")},
		{"top level", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, data: {a: b}}}`, faults("unknown-field metadata.data ~ top level")},
		{"key with dots", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, name.b/c: d}}`, faults("unknown-field metadata[name.b/c]")},
		{"metadata of a custom resource", strings.Replace(policy(""), "{name: web},", "{name: web, lables: {a: b}},", 1), faults(`unknown-field metadata.lables ~ "labels"`)},
	})
	assert.Equal(t, "replicas", s.Create(object(t, deployment("replica: 2", containers))).Faults[0].Respelling)
	assert.Empty(t, s.Create(object(t, deployment("replica: 2, replicas: 2", containers))).Faults[0].Respelling, "it would repeat a key")
}

func TestStoredObjects(t *testing.T) {
	s := server(t, cacheCRD)
	cluster := manifest("cluster.karmada.io/v1alpha1", "Cluster", "spec: {syncMode: Push}, status: {kubernetesVersion: v1}")
	for _, c := range []struct{ manifest, path, want string }{
		{deployment("", "containers: ["+container+"]"), "spec.replicas", "1"},
		{deployment("", "containers: ["+container+"]"), "metadata.namespace", "default"},
		{job(""), "spec.template.metadata.labels.job-name", "web"},
		{pod("containers: [" + container + "]"), "spec.tolerations[0].tolerationSeconds", "300"},
		{pod("containers: [" + container + "]"), "spec.preemptionPolicy", "PreemptLowerPriority"},
		{pod("priorityClassName: elsewhere, containers: [" + container + "]"), "spec.priority", "-"},
		{service("ports: [{port: 80}]"), "spec.ipFamilies", `["IPv4"]`},
		{manifest("v1", "Secret", "stringData: {a: b}"), "data.a", "Yg=="},
		{manifest("v1", "Secret", "stringData: {a: b}"), "stringData", "-"},
		{manifest("v1", "Namespace", ""), "metadata.labels[kubernetes.io/metadata.name]", "web"},
		{manifest("v1", "Node", "status: {capacity: {cpu: 4}}"), "status.allocatable.cpu", "4"},
		{cluster, "status.kubernetesVersion", "v1"},
		{cluster, "spec.resourceModels[1].grade", "1"},
		{cache("shards: 3"), "spec.mode", "Memory"},
		{manifest("store.example/v1", "Cache", "status: {ready: true}"), "status", "-"},
	} {
		assert.Equal(t, c.want, field(t, stored(t, s, c.manifest).JSON, c.path), c.path)
	}
	assert.Equal(t, engine.Ref{APIVersion: "cluster.karmada.io/v1alpha1", Kind: "Cluster", Name: "web"}, stored(t, s, cluster).Ref)
	assert.Equal(t, engine.Ref{APIVersion: "batch/v1", Kind: "Job", Namespace: "default", Name: "web"}, stored(t, s, job("")).Ref)
}

func TestShapeStopsAfterDecoding(t *testing.T) {
	s := server(t)
	shaped := s.Shape(object(t, manifest("apps/v1", "Deployment", "spec: {replicas: -1, colour: red}, status: {replicas: many}")))
	assertFaults(t, shaped.Faults, "unknown-field spec.colour", "wrong-type status.replicas")
	assert.Equal(t, engine.Admission{}, s.Shape(object(t, manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", "spec: {preemption: Always}"))))
	assert.NotEmpty(t, s.Shape(object(t, manifest("extensions/v1beta1", "Ingress", ""))).Unchecked)
}

func TestMemberRaisesOnlyRefusals(t *testing.T) {
	s := server(t)
	assertFaults(t, s.Member(stored(t, s, service("type: NodePort, ports: [{port: 80}]")).JSON))
	assertFaults(t, s.Member(object(t, manifest("v1", "Endpoints", "")).JSON))
	assertFaults(t, s.Member(object(t, pod("containers: [{name: a}]")).JSON), "missing spec.containers[0].image")
}
