apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: networks.bench.example.org
spec:
  group: bench.example.org
  names: { kind: Network, plural: networks }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                region: { type: string }
            status:
              type: object
              properties:
                vpcId: { type: string }
                routeId: { type: string }
