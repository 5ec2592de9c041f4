apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraph
metadata:
  name: admin-group
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
resources:
- id: cloud
  externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: cloud}}
- id: pkg
  externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: kptfile.kpt.dev}}
patches:
- target: {kind: RoleBinding, metadata: {name: app-admin}}
  set:
  - path: subjects.[kind=Group].name
    value: ${cloud.data.projectID}-${pkg.data.name}-${self.roleRef.name}@${cloud.data.domain}
