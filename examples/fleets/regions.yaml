# Five empty clusters in three regions. No two are the same size, so capacity settles every choice.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: paris
spec:
  syncMode: Pull
  region: europe
status:
  resourceSummary:
    allocatable: {cpu: "40", memory: 160Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: milan
spec:
  syncMode: Pull
  region: europe
status:
  resourceSummary:
    allocatable: {cpu: "30", memory: 120Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: ohio
spec:
  syncMode: Pull
  region: america
status:
  resourceSummary:
    allocatable: {cpu: "20", memory: 80Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: texas
spec:
  syncMode: Pull
  region: america
status:
  resourceSummary:
    allocatable: {cpu: "10", memory: 40Gi, pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  name: tokyo
spec:
  syncMode: Pull
  region: asia
status:
  resourceSummary:
    allocatable: {cpu: "5", memory: 20Gi, pods: "110"}
