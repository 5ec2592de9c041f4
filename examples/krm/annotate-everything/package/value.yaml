# This is not a graph, so as the function's config it is what the graph reads as schema.
apiVersion: example.org/v1
kind: Annotation
metadata:
  name: foo
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
data:
  value: hello world
