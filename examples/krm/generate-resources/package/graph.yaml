apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraph
metadata:
  name: team-spaces
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
resources:
- id: teams
  def:
    pods: {checkout: 40, search: 25}
- id: quota
  forEach:
  - team: ${teams.pods.map(name, name)}
  template:
    apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: ${team}
    spec:
      hard:
        pods: ${string(teams.pods[team])}
