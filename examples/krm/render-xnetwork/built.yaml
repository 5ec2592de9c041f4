apiVersion: ec2.aws.upbound.io/v1beta1
kind: InternetGateway
metadata:
  annotations:
    kro.fn.crossplane.io/owner: xnetwork/shop
  labels:
    example.org/network-id: shop
  name: shop-gateway
spec:
  forProvider:
    region: eu-west-1
    vpcIdRef:
      name: shop-vpc
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  annotations:
    kro.fn.crossplane.io/owner: xnetwork/shop
  labels:
    example.org/network-id: shop
  name: shop-vpc
spec:
  forProvider:
    cidrBlock: 192.168.0.0/16
    enableDnsHostnames: true
    enableDnsSupport: true
    region: eu-west-1
