---
apiVersion: example.org/v1alpha1
kind: XNetwork
metadata:
  name: shop-q4m8z
spec:
  resourceRefs:
  - apiVersion: ec2.aws.upbound.io/v1beta1
    kind: InternetGateway
    name: gateway
  - apiVersion: ec2.aws.upbound.io/v1beta1
    kind: VPC
    name: vpc
status:
  claimConditionTypes:
  - ResourcesRendered
  - Validated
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
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: InternetGateway
metadata:
  annotations:
    crossplane.io/composition-resource-name: basic-gateway
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop-q4m8z
    example.org/network-id: shop
  name: gateway
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XNetwork
    name: shop-q4m8z
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0002
spec:
  forProvider:
    region: eu-west-1
    vpcIdRef:
      name: vpc
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  annotations:
    crossplane.io/composition-resource-name: basic-vpc
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
    crossplane.io/composite: shop-q4m8z
    example.org/network-id: shop
  name: vpc
  ownerReferences:
  - apiVersion: example.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: XNetwork
    name: shop-q4m8z
    uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0002
spec:
  forProvider:
    cidrBlock: 192.168.0.0/16
    enableDnsHostnames: true
    enableDnsSupport: true
    region: eu-west-1
