# Both were composed by a function-kcl step whose input is named "basic".
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: vpc
  annotations: {crossplane.io/composition-resource-name: basic-vpc}
spec:
  forProvider: {region: eu-west-1, cidrBlock: 192.168.0.0/16, enableDnsHostnames: true, enableDnsSupport: true}
status:
  atProvider: {id: vpc-0b72e5d81c9f4a366}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: InternetGateway
metadata:
  name: gateway
  annotations: {crossplane.io/composition-resource-name: basic-gateway}
spec:
  forProvider:
    region: eu-west-1
    vpcIdRef: {name: vpc}
status:
  atProvider: {id: igw-09e3a6c4f1d7b2580}
  conditions:
  - {type: Ready, status: "True", reason: Available}
