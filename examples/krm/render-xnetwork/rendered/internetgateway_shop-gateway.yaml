apiVersion: ec2.aws.upbound.io/v1beta1
kind: InternetGateway
metadata:
  name: shop-gateway
  labels:
    example.org/network-id: shop
  annotations:
    kro.fn.crossplane.io/owner: xnetwork/shop
spec:
  forProvider:
    region: eu-west-1
    vpcIdRef:
      name: shop-vpc
