apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
      annotations:
        example.org/config-hash: "5161955016438327"
    spec:
      containers:
      - name: orders
        image: example.org/orders:2.3.1
        envFrom:
        - configMapRef: {name: orders}
---
# It does not read the ConfigMap, so it gets no hash.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels: {app: mailer}
  template:
    metadata:
      labels: {app: mailer}
    spec:
      containers:
      - name: mailer
        image: example.org/mailer:2.3.1
