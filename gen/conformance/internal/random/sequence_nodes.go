package random

import "github.com/docproof/docproof/gen/internal/util/jsontree"

func (g *generator) nodeLabels() {
	g.covers("kubectl: node labels and affinity")
	g.kubectl("label node %s disk=ssd", pick(g, workers...))
	g.kubectl("label node %s disk=%s", pick(g, workers...), pick(g, "ssd", "hdd"))
	term := func(key, value string) tree {
		return tree{"matchExpressions": list{tree{"key": key, "operator": pick(g, "In", "In", "NotIn"), "values": list{value}}}}
	}
	const required, preferred = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"
	neighbours := tree{"labelSelector": tree{"matchLabels": tree{"app": "picky"}}, "topologyKey": pick(g, "zone", "kubernetes.io/hostname")}
	pod := podSpec()
	pod["affinity"] = pick(g,
		tree{"nodeAffinity": tree{required: tree{"nodeSelectorTerms": list{term("disk", pick(g, "ssd", "nvme"))}}}},
		tree{"nodeAffinity": tree{preferred: list{
			tree{"weight": g.between(1, 100), "preference": term("disk", "ssd")}, tree{"weight": g.between(1, 100), "preference": term("zone", "east")},
		}}},
		tree{"podAntiAffinity": tree{required: list{neighbours}}},
		tree{"podAffinity": tree{required: list{neighbours}}},
	)
	g.run("kubectl apply -f -", replicasOf("Deployment", "picky", g.between(1, 4), pod))
	g.kubectl("get pods -l app=picky -o wide")
	g.kubectl("label node %s %s", pick(g, workers...), pick(g, "disk=nvme --overwrite", "disk-", "zone=north --overwrite"))
	g.oneOf("get nodes -L disk,zone", "get nodes -l disk", "get nodes --show-labels")
	g.kubectl("get pods -l app=picky -o wide")
	g.kubectl("get deployment picky")
}

func (g *generator) taints() {
	g.covers("kubectl: taints")
	g.kubectl("run early --image=nginx:1.27")
	effect := pick(g, "NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule")
	g.kubectl("taint nodes %s team=blue:%s", pick(g, "--all", "worker1 worker2", "worker3"), effect)
	pod := podSpec()
	pod["tolerations"] = list{tree{"key": "team", "value": pick(g, "blue", "blue", "red"), "effect": effect}}
	g.run("kubectl create -f -", manifest("v1", "Pod", "tolerant", pod))
	g.kubectl("run late --image=nginx:1.27")
	g.kubectl("get pods -o wide")
	g.oneOf("describe pod late", "get events --field-selector=involvedObject.name=late", "get nodes -o jsonpath={.items[*].spec.taints[*].key}", "describe node worker3")
	g.kubectl("taint nodes worker1 %s", pick(g, "team-", "team:"+effect+"-"))
	g.kubectl("get pods -o wide")
}

func (g *generator) maintenance() {
	g.covers("kubectl: cordon and drain")
	g.kubectl("create deployment shop --image=nginx:1.27 --replicas=%d", g.between(1, 4))
	first := pick(g, workers...)
	g.kubectl("cordon %s", pick(g, first, "worker1 worker2", "-l zone=east"))
	g.kubectl("get pods -l app=shop -o wide")
	g.kubectl("drain %s --ignore-daemonsets --force", pick(g, workers...))
	g.kubectl("get nodes")
	g.kubectl("get pods -o wide")
	g.kubectl("uncordon %s", first)
	g.oneOf("get pods -l app=shop -o wide", "get deployment shop")
}

func (g *generator) crowding() {
	g.covers("kubectl: requests and preemption")
	large := func() tree {
		pod := podSpec()
		jsontree.Set(jsontree.Maps(pod, "containers")[0], pick(g, "2500m", "3", "5"), "resources", "requests", "cpu")
		return pod
	}
	g.run("kubectl apply -f -", replicasOf("Deployment", "large", g.between(2, 4), large()))
	g.kubectl("get pods -l app=large -o wide")
	g.kubectl("create priorityclass urgent --value=1000 --preemption-policy=%s", pick(g, "PreemptLowerPriority", "PreemptLowerPriority", "Never"))
	pod := large()
	pod["priorityClassName"] = "urgent"
	g.run("kubectl create -f -", manifest("v1", "Pod", "urgent", pod))
	g.oneOf("describe pod urgent", "get pod urgent -o jsonpath={.status.conditions[0].message}", "get deployment large")
	g.kubectl("get pods -o wide")
	g.kubectl("delete deployment large")
	g.kubectl("get pod urgent")
}
