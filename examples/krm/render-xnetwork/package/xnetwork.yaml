apiVersion: example.org/v1alpha1
kind: XNetwork
metadata:
  name: shop
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
spec:
  id: shop
