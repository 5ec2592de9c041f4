apiVersion: v1
kind: ResourceQuota
metadata:
  name: search
  labels:
    kro.run/collection-index: "1"
  annotations:
    kro.fn.crossplane.io/owner: team-spaces
spec:
  hard:
    pods: "25"
