# Written by `docproof record`. Do not edit it: `docproof check --live` compares it with the release's programs.
version: 1
karmada: v1.16.0
kubernetes: v1.35.4
examples:
  041f97e0e68c92acaa0503c0210312ac:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [replicas, main, a, b]
          - ["50", "49", 1 or 0, 0 or 1]
        split:
          places: [main, a, b]
          rows:
            - {replicas: 50, outcomes: [{shares: [49, 1, 0], policy: example}, {shares: [49, 0, 1], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster main, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster a, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster b, origin: shorthand}
  2efea55efe77ed60f3e92d1151e5ae74:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [step, east, west]
          - [start, "3", "3"]
          - [taint west, "3", "3"]
        split:
          places: [east, west]
          rows:
            - {step: start, replicas: 6, outcomes: [{shares: [3, 3], policy: example}]}
            - {step: taint west, replicas: 6, outcomes: [{shares: [3, 3], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster east, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster west, origin: shorthand}
    findings:
      - rule: no-effect
        message: 'step 1 (taint west) decides nothing: the NoExecute taint on west evicts nothing: eviction needs the gate Failover and the flag enable-no-execute-taint-eviction'
        detail: step 1
  736e36c547cfa97c47f05fab5be02817:
    about: rejected
    status: verified
    results:
      - subject: policy.karmada.io/v1alpha1 PropagationPolicy example
        text: unknown field "spec.placement.clusterAffinities[0].overflowAffinities"
        message: unknown field "spec.placement.clusterAffinities[0].overflowAffinities"
  8ab243759404effe686ae1e95b6e546b:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [replicas, a, b, c]
          - ["1", 1 or 0, "0", 0 or 1]
        split:
          places: [a, b, c]
          rows:
            - {replicas: 1, outcomes: [{shares: [1, 0, 0], policy: example}, {shares: [0, 0, 1], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster a, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster b, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster c, origin: shorthand}
