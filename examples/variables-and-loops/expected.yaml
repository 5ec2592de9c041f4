---
apiVersion: example.org/v1alpha1
kind: Worker
metadata:
  name: batch
  namespace: analytics
spec:
  crossplane:
    resourceRefs:
    - apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: Instance
      name: batch-5d1e0c9a77b2
    - apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: VPC
      name: batch-5b2603e7856e
    - apiVersion: iam.aws.m.upbound.io/v1beta1
      kind: RolePolicyAttachment
      name: batch-31f50884aba3
    - apiVersion: iam.aws.m.upbound.io/v1beta1
      kind: RolePolicyAttachment
      name: batch-7d9b42004924
    - apiVersion: iam.aws.m.upbound.io/v1beta1
      kind: RolePolicyAttachment
      name: batch-ba529e4e5ba9
    - apiVersion: iam.aws.m.upbound.io/v1beta1
      kind: Role
      name: batch-worker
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
    message: 'Unready resources: attachment-0, attachment-1, attachment-2, and 2 more'
    reason: Creating
    status: "False"
    type: Ready
  instanceState: pending
  liveResources: 2
  roleArn: arn:aws:iam::111122223333:role/batch-worker
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-0
  generateName: batch-
  labels:
    crossplane.io/composite: batch
    kro.run/collection-index: "0"
  name: batch-7d9b42004924
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    policyArn: arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore
    roleRef:
      name: batch-worker
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-1
  generateName: batch-
  labels:
    crossplane.io/composite: batch
    kro.run/collection-index: "1"
  name: batch-31f50884aba3
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    policyArn: arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy
    roleRef:
      name: batch-worker
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata:
  annotations:
    crossplane.io/composition-resource-name: attachment-2
  generateName: batch-
  labels:
    crossplane.io/composite: batch
    kro.run/collection-index: "2"
  name: batch-ba529e4e5ba9
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    policyArn: arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
    roleRef:
      name: batch-worker
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: machine
  labels:
    crossplane.io/composite: batch
  name: batch-5d1e0c9a77b2
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    ami: resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64
    instanceType: t3.large
    region: eu-north-1
    tags:
      costCentre: cc-4410
      worker: batch
---
apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  annotations:
    crossplane.io/composition-resource-name: role
  labels:
    crossplane.io/composite: batch
  name: batch-worker
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    assumeRolePolicy: '{"Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}],"Version":"2012-10-17"}'
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: VPC
metadata:
  annotations:
    crossplane.io/composition-resource-name: vpc
  generateName: batch-
  labels:
    crossplane.io/composite: batch
  name: batch-5b2603e7856e
  namespace: analytics
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Worker
    name: batch
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  forProvider:
    cidrBlock: 10.8.0.0/16
    region: eu-north-1
    tags:
      costCentre: cc-4410
      worker: batch
