# The network and the database are up, and the Deployment has rolled out.
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: VPC
metadata:
  name: billing-vpc
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: vpc}
status:
  atProvider: {id: vpc-0c58f2a7d94e1b630}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: billing-subnet-a
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: subnet-a}
  labels: {kro.run/collection-index: "0"}
status:
  atProvider: {id: subnet-01f6b8d3e5a9c7042}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: ec2.aws.m.upbound.io/v1beta1
kind: Subnet
metadata:
  name: billing-subnet-b
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: subnet-b}
  labels: {kro.run/collection-index: "1"}
status:
  atProvider: {id: subnet-0e24a9c6b7d1f8353}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: SubnetGroup
metadata:
  name: billing-subnets
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: subnetGroup}
status:
  atProvider: {id: billing-subnets}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  name: billing-db
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: database}
status:
  atProvider: {address: billing-db.example.org, port: 5432}
  conditions:
  - {type: Ready, status: "True", reason: Available}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: deployment}
spec: {replicas: 3}
status:
  updatedReplicas: 3
  availableReplicas: 3
  conditions:
  - {type: Available, status: "True"}
---
apiVersion: v1
kind: Service
metadata:
  name: billing
  namespace: finance
  annotations: {crossplane.io/composition-resource-name: service}
spec: {type: ClusterIP}
