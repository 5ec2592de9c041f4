apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: app-admin
  namespace: shop
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: app-admin
subjects:
- kind: ServiceAccount
  name: deployer
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: placeholder # set by graph.yaml
