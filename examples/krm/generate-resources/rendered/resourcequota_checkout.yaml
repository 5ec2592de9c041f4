apiVersion: v1
kind: ResourceQuota
metadata:
  name: checkout
  labels:
    kro.run/collection-index: "0"
  annotations:
    kro.fn.crossplane.io/owner: team-spaces
spec:
  hard:
    pods: "40"
