package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// plugins is an example for kube-apiserver's admission plugins: objects that change or reject others, and those others.
func (g *generator) plugins() {
	first, second := g.pod("one"), g.pod("two")
	context := []func(){
		func() { g.add(g.limitRange()) },
		func() { g.add(g.quota()) },
		func() { g.priorityClass(first) },
		func() { g.runtimeClass(first) },
		func() { g.podSecurity(first) },
		g.storageClass,
	}
	for _, i := range g.Perm(len(context))[:g.between(1, 2)] {
		context[i]()
	}
	// The server compiles policies once a second, so these are slow.
	if g.oneIn(8) {
		g.admissionPolicy()
	}
	g.add(first, second)
	if g.oneIn(2) {
		g.add(g.replicated("Deployment", "web", g.between(1, 8)))
	}
	if g.oneIn(6) {
		g.Shuffle(len(g.request.Objects), func(i, j int) {
			g.request.Objects[i], g.request.Objects[j] = g.request.Objects[j], g.request.Objects[i]
		})
	}
}

func (g *generator) pod(name string) tree {
	return manifest("v1", "Pod", name, jsontree.At[tree](g.podTemplate(name), "spec"))
}

func (g *generator) limitRange() tree {
	g.covers("LimitRange")
	limits := tree{"type": "Container"}
	maybe := func(field string, amounts ...string) {
		if !g.oneIn(3) {
			limits[field] = tree{"cpu": pick(g, amounts...)}
		}
	}
	maybe("min", "100m", "500m")
	maybe("defaultRequest", "500m")
	maybe("default", "500m", "1")
	maybe("max", "1", "4")
	return manifest("v1", "LimitRange", "bounds", tree{"limits": list{limits}})
}

func (g *generator) quota() tree {
	g.covers("ResourceQuota")
	return manifest("v1", "ResourceQuota", "team", tree{"hard": pick(g,
		tree{"pods": fmt.Sprint(g.between(0, 3))}, tree{"requests.cpu": fmt.Sprint(g.between(1, 3))}, tree{"count/deployments.apps": fmt.Sprint(g.IntN(2))},
	)})
}

func (g *generator) priorityClass(pod tree) {
	g.covers("PriorityClass")
	class := manifest("scheduling.k8s.io/v1", "PriorityClass", "high", nil)
	class["value"], class["globalDefault"], class["preemptionPolicy"] = 1000, g.oneIn(2), pick(g, "Never", "PreemptLowerPriority")
	g.add(class)
	if g.oneIn(2) {
		jsontree.Set(pod, "high", "spec", "priorityClassName")
	}
	if g.oneIn(3) {
		jsontree.Set(pod, pick(g, 1000, 5), "spec", "priority")
	}
}

func (g *generator) runtimeClass(pod tree) {
	g.covers("RuntimeClass")
	class := manifest("node.k8s.io/v1", "RuntimeClass", "sandbox", nil)
	class["handler"], class["overhead"], class["scheduling"] = "runsc", tree{"podFixed": tree{"cpu": "250m"}}, tree{"nodeSelector": tree{"tier": "gold"}}
	g.add(class)
	jsontree.Set(pod, "sandbox", "spec", "runtimeClassName")
	if g.oneIn(2) {
		jsontree.Set(pod, tree{"tier": pick(g, tiers...)}, "spec", "nodeSelector")
	}
}

func (g *generator) podSecurity(pod tree) {
	g.covers("Pod Security")
	name := pick(g, "locked", "default")
	namespace := manifest("v1", "Namespace", name, nil)
	jsontree.Set(namespace, tree{"pod-security.kubernetes.io/" + pick(g, "enforce", "enforce", "warn"): pick(g, "baseline", "restricted")}, "metadata", "labels")
	g.add(namespace)
	jsontree.Set(pod, name, "metadata", "namespace")
	jsontree.Set(pod, g.oneIn(2), "spec", "hostPID")
}

func (g *generator) storageClass() {
	g.covers("StorageClass")
	class := manifest("storage.k8s.io/v1", "StorageClass", "fast", nil)
	class["provisioner"] = "example.com/disk"
	jsontree.Set(class, tree{"storageclass.kubernetes.io/is-default-class": pick(g, "true", "true", "false")}, "metadata", "annotations")
	g.add(class, manifest("v1", "PersistentVolumeClaim", "data", tree{"accessModes": list{"ReadWriteOnce"}, "resources": tree{"requests": tree{"storage": "1Gi"}}}))
}

func (g *generator) admissionPolicy() {
	g.covers("admission policies")
	const api = "admissionregistration.k8s.io/v1"
	g.add(manifest(api, "ValidatingAdmissionPolicy", "rule", tree{
		"matchConstraints": tree{"resourceRules": list{tree{"apiGroups": list{""}, "apiVersions": list{"v1"}, "operations": list{"CREATE"}, "resources": list{"pods"}}}},
		"validations": list{tree{"message": "not this pod", "expression": pick(g,
			"object.metadata.name != 'two'", "object.spec.containers.all(c, has(c.resources.requests))", "object.spec.absent == 1",
		)}},
	}), manifest(api, "ValidatingAdmissionPolicyBinding", "rule", tree{"policyName": "rule", "validationActions": list{pick(g, "Deny", "Deny", "Warn")}}))
}
