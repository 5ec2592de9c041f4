apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    kro.fn.crossplane.io/owner: team-spaces
  labels:
    kro.run/collection-index: "0"
  name: checkout
spec:
  hard:
    pods: "40"
---
apiVersion: v1
kind: ResourceQuota
metadata:
  annotations:
    kro.fn.crossplane.io/owner: team-spaces
  labels:
    kro.run/collection-index: "1"
  name: search
spec:
  hard:
    pods: "25"
