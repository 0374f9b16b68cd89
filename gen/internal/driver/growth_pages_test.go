package driver_test

import (
	"fmt"
	"slices"
	"strings"
)

// weightedPage gives east four of the six replicas of web, and west two.
var weightedPage = onTwoClusters + "```yaml title=\"web.yaml\"\n" + strings.Replace(webDeployment, "replicas: 4", "replicas: 6", 1) + `---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      replicaSchedulingType: Divided
      replicaDivisionPreference: Weighted
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [east]}, weight: 2}
          - {targetCluster: {clusterNames: [west]}, weight: 1}
` + "```\n\n"

var weightedTutorial = weightedPage + session("kubectl apply -f web.yaml", "")

func deploymentOf(replicas int) string {
	return applied(strings.Replace(webDeployment, "replicas: 4", fmt.Sprint("replicas: ", replicas), 1))
}

func statefulSetOf(replicas int) string {
	manifest := strings.Replace(webDeployment, "Deployment", "StatefulSet", 1)
	return applied(strings.Replace(manifest, "replicas: 4", fmt.Sprint("podManagementPolicy: Parallel\n  replicas: ", replicas), 1))
}

const podHeader = "NAME                   READY   STATUS    RESTARTS   AGE\n"

// podRows has a row for each of some pods, whose names are a stem and a number of some digits.
func podRows(stem string, digits, count int, state string) string {
	var rows strings.Builder
	for i := range count {
		fmt.Fprintf(&rows, "%-23s%-18s0          5s\n", fmt.Sprintf("%s%0*d", stem, digits, i), state)
	}
	return rows.String()
}

func generatedPods(count int, state string) string {
	return podRows("web-5d8f7c9b6d-", 5, count, state)
}

func numberedPods(count int, state string) string { return podRows("web-", 1, count, state) }

func podTable(rows string) string { return session("kubectl get pods", podHeader+rows) }

func backwards(lines string) string {
	all := slices.Collect(strings.Lines(lines))
	slices.Reverse(all)
	return strings.Join(all, "")
}

func configMapOf(keys int) string {
	return applied(configMap + "data:\n" + numbered("  key%04d: old\n", keys))
}

func configMaps(count int) string {
	return applied(numbered("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings%04d}}\n", count))
}

func podWithVariables(count int) string {
	return applied("apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - name: main\n    image: web:1\n    env:\n" +
		numbered("    - {name: KEY%04d, value: old}\n", count))
}

const (
	ready    = "1/1     Running"
	tooReady = "2/2     Running"
	starting = "0/1     Pending"
)

// growingPage is a page that has n of something.
type growingPage struct {
	name string
	n    int
	text func(n int) string
}

func repeating(start, part string) func(int) string {
	return func(n int) string { return start + strings.Repeat(part, n) + "\n" }
}

var growingProse = []growingPage{
	{"sentences", 300, repeating(weightedTutorial, "Now east gets 4 replicas. ")},
	{"sentences within the limit", 30, repeating(weightedTutorial, "Now east gets 4 replicas. ")},
	{"stale sentences", 30, repeating(weightedTutorial, "Now east gets 5 replicas. ")},
	{"sentences of the past", 30, repeating(weightedTutorial, "At first east had 5 replicas. ")},
	{"sentences of an example", 300, repeating(weightedPage, "Now east gets 4 replicas. ")},
	{"sentences with owners", 300, repeating(weightedTutorial, "The web Deployment has 4 replicas in east. ")},
	{"sentences on lines", 300, repeating(weightedTutorial, "Now **east** gets `4` replicas.\n")},
	{"sentences before a change", 300, func(n int) string {
		return weightedTutorial + strings.Repeat("Now east gets 4 replicas. ", n) + "\n\n" + session("kubectl scale deployment web --replicas 9", "")
	}},
	{"Chinese sentences", 300, repeating(weightedTutorial, "east 集群有 4 个副本。")},
	{"clauses", 300, repeating(weightedTutorial, "east gets 4 replicas, ")},
	{"paragraphs", 300, repeating(weightedTutorial, "Now east gets 4 replicas.\n\n")},
	{"list items", 300, repeating(weightedTutorial, "- Now east gets 4 replicas.\n")},
	{"sections", 300, repeating(weightedTutorial, "## Result\n\nNow east gets 4 replicas.\n\n")},
	{"claimed sentences", 45, repeating(weightedTutorial, "Now east gets 4 replicas. <!-- docproof says -->\n")},
	{"instructions", 300, repeating(weightedTutorial, "Scale the Deployment to 9 replicas. ")},
	{"paragraphs of instructions", 300, repeating(weightedTutorial, "Scale the Deployment to 9 replicas.\n\n")},
	{"commands in sentences", 300, repeating(weightedTutorial, "Run `kubectl get deployment web`. ")},
	{"commands in one sentence", 300, repeating(weightedTutorial, "run `kubectl get deployment web`, ")},
	{"paragraphs with commands", 300, repeating(weightedTutorial, "Run `kubectl get deployment web`.\n\n")},
	{"fields", 30, repeating(weightedPage, "Set `spec.replica` too. ")},
	{"defaults", 18, repeating(weightedPage, "The `spec.replicas` field defaults to `2`. ")},
	{"flags", 30, repeating("Start karmada-scheduler. ", "Pass `--secure-prot`. ")},
	{"paragraphs of fields", 300, repeating(weightedPage, "The Deployment's `spec.replica` and `revisionHistoryLimit` default to `2`.\n\n")},
	{"items of flags", 300, repeating("# karmada-scheduler\n\n", "- `--secure-prot` defaults to `2`.\n")},
	{"rows of fields", 300, repeating(weightedPage+"| Field | Default |\n|-|-|\n", "| `spec.replicas` | `2` |\n")},
}

var growingTables = []growingPage{
	{"true pods", 90, func(n int) string { return deploymentOf(n) + podTable(generatedPods(n, ready)) }},
	{"stale pods", 90, func(n int) string { return deploymentOf(n) + podTable(generatedPods(n, tooReady)) }},
	{"claimed stale pods", 90, func(n int) string {
		return deploymentOf(n) + "<!-- docproof output -->\n" + podTable(generatedPods(n, tooReady))
	}},
	{"one stale pod", 90, func(n int) string {
		return deploymentOf(n) + podTable(generatedPods(1, tooReady)+generatedPods(n-1, ready))
	}},
	{"starting pods", 90, func(n int) string { return deploymentOf(n) + podTable(generatedPods(n, starting)) }},
	{"missing pods", 90, func(n int) string { return deploymentOf(n) + podTable(generatedPods(n/2, ready)) }},
	{"extra pods", 90, func(n int) string { return deploymentOf(n/2) + podTable(generatedPods(n, ready)) }},
	{"other pods", 90, func(n int) string { return deploymentOf(n) + podTable(podRows("db-5d8f7c9b6d-", 5, n, ready)) }},
	{"numbered pods backwards", 90, func(n int) string { return statefulSetOf(n) + podTable(backwards(numberedPods(n, ready))) }},
	{"stale numbered pods", 90, func(n int) string { return statefulSetOf(n) + podTable(backwards(numberedPods(n, tooReady))) }},
	{"sorted objects", 90, func(n int) string {
		return configMaps(n) + session("kubectl get configmaps --sort-by .metadata.name", "NAME           DATA   AGE\n"+numbered("settings%04d   0      5s\n", n))
	}},
	{"renamed objects", 90, func(n int) string {
		return configMaps(n) + session("kubectl get configmaps", "NAME           DATA   AGE\n"+numbered("options%04d    1      5s\n", n))
	}},
	{"notices", 90, func(n int) string {
		return deploymentOf(n) + podTable(generatedPods(1, ready)+numbered("Note %d\n", n))
	}},
	{"pods with no names", 90, func(n int) string {
		return statefulSetOf(n) + session("kubectl get pods -o custom-columns=ID:.metadata.uid,POD:.metadata.name", "ID   POD\n"+numbered("xxx   db-%d\n", n))
	}},
	{"pods on members", 90, func(n int) string {
		scale := session(fmt.Sprint("kubectl scale deployment web --replicas ", n), "")
		rows := numbered("web-5d8f7c9b6d-%05d   east      1/1     Running\n", n)
		return weightedTutorial + scale + session("karmadactl get pods --operation-scope members", "NAME                   CLUSTER   READY   STATUS\n"+rows)
	}},
	{"pods of many workloads", 30, func(n int) string {
		workloads := numbered("---\n"+strings.NewReplacer("web}", "web%[1]d}", "replicas: 4", "replicas: 1").Replace(webDeployment), n)
		return applied(workloads) + podTable(backwards(numbered("web%d-5d8f7c9b6d-bcdfg   2/2   Running   0   5s\n", n)))
	}},
	{"results", 90, func(n int) string {
		return weightedPage + "<!-- docproof placement -->\n\n| replicas | east | west |\n|-|-|-|\n" + numbered("| %d | 1 | 1 |\n", n)
	}},
}

var growingText = []growingPage{
	{"true YAML", 90, func(n int) string {
		return configMapOf(n) + session("kubectl get configmap a -o yaml", configMap+"data:\n"+numbered("  key%04d: old\n", n))
	}},
	{"stale YAML", 90, func(n int) string {
		return configMapOf(n) + session("kubectl get configmap a -o yaml", configMap+"data:\n"+numbered("  key%04d: new\n", n))
	}},
	{"YAML with other keys", 90, func(n int) string {
		return configMapOf(n) + session("kubectl get configmap a -o yaml", configMap+"data:\n"+numbered("  name%04d: old\n", n))
	}},
	{"stale YAML list", 90, func(n int) string {
		list := "spec:\n  containers:\n  - name: main\n    env:\n" + backwards(numbered("    - {name: KEY%04d, value: new}\n", n))
		return podWithVariables(n) + session("kubectl get pod a -o yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"+list)
	}},
	{"stale description", 90, func(n int) string {
		return podWithVariables(n) + session("kubectl describe pod a", "Name:  a\nContainers:\n  main:\n    Environment:\n"+numbered("      KEY%04d:  new\n", n))
	}},
	{"description with other keys", 90, func(n int) string {
		return podWithVariables(n) + session("kubectl describe pod a", "Name:  a\nContainers:\n  main:\n    Environment:\n"+numbered("      NAME%04d:  old\n", n))
	}},
	{"stale names", 90, func(n int) string {
		return deploymentOf(n) + session("kubectl get pods -o name", numbered("pod/web-5d8f7c9b6d-%05d-old\n", n))
	}},
	{"true names", 90, func(n int) string {
		return deploymentOf(n) + session("kubectl get pods -o name", numbered("pod/web-5d8f7c9b6d-%05d\n", n))
	}},
	{"stale template", 90, func(n int) string {
		return statefulSetOf(n) + session(`kubectl get pods -o jsonpath='{range .items[*]}{.metadata.name} {.status.phase}{"\n"}{end}'`, numbered("web-%d Failed\n", n))
	}},
	{"names in one line", 90, func(n int) string {
		return deploymentOf(n) + session("kubectl get pods -o jsonpath='{.items[*].metadata.name}'", numbered("web-5d8f7c9b6d-%05d ", n-1)+"\n")
	}},
	{"stale list of pods", 20, func(n int) string {
		item := "- metadata: {name: web-5d8f7c9b6d-%05d}\n  spec: {restartPolicy: Never}\n"
		return deploymentOf(n) + session("kubectl get pods -o yaml", "apiVersion: v1\nkind: List\nitems:\n"+numbered(item, n))
	}},
	{"list with one stale pod", 90, func(n int) string {
		items := numbered("- metadata: {name: web-5d8f7c9b6d-%05d}\n", n-1)
		return deploymentOf(n) + session("kubectl get pods -o yaml", "kind: List\nitems:\n- metadata: {name: db}\n"+items)
	}},
	{"stale descriptions of pods", 20, func(n int) string {
		return deploymentOf(n) + session("kubectl describe pods", numbered("Name:  web-5d8f7c9b6d-%05d\nNamespace:  other\n\n", n))
	}},
	{"stale events", 30, func(n int) string {
		rows := numbered("5s   Normal   Scheduled   pod/web-5d8f7c9b6d-%05d   Successfully assigned nothing\n", n)
		return deploymentOf(n) + session("kubectl get events", "LAST SEEN   TYPE   REASON   OBJECT   MESSAGE\n"+rows)
	}},
	{"stale replies", 90, func(n int) string {
		return configMaps(n) + session("kubectl apply -f app.yaml", backwards(numbered("configmap/settings%04d created\n", n)))
	}},
	{"outputs", 300, repeating(deploymentOf(2), podTable(generatedPods(2, ready)))},
	{"stale outputs", 30, repeating(deploymentOf(2), podTable(generatedPods(2, tooReady)))},
	{"commands", 300, repeating(deploymentOf(2), session("kubectl label deployment web a=b --overwrite", ""))},
	{"commands on many objects", 90, func(n int) string {
		return configMaps(n) + numbered(session("kubectl label configmap settings%04d a=b", ""), n)
	}},
	{"manifests", 190, func(n int) string {
		return numbered(fenced("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a%d}\n"), n)
	}},
	{"applied manifests", 90, func(n int) string {
		block := "```yaml title=\"a%[1]d.yaml\"\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a%[1]d}\n```\n\n"
		return numbered(block+session("kubectl apply -f a%[1]d.yaml", "configmap/a%[1]d created\n"), n)
	}},
	{"fragments", 300, repeating(weightedPage, "Add this:\n\n"+fenced("spec:\n  replicas: 2\n"))},
}
