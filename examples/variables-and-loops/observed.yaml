apiVersion: iam.aws.m.upbound.io/v1beta1
kind: Role
metadata:
  name: batch-worker
  namespace: analytics
  annotations: {crossplane.io/composition-resource-name: role}
status:
  atProvider: {arn: "arn:aws:iam::111122223333:role/batch-worker"}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  name: batch-5d1e0c9a77b2
  namespace: analytics
  annotations: {crossplane.io/composition-resource-name: machine}
status:
  atProvider: {instanceState: pending}
  conditions:
  - {type: Ready, status: "False", reason: Creating}
