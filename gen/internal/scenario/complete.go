package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// assumedName names whatever the page leaves nameless.
const assumedName = "example"

// complete adds to an object what admission would miss in it. It changes nothing that is there. None of
// this is a default: it stands for what the author left out.
func complete(tree jsontree.Map, workload *Object) {
	ref := manifest.ObjectOf(tree).Ref
	if ref.IsSchedulerConfig() {
		return
	}
	if ref.IsCRD() {
		completeCRD(tree)
	}
	jsontree.Fill(tree, assumedName, "metadata", "name")
	kind := ref.Kind + "." + ref.Group()
	for path, value := range requiredFields[kind] {
		fillEmpty(tree, jsontree.Clone(value), strings.Split(path, ".")...)
	}
	switch template, hasPods := podTemplates[kind]; {
	case hasPods:
		completePods(tree, ref.Kind, template)
	case kind == "Service.":
		completeService(tree)
	case ref.IsPropagationPolicy():
		completePropagation(tree, workload)
	case ref.IsOverridePolicy():
		for _, rule := range jsontree.Maps(tree, "spec", "overrideRules") {
			jsontree.Fill(rule, jsontree.Map{}, "overriders")
		}
	}
}

var needsBalancer = regexp.MustCompile(`"(\w*[nN]odePorts?|loadBalancer\w+|externalTrafficPolicy)":`)

// completeService picks the type that allows the fields which are shown.
func completeService(tree jsontree.Map) {
	if needsBalancer.Match(jsontree.Encode(tree["spec"])) {
		jsontree.Fill(tree, "LoadBalancer", "spec", "type")
	} else if jsontree.At[string](tree, "spec", "externalName") != "" {
		jsontree.Fill(tree, "ExternalName", "spec", "type")
	}
}

// completeJob makes a Job indexed if it counts failures or successes by index.
func completeJob(spec jsontree.Map) {
	if spec["backoffLimitPerIndex"] != nil || spec["maxFailedIndexes"] != nil || spec["successPolicy"] != nil {
		jsontree.Fill(spec, "Indexed", "completionMode")
	}
	if spec["maxFailedIndexes"] != nil {
		jsontree.Fill(spec, 1, "backoffLimitPerIndex")
	}
	if spec["completionMode"] == "Indexed" {
		const roomForIndexes = 100
		jsontree.Fill(spec, roomForIndexes, "completions")
	}
}

// fillEmpty also fills a list that an elision left empty.
func fillEmpty(tree jsontree.Map, value jsontree.Value, path ...string) {
	present, _ := jsontree.Get(tree, path...)
	if list, isList := present.(jsontree.List); present == nil || isList && len(list) == 0 {
		jsontree.Set(tree, value, path...)
	}
}

var (
	scaleTarget = jsontree.Map{"apiVersion": "apps/v1", "kind": "Deployment", "name": assumedName}
	httpPort    = jsontree.List{jsontree.Map{"port": 80}}
	roleRef     = jsontree.Map{"roleRef": jsontree.Map{"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": assumedName}}

	// requiredFields holds a value for each field that a kind cannot do without, by Kind.group and by path.
	requiredFields = map[string]jsontree.Map{
		"Cluster.cluster.karmada.io":                   {"spec.syncMode": "Pull"},
		"ClusterRoleBinding.rbac.authorization.k8s.io": roleRef,
		"CronJob.batch":                                {"spec.schedule": "0 * * * *"},
		"FederatedHPA.autoscaling.karmada.io":          {"spec.scaleTargetRef": scaleTarget, "spec.maxReplicas": 1000},
		"HorizontalPodAutoscaler.autoscaling":          {"spec.scaleTargetRef": scaleTarget, "spec.maxReplicas": 1000},
		"Ingress.networking.k8s.io":                    {"spec.rules": jsontree.List{jsontree.Map{"host": "example.com"}}},
		"PersistentVolumeClaim.":                       {"spec.accessModes": jsontree.List{"ReadWriteOnce"}, "spec.resources.requests.storage": "1Gi"},
		"RoleBinding.rbac.authorization.k8s.io":        roleRef,
		"Service.":                                     {"spec.ports": httpPort},
		"ServiceImport.multicluster.x-k8s.io":          {"spec.ports": httpPort, "spec.type": "ClusterSetIP"},
		"StorageClass.storage.k8s.io":                  {"provisioner": "example.com/disk"},
	}

	podTemplates = map[string]jsontree.Path{
		"Pod.":                   {},
		"ReplicationController.": {"spec", "template"},
		"Deployment.apps":        {"spec", "template"},
		"StatefulSet.apps":       {"spec", "template"},
		"DaemonSet.apps":         {"spec", "template"},
		"ReplicaSet.apps":        {"spec", "template"},
		"Job.batch":              {"spec", "template"},
		"CronJob.batch":          {"spec", "jobTemplate", "spec", "template"},
	}
)

// HasPods reports whether the object is one of Kubernetes' own workloads.
func (o *Object) HasPods() bool {
	_, has := podTemplates[o.Kind+"."+o.Group()]
	return has
}

func completePods(tree jsontree.Map, kind string, template jsontree.Path) {
	spec := template.Child("spec")
	fillEmpty(tree, jsontree.List{jsontree.Map{}}, spec.Child("containers")...)
	volumes := append(jsontree.Maps(tree, spec.Child("volumes")...), jsontree.Maps(tree, "spec", "volumeClaimTemplates")...)
	var volumeNames []string
	for _, volume := range volumes {
		volumeNames = append(volumeNames, jsontree.At[string](volume, "name"), jsontree.At[string](volume, "metadata", "name"))
	}
	for _, list := range []string{"containers", "initContainers"} {
		for i, container := range jsontree.Maps(tree, spec.Child(list)...) {
			jsontree.Fill(container, fmt.Sprintf("%s-%d", strings.ToLower(strings.TrimSuffix(list, "s")), i), "name")
			jsontree.Fill(container, "registry.example/app:1.0", "image")
			for _, mount := range jsontree.Maps(container, "volumeMounts") {
				if name := jsontree.At[string](mount, "name"); !slices.Contains(volumeNames, name) {
					volumeNames = append(volumeNames, name)
					path := spec.Child("volumes")
					jsontree.Fill(tree, jsontree.List{}, path...)
					if listed := jsontree.At[jsontree.List](tree, path...); listed != nil {
						jsontree.Set(tree, append(listed, jsontree.Map{"name": name}), path...)
					}
				}
			}
		}
	}
	switch kind {
	case "Pod":
	case "Job", "CronJob":
		jsontree.Fill(tree, "Never", spec.Child("restartPolicy")...)
		completeJob(jsontree.At[jsontree.Map](tree, template[:len(template)-1]...))
	default:
		completeSelector(tree, kind, template.Child("metadata", "labels"))
	}
}

func completeSelector(tree jsontree.Map, kind string, labels jsontree.Path) {
	selector := jsontree.Path{"spec", "selector", "matchLabels"}
	if kind == "ReplicationController" {
		selector = selector[:2]
	}
	wanted := jsontree.At[jsontree.Map](tree, selector...)
	if kind != "ReplicationController" {
		wanted = labelsFor(jsontree.At[jsontree.Map](tree, "spec", "selector"), 0)
	}
	for key, value := range wanted {
		jsontree.Fill(tree, value, labels.Child(key)...)
	}
	if len(wanted) > 0 {
		return
	}
	if len(jsontree.At[jsontree.Map](tree, labels...)) == 0 {
		jsontree.Set(tree, assumedName, labels.Child("app")...)
	}
	for key, value := range jsontree.At[jsontree.Map](tree, labels...) {
		jsontree.Set(tree, value, selector.Child(key)...)
	}
}

func completePropagation(tree jsontree.Map, workload *Object) {
	target := engine.Ref{APIVersion: "apps/v1", Kind: "Deployment", Name: assumedName}
	if workload != nil {
		target = workload.Ref
	}
	if len(jsontree.At[jsontree.List](tree, "spec", "resourceSelectors")) == 0 {
		fillEmpty(tree, jsontree.List{jsontree.Map{"name": target.Name}}, "spec", "resourceSelectors")
		if target.Namespace != "" && tree["kind"] == "PropagationPolicy" {
			jsontree.Fill(tree, target.Namespace, "metadata", "namespace")
		}
	}
	for _, selector := range jsontree.Maps(tree, "spec", "resourceSelectors") {
		jsontree.Fill(selector, target.APIVersion, "apiVersion")
		jsontree.Fill(selector, target.Kind, "kind")
		if jsontree.At[string](tree, "spec", "preemption") == "Always" {
			jsontree.Fill(selector, target.Name, "name")
		}
	}
	for i, term := range jsontree.Maps(tree, "spec", "placement", "clusterAffinities") {
		jsontree.Fill(term, fmt.Sprintf("group-%d", i+1), "affinityName")
	}
	if application := jsontree.At[jsontree.Map](tree, "spec", "failover", "application"); application != nil {
		jsontree.Fill(application, jsontree.Map{}, "decisionConditions")
		jsontree.Fill(tree, true, "spec", "propagateDeps")
	}
}

func completeCRD(tree jsontree.Map) {
	plural, group, _ := strings.Cut(jsontree.At[string](tree, "metadata", "name"), ".")
	if !strings.Contains(group, ".") {
		plural, group = "examples", "example.com"
	}
	jsontree.Fill(tree, group, "spec", "group")
	jsontree.Fill(tree, plural, "spec", "names", "plural")
	jsontree.Fill(tree, "Example", "spec", "names", "kind")
	jsontree.Fill(tree, "Namespaced", "spec", "scope")
	jsontree.Fill(tree, jsontree.At[string](tree, "spec", "names", "plural")+"."+jsontree.At[string](tree, "spec", "group"), "metadata", "name")
	fillEmpty(tree, jsontree.List{jsontree.Map{"name": "v1"}}, "spec", "versions")
	versions := jsontree.Maps(tree, "spec", "versions")
	stored := slices.ContainsFunc(versions, func(version jsontree.Map) bool { return jsontree.At[bool](version, "storage") })
	for i, version := range versions {
		jsontree.Fill(version, true, "served")
		jsontree.Fill(version, !stored && i == 0, "storage")
		jsontree.Fill(version, "object", "schema", "openAPIV3Schema", "type")
	}
}
