apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraph
metadata:
  name: config-hash
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
resources:
- id: config
  externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: orders}}
patches:
- target:
    kind: Deployment
    where: ${self.spec.template.spec.containers.exists(c, c.envFrom.exists(e, e.configMapRef.name == config.metadata.name))}
  set:
  # A new hash is a new pod template, which rolls the pods.
  - path: spec.template.metadata.annotations.[example.org/config-hash]
    value: ${"%x".format([hash.sha256(json.marshal(config.data))]).substring(0, 16)}
