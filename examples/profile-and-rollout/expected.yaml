---
apiVersion: example.org/v1alpha1
kind: App
metadata:
  name: checkout
  namespace: shop
spec:
  crossplane:
    resourceRefs:
    - apiVersion: apps/v1
      kind: Deployment
      name: checkout
    - apiVersion: v1
      kind: ConfigMap
      name: checkout
    - apiVersion: v1
      kind: ServiceAccount
      name: checkout
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Rendered
    status: "True"
    type: ResourcesRendered
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Unready resources: deployment'
    reason: Creating
    status: "False"
    type: Ready
  configHash: 277f5800c0c1eebb
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    crossplane.io/composition-resource-name: account
    eks.amazonaws.com/role-arn: arn:aws:iam::011122223333:role/checkout
  labels:
    crossplane.io/composite: checkout
  name: checkout
  namespace: shop
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: App
    name: checkout
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0004
---
apiVersion: v1
data:
  CURRENCY: EUR
  LOG_LEVEL: info
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: config
  labels:
    crossplane.io/composite: checkout
  name: checkout
  namespace: shop
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: App
    name: checkout
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0004
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    crossplane.io/composition-resource-name: deployment
  labels:
    crossplane.io/composite: checkout
    example.org/aws-region: eu-west-1
  name: checkout
  namespace: shop
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: App
    name: checkout
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0004
spec:
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      annotations:
        example.org/config-hash: 277f5800c0c1eebb
      labels:
        app: checkout
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: checkout
        image: 011122223333.dkr.ecr.eu-west-1.amazonaws.com/checkout:2.7.1
        name: app
      serviceAccountName: checkout
