apiVersion: v1
kind: ServiceAccount
metadata:
  name: orders
  annotations:
    eks.amazonaws.com/role-arn: arn:aws:iam::012345678901:role/orders
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  labels:
    aws-account: "012345678901"
    aws-region: us-east-1
spec:
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers:
      - name: orders
        image: 012345678901.dkr.ecr.us-east-1.amazonaws.com/orders:2.3.1
      serviceAccountName: orders
