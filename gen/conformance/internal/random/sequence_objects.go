package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (g *generator) budget() {
	g.covers("kubectl: quotas")
	g.kubectl("create namespace team")
	g.kubectl("create quota budget -n team --hard=%s", pick(g, "pods=2", "pods=3,count/deployments.apps=1", "requests.cpu=250m"))
	pod := podSpec()
	jsontree.Set(jsontree.Maps(pod, "containers")[0], "100m", "resources", "requests", "cpu")
	g.run("kubectl apply -n team -f -", replicasOf("Deployment", "greedy", g.between(1, 4), pod))
	g.kubectl("get deployment,rs -n team")
	g.oneOf("run extra --image=nginx:1.27 -n team", "create deployment second --image=nginx:1.27 -n team")
	g.oneOf("describe quota budget -n team", "get quota -n team", "get quota budget -n team -o yaml")
	g.oneOf("delete quota budget -n team", "scale deployment greedy --replicas=1 -n team", `patch quota budget -n team -p {"spec":{"hard":{"pods":"9"}}}`)
	g.kubectl("get pods,quota -n team")
}

func (g *generator) namespace() {
	g.covers("kubectl: namespaces")
	g.oneOf("run lost --image=nginx:1.27 -n trial", "create configmap lost -n trial", "get namespace trial")
	g.kubectl("create namespace trial")
	g.oneOf("create deployment guest --image=nginx:1.27 -n trial", "create secret generic guest --from-literal=a=b -n trial", "create namespace trial")
	g.oneOf("get namespaces", "get serviceaccounts,configmaps -n trial", "describe namespace trial", "get namespace trial -o yaml")
	g.kubectl("delete namespace trial")
	g.oneOf("get pods,secrets -n trial", "get namespace trial", "create configmap late -n trial")
}

func (g *generator) finalizers() {
	g.covers("kubectl: finalizers")
	held := pick(g, manifest("v1", "ConfigMap", "held", nil), manifest("v1", "Pod", "held", podSpec()), replicasOf("Deployment", "held", 1, podSpec()))
	jsontree.Set(held, list{"example.com/hold"}, "metadata", "finalizers")
	name := fmt.Sprint(held["kind"], "/held")
	g.run("kubectl create -f -", held)
	g.kubectl("delete %s", name)
	g.kubectl("get %s %s", name, pick(g, "", "-o jsonpath={.metadata.finalizers}", "-o yaml"))
	g.run("kubectl "+pick(g, "create", "apply")+" -f -", held)
	g.kubectl("patch %s %s", name, pick(g, `--type=merge -p {"metadata":{"finalizers":null}}`, `--type=json -p [{"op":"remove","path":"/metadata/finalizers"}]`))
	g.kubectl("get %s", name)
}

func (g *generator) services() {
	g.covers("kubectl: expose and autoscale")
	g.kubectl("create deployment api --image=nginx:1.27 --port=80 --replicas=%d", g.between(1, 2))
	g.oneOf("expose deployment api", "expose deployment api --port=8080 --target-port=80 --type=NodePort", "create service clusterip api --tcp=80:8080")
	g.oneOf("describe service api", "get service api -o yaml", "get services -o wide")
	for _, name := range []string{"left", "right"} {
		g.kubectl("create service nodeport %s --tcp=80 --node-port=%d", name, pick(g, 30001, 30001, 30002, 80))
	}
	g.oneOf("set selector service api app=other", "run probe --image=nginx:1.27 --port=80 --expose", "expose deployment api --name=second --dry-run=client -o yaml")
	g.kubectl("get services")
	g.kubectl("autoscale deployment api --min=1 --max=%d --cpu=%d%%", g.between(2, 5), g.between(40, 90))
	g.kubectl("get hpa api -o jsonpath={.spec.maxReplicas}")
	g.kubectl("delete hpa api")
}

func (g *generator) creators() {
	g.covers("kubectl: create and describe")
	kinds := []struct{ kind, create string }{
		{"configmap", "configmap made --from-literal=mode=fast"},
		{"secret", "secret generic made --from-literal=word=open"},
		{"secret", "secret docker-registry made --docker-username=u --docker-password=p"},
		{"serviceaccount", "serviceaccount made"},
		{"role", "role made --verb=get,list --resource=pods"},
		{"rolebinding", "rolebinding made --role=made --serviceaccount=default:made"},
		{"clusterrole", "clusterrole made --verb=get --resource=nodes"},
		{"clusterrolebinding", "clusterrolebinding made --clusterrole=view --user=jo"},
		{"priorityclass", "priorityclass made --value=1000"},
		{"poddisruptionbudget", "poddisruptionbudget made --selector=app=none --min-available=1"},
		{"ingress", "ingress made --rule=example.com/=api:80"},
		{"service", "service externalname made --external-name=example.com"},
	}
	for _, i := range g.Perm(len(kinds))[:4] {
		g.kubectl("create %s", kinds[i].create)
		g.kubectl(pick(g, "describe %s made", "get %s made", "get %s made -o yaml"), kinds[i].kind)
	}
}

func (g *generator) applying() {
	g.covers("kubectl: apply, replace and dry runs")
	version := func() tree {
		made := replicasOf("Deployment", "app", pick(g, 1, 2, 2, 3, -1), podSpec())
		jsontree.Set(made, tree{pick(g, "tier", "track"): "one"}, "metadata", "labels")
		return made
	}
	g.run("kubectl "+pick(g, "apply", "create", "apply --server-side")+" -f -", replicasOf("Deployment", "app", 2, podSpec()))
	g.oneOf("scale deployment app --replicas=3", "label deployment app tier=two", "scale deployment app --current-replicas=5 --replicas=1")
	for range 3 {
		g.run("kubectl "+pick(g, "apply", "apply", "replace", "apply --server-side", "apply --server-side --force-conflicts", "apply --dry-run=server", "apply --dry-run=client")+" -f -", version())
		g.oneOf("get deployment app --show-labels", "get deployment app -o json")
	}
}

func (g *generator) customKind() {
	g.covers("kubectl: CRDs")
	g.run("kubectl apply -f -", widgetCRD())
	for _, size := range []int{g.between(1, 5), pick(g, 0, 2, 7, 13)} {
		g.run("kubectl apply -f -", manifest("shop.example.com/v1", "Widget", "web", tree{"size": size}))
	}
	g.oneOf("label widgets --all tier=one", "delete widgets --all", "annotate widgets --all note=one")
	g.oneOf("get widgets", "get widgets -o yaml", "describe widget web")
	g.kubectl("delete crd widgets.shop.example.com")
	g.kubectl("get crds")
}
