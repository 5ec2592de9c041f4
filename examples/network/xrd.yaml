apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: virtualnetworks.example.org
spec:
  group: example.org
  names: {kind: VirtualNetwork, plural: virtualnetworks}
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [region]
            properties:
              region: {type: string}
          status:
            type: object
            properties:
              vpcId: {type: string}
              subnetId: {type: string}
