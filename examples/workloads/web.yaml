# The workload of most guide pages.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
spec:
  replicas: 6
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: server
          image: registry.example/shop/web:1.4
          args: [--port=8080]
          env:
            - name: LOG_LEVEL
              value: info
          resources:
            requests:
              cpu: "1"
              memory: 1Gi
