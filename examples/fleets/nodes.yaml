# Three empty nodes of one size: two in zone a, one in zone b.
apiVersion: v1
kind: Node
metadata:
  name: a1
  labels:
    topology.kubernetes.io/zone: a
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: a2
  labels:
    topology.kubernetes.io/zone: a
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: b1
  labels:
    topology.kubernetes.io/zone: b
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
