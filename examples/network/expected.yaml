---
apiVersion: example.org/v1alpha1
kind: VirtualNetwork
metadata:
  name: demo
spec:
  resourceRefs:
  - apiVersion: ec2.aws.upbound.io/v1beta1
    kind: Subnet
    name: demo-b9bac64c1664
  - apiVersion: ec2.aws.upbound.io/v1beta1
    kind: VPC
    name: demo-x7k2p
status:
  claimConditionTypes:
  - ResourcesRendered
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
    message: 'Unready resources: subnet'
    reason: Creating
    status: "False"
    type: Ready
  vpcId: vpc-04d1c7e9a2b35f608
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata:
  annotations:
    crossplane.io/composition-resource-name: subnet
  generateName: demo-
  labels:
    crossplane.io/composite: demo
  name: demo-b9bac64c1664
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualNetwork
    name: demo
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0001
spec:
  forProvider:
    cidrBlock: 10.0.1.0/24
    region: eu-central-1
    vpcId: vpc-04d1c7e9a2b35f608
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  annotations:
    crossplane.io/composition-resource-name: vpc
  labels:
    crossplane.io/composite: demo
  name: demo-x7k2p
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: VirtualNetwork
    name: demo
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0001
spec:
  forProvider:
    cidrBlock: 10.0.0.0/16
    region: eu-central-1
