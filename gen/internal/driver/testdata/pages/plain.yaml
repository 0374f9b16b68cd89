%YAML 1.1
---
apiVersion: v1
kind: Service
metadata: {name: ended}
spec: {} @@ invalid "spec.ports"
...
---
apiVersion: v1
kind: ConfigMap
metadata: {name: twice}
...
apiVersion: v1
kind: ConfigMap
metadata:
  name: twice @@ replaced
  namespace: default
