# Written by `docproof record`. Do not edit it: `docproof check --live` compares it with the release's programs.
version: 1
karmada: v1.13.0
kubernetes: v1.35.4
examples:
  1ddbc8f59e5f7413689fa3257d1644a1:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [replicas, east, west]
          - ["2", "2", "0"]
          - ["5", "4", "1"]
        split:
          places: [east, west]
          rows:
            - {replicas: 2, outcomes: [{shares: [2, 0], policy: example}]}
            - {replicas: 5, outcomes: [{shares: [4, 1], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster east, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster west, origin: shorthand}
  28256d4ea93dbf9a83189378c731b427:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [replicas, a, b, c]
          - ["1", 1 or 0 or 0, 0 or 1 or 0, 0 or 0 or 1]
        split:
          places: [a, b, c]
          rows:
            - {replicas: 1, outcomes: [{shares: [1, 0, 0], policy: example}, {shares: [0, 1, 0], policy: example}, {shares: [0, 0, 1], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster a, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster b, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster c, origin: shorthand}
  2c136d96bd6b29e7f109620a9a5410b7:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [step, east, west]
          - [start, "3", "3"]
          - [taint west, "6", "0"]
        split:
          places: [east, west]
          rows:
            - {step: start, replicas: 6, outcomes: [{shares: [3, 3], policy: example}]}
            - {step: taint west, replicas: 6, outcomes: [{shares: [6, 0], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster east, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster west, origin: shorthand}
  4d6921c74d82c708c320c5476899da40:
    about: block
    status: partial
    reason: parts are left out, and were assumed
    counts: {objects: 1, partial: 1, policies: 1, policiesRun: 1}
  6fa4648606c9233e12ce50fb7048a8d0:
    about: block
    status: partial
    reason: parts are left out, and were assumed
    counts: {objects: 1, partial: 1, policies: 1, policiesRun: 1}
  783685a53860fbd1bab4251c4cb16aef:
    about: placement
    status: verified
    results:
      - subject: apps/v1 Deployment web
        table:
          - [replicas, main, a, b]
          - ["50", "50", "0", "0"]
        split:
          places: [main, a, b]
          rows:
            - {replicas: 50, outcomes: [{shares: [50, 0, 0], policy: example}]}
        inputs:
          - {object: apps/v1 Deployment web, origin: written}
          - {object: policy.karmada.io/v1alpha1 PropagationPolicy example, origin: completed}
          - {object: cluster.karmada.io/v1alpha1 Cluster main, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster a, origin: shorthand}
          - {object: cluster.karmada.io/v1alpha1 Cluster b, origin: shorthand}
  c54f9a12223761ffd475026e49d97c7b:
    about: block
    status: partial
    reason: parts are left out, and were assumed
    counts: {objects: 1, partial: 1, policies: 1, policiesRun: 1}
