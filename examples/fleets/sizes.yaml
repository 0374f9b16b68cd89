# Three empty clusters that differ in size.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: small
spec:
  syncMode: Pull
status:
  resourceSummary:
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: medium
spec:
  syncMode: Pull
status:
  resourceSummary:
    allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: large
spec:
  syncMode: Pull
status:
  resourceSummary:
    allocatable: {cpu: "12", memory: 48Gi, pods: "110"}
