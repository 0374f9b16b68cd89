# A kind whose replica count Karmada cannot find by itself.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workerpools.queue.example.com
spec:
  group: queue.example.com
  scope: Namespaced
  names: {kind: WorkerPool, plural: workerpools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                workers: {type: integer, minimum: 0}
