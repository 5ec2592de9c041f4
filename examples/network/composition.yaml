apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: network
spec:
  compositeTypeRef: {apiVersion: example.org/v1alpha1, kind: VirtualNetwork}
  mode: Pipeline
  pipeline:
  - step: network
    functionRef: {name: function-resourcegraph}
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      options: {autoReady: true}
      resources:
      - id: vpc
        template:
          apiVersion: ec2.aws.upbound.io/v1beta1
          kind: VPC
          spec:
            forProvider:
              region: ${schema.spec.region}
              cidrBlock: 10.0.0.0/16
      - id: subnet
        template:
          apiVersion: ec2.aws.upbound.io/v1beta1
          kind: Subnet
          spec:
            forProvider:
              region: ${schema.spec.region}
              cidrBlock: 10.0.1.0/24
              # The subnet waits until AWS has given the VPC an id.
              vpcId: ${vpc.status.atProvider.id}
      status:
        vpcId: ${vpc.status.atProvider.id}
        subnetId: ${subnet.status.atProvider.id}
