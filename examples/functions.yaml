apiVersion: pkg.crossplane.io/v1beta1
kind: Function
metadata:
  name: function-resourcegraph
  annotations:
    # `crossplane render` dials localhost:9443, where `npm start` listens, and pulls no package.
    render.crossplane.io/runtime: Development
spec:
  package: function-resourcegraph
