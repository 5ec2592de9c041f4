apiVersion: v1
data:
  LOG_LEVEL: info
  RETRIES: "3"
kind: ConfigMap
metadata:
  name: orders
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels:
      app: mailer
  template:
    metadata:
      labels:
        app: mailer
    spec:
      containers:
      - image: example.org/mailer:2.3.1
        name: mailer
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      annotations:
        example.org/config-hash: "5161955016438327"
      labels:
        app: orders
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: orders
        image: example.org/orders:2.3.1
        name: orders
