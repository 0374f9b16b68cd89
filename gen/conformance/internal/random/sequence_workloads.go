package random

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func (g *generator) rollout() {
	g.covers("kubectl: rollouts")
	g.kubectl("create deployment web --image=nginx:1.26 --replicas=%d", g.between(1, 3))
	paused := g.oneIn(3)
	if paused {
		g.kubectl("rollout pause deployment/web")
	}
	g.oneOf("set image deployment/web nginx=nginx:1.27", "set env deployment/web MODE=fast", "set resources deployment/web --limits=memory=64Mi", "rollout restart deployment/web")
	g.oneOf("get rs -l app=web", "get deployment web -o wide")
	if paused {
		g.kubectl("rollout resume deployment/web")
	}
	g.kubectl("rollout status deployment/web")
	g.oneOf("rollout undo deployment/web", "rollout undo deployment/web --to-revision=7", "annotate deployment/web kubernetes.io/change-cause=upgrade")
	g.kubectl("rollout history deployment/web")
	g.kubectl("scale deployment web --replicas=%d", g.between(0, 4))
	g.oneOf("describe deployment web", "get deployment web -o yaml", "get rs,pods -l app=web", "get events --field-selector=involvedObject.name=web")
	if g.oneIn(2) {
		g.kubectl("delete deployment web --cascade=%s", pick(g, "orphan", "foreground", "background"))
		g.kubectl("get deploy,rs,pods -l app=web")
	}
}

func (g *generator) statefulSet() {
	g.covers("kubectl: StatefulSets")
	set := replicasOf("StatefulSet", "db", g.between(2, 3), podSpec())
	jsontree.Set(set, pick(g, "OrderedReady", "Parallel"), "spec", "podManagementPolicy")
	jsontree.Set(set, pick(g, tree{"type": "OnDelete"}, tree{"rollingUpdate": tree{"partition": g.between(0, 2)}}), "spec", "updateStrategy")
	g.run("kubectl apply -f -", set)
	g.kubectl("set image statefulset/db main=nginx:1.28")
	g.oneOf("delete pod db-0", "delete pod db-1", fmt.Sprint("scale statefulset db --replicas=", g.between(1, 4)))
	g.kubectl("get pods -l app=db -o custom-columns=NAME:.metadata.name,IMAGE:.spec.containers[0].image,NODE:.spec.nodeName")
	g.oneOf("get statefulset db -o wide", "describe statefulset db", "get statefulset db -o yaml")
	g.oneOf("rollout history statefulset/db", "wait --for=condition=Ready pod/db-0", "describe pod db-0", "get pod db-0 -o yaml")
}

func (g *generator) daemonSet() {
	g.covers("kubectl: DaemonSets")
	pod := podSpec()
	if g.oneIn(2) {
		pod["nodeSelector"] = tree{"zone": pick(g, zones...)}
	}
	g.run("kubectl apply -f -", controllerOf("DaemonSet", "agent", pod))
	g.kubectl("get daemonset agent")
	g.kubectl("label node %s %s", pick(g, workers...), pick(g, "zone-", "zone=east --overwrite", "zone=west --overwrite"))
	g.kubectl("get pods -l app=agent -o wide")
	g.oneOf("set image daemonset/agent main=nginx:1.28", "rollout restart daemonset/agent", "delete pods -l app=agent")
	g.oneOf("rollout status daemonset/agent", "rollout history daemonset/agent")
	g.oneOf("get daemonset agent -o wide", "describe daemonset agent", "get daemonset agent -o yaml")
}

func (g *generator) job() {
	g.covers("kubectl: Jobs")
	pod := podSpec()
	pod["restartPolicy"] = "Never"
	suspended := g.oneIn(3)
	g.run("kubectl create -f -", manifest("batch/v1", "Job", "batch", tree{
		"completions": g.between(1, 3), "parallelism": g.between(1, 2), "completionMode": pick(g, "Indexed", "NonIndexed"),
		"suspend": suspended, "template": tree{"spec": pod},
	}))
	if suspended {
		g.kubectl("get jobs")
		g.kubectl(`patch job batch -p {"spec":{"suspend":false}}`)
	}
	g.kubectl("wait --for=condition=complete job/batch")
	g.kubectl("get pods -l job-name=batch")
	g.oneOf("describe job batch", "get job batch -o yaml", "get job batch -o jsonpath={.status.succeeded}")
	g.oneOf("create job once --image=busybox:1.36 -- echo hello", "delete job batch", "create cronjob nightly --image=busybox:1.36 --schedule=@yearly")
	g.kubectl("get jobs,cronjobs")
}
