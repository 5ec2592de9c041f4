apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: shop-vpc
  labels:
    example.org/network-id: shop
  annotations:
    kro.fn.crossplane.io/owner: xnetwork/shop
spec:
  forProvider:
    cidrBlock: 192.168.0.0/16
    enableDnsHostnames: true
    enableDnsSupport: true
    region: eu-west-1
