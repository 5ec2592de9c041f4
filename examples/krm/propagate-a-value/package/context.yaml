apiVersion: v1
kind: ConfigMap
metadata:
  name: cloud
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  projectID: project
  domain: domain
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kptfile.kpt.dev
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  name: namespace
