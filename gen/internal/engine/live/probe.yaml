# The examples that a control plane is tried with before any page.
placement:
  - &cluster
    apiVersion: cluster.karmada.io/v1alpha1
    kind: Cluster
    metadata: {name: a}
    spec: {syncMode: Pull}
    status: {resourceSummary: {allocatable: {pods: "110"}}}
  - {<<: *cluster, metadata: {name: b}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 6
      selector: {matchLabels: {app: web}}
      template: &pod
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: web}]}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  - {apiVersion: v1, kind: Secret, metadata: {name: nowhere}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: weights}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
      placement:
        replicaScheduling:
          replicaSchedulingType: Divided
          replicaDivisionPreference: Weighted
          weightPreference:
            staticWeightList:
              - {targetCluster: {clusterNames: [a]}, weight: 2}
              - {targetCluster: {clusterNames: [b]}, weight: 1}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: one}
    spec:
      resourceSelectors: [{apiVersion: v1, kind: ConfigMap}]
      placement: {clusterAffinity: {clusterNames: [b]}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: none}
    spec:
      resourceSelectors: [{apiVersion: v1, kind: Secret}]
      placement: {clusterAffinity: {clusterNames: [absent]}}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: OverridePolicy
    metadata: {name: label}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
      overrideRules:
        - targetCluster: {clusterNames: [b]}
          overriders: {labelsOverrider: [{operator: add, value: {overridden: "yes"}}]}
tie:
  - *cluster
  - {<<: *cluster, metadata: {name: b}}
  - {<<: *cluster, metadata: {name: c}}
  - {<<: *cluster, metadata: {name: d}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: *pod}
  - apiVersion: policy.karmada.io/v1alpha1
    kind: PropagationPolicy
    metadata: {name: even}
    spec:
      resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
      placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}
