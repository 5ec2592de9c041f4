# The VPC exists and has an id. The subnet does not exist yet.
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata:
  name: demo-x7k2p
  annotations: {crossplane.io/composition-resource-name: vpc}
spec:
  forProvider: {region: eu-central-1, cidrBlock: 10.0.0.0/16}
status:
  atProvider: {id: vpc-04d1c7e9a2b35f608}
  conditions:
  - {type: Ready, status: "True", reason: Available}
