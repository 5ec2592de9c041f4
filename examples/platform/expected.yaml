---
apiVersion: example.org/v1alpha1
kind: Stack
metadata:
  name: billing
  namespace: finance
spec:
  crossplane:
    resourceRefs:
    - apiVersion: apps/v1
      kind: Deployment
      name: billing
    - apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: Subnet
      name: billing-subnet-a
    - apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: Subnet
      name: billing-subnet-b
    - apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: VPC
      name: billing-vpc
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-0d42b51a0dcc
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-0eafcb90afed
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-23670087d62b
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-7bdcff0facc5
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-b78aa6c5baf7
    - apiVersion: protection.crossplane.io/v1beta1
      kind: Usage
      name: billing-e92891207777
    - apiVersion: rds.aws.m.upbound.io/v1beta1
      kind: Instance
      name: billing-db
    - apiVersion: rds.aws.m.upbound.io/v1beta1
      kind: SubnetGroup
      name: billing-subnets
    - apiVersion: v1
      kind: Secret
      name: billing-database
    - apiVersion: v1
      kind: Service
      name: billing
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
    reason: RulesPassed
    status: "True"
    type: Validated
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: Available
    status: "True"
    type: Ready
  databaseHost: billing-db.example.org
  subnetIds:
  - subnet-01f6b8d3e5a9c7042
  - subnet-0e24a9c6b7d1f8353
---
apiVersion: v1
data:
  PGHOST: YmlsbGluZy1kYi5leGFtcGxlLm9yZw==
  PGPASSWORD: ZXhhbXBsZS1vbmx5
  PGPORT: NTQzMg==
  PGUSER: YXBw
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection-secret
  labels:
    crossplane.io/composite: billing
  name: billing-database
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
type: connection.crossplane.io/v1alpha1
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: database
  labels:
    crossplane.io/composite: billing
  name: billing-db
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  forProvider:
    allocatedStorage: 50
    dbSubnetGroupName: billing-subnets
    engine: postgres
    instanceClass: db.t4g.medium
    passwordSecretRef:
      key: password
      name: billing-password
    region: eu-west-1
    username: app
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-staging
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: database-subnetGroup-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-0d42b51a0dcc
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: Instance
    resourceRef:
      name: billing-db
  of:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: SubnetGroup
    resourceRef:
      name: billing-subnets
  replayDeletion: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    crossplane.io/composition-resource-name: deployment
  labels:
    crossplane.io/composite: billing
  name: billing
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  replicas: 3
  selector:
    matchLabels:
      app: billing
  template:
    metadata:
      labels:
        app: billing
    spec:
      containers:
      - envFrom:
        - secretRef:
            name: billing-database
        image: registry.example.org/billing:1.12.0
        name: app
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: deployment-database-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-23670087d62b
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: apps/v1
    kind: Deployment
    resourceRef:
      name: billing
  of:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: Instance
    resourceRef:
      name: billing-db
  replayDeletion: true
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: service
  labels:
    crossplane.io/composite: billing
  name: billing
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  ports:
  - port: 80
    targetPort: 8080
  selector:
    app: billing
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnet-a
  labels:
    crossplane.io/composite: billing
    kro.run/collection-index: "0"
  name: billing-subnet-a
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  forProvider:
    availabilityZone: eu-west-1a
    cidrBlock: 10.20.0.0/20
    region: eu-west-1
    vpcId: vpc-0c58f2a7d94e1b630
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-staging
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnet-a-vpc-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-7bdcff0facc5
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    resourceRef:
      name: billing-subnet-a
  of:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: VPC
    resourceRef:
      name: billing-vpc
  replayDeletion: true
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnet-b
  labels:
    crossplane.io/composite: billing
    kro.run/collection-index: "1"
  name: billing-subnet-b
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  forProvider:
    availabilityZone: eu-west-1b
    cidrBlock: 10.20.16.0/20
    region: eu-west-1
    vpcId: vpc-0c58f2a7d94e1b630
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-staging
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnet-b-vpc-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-0eafcb90afed
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    resourceRef:
      name: billing-subnet-b
  of:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: VPC
    resourceRef:
      name: billing-vpc
  replayDeletion: true
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnetGroup
  labels:
    crossplane.io/composite: billing
  name: billing-subnets
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  forProvider:
    region: eu-west-1
    subnetIds:
    - subnet-01f6b8d3e5a9c7042
    - subnet-0e24a9c6b7d1f8353
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-staging
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnetGroup-subnet-a-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-e92891207777
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: SubnetGroup
    resourceRef:
      name: billing-subnets
  of:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    resourceRef:
      name: billing-subnet-a
  replayDeletion: true
---
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnetGroup-subnet-b-usage
  generateName: billing-
  labels:
    crossplane.io/composite: billing
  name: billing-b78aa6c5baf7
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  by:
    apiVersion: rds.aws.m.upbound.io/v1beta1
    kind: SubnetGroup
    resourceRef:
      name: billing-subnets
  of:
    apiVersion: ec2.aws.m.upbound.io/v1beta1
    kind: Subnet
    resourceRef:
      name: billing-subnet-b
  replayDeletion: true
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: VPC
metadata:
  annotations:
    crossplane.io/composition-resource-name: vpc
  labels:
    crossplane.io/composite: billing
  name: billing-vpc
  namespace: finance
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Stack
    name: billing
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  forProvider:
    cidrBlock: 10.20.0.0/16
    region: eu-west-1
  providerConfigRef:
    kind: ClusterProviderConfig
    name: aws-staging
