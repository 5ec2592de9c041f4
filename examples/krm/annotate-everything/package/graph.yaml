apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraph
metadata:
  name: annotate
  annotations:
    config.kubernetes.io/local-config: "true"
patches:
# With no target, a patch applies to every resource.
- body:
    metadata:
      annotations:
        foo: ${schema.data.value}
