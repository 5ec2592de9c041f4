apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: workers.example.org
spec:
  group: example.org
  names: {kind: Worker, plural: workers}
  scope: Namespaced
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
              size: {type: string, description: "small, medium or large. Anything else counts as small."}
              ownVpc: {type: boolean, description: Gives the worker a VPC of its own.}
          status:
            type: object
            properties:
              roleArn: {type: string}
              instanceState: {type: string}
              liveResources: {type: integer}
