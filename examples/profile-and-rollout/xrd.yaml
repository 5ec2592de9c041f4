apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: apps.example.org
spec:
  group: example.org
  names: {kind: App, plural: apps}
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
            required: [profile, image]
            properties:
              profile: {type: string, description: The name of an AWSProfile in the namespace platform.}
              image: {type: string, description: Its registry is replaced by that of the profile.}
              config:
                type: object
                additionalProperties: {type: string}
          status:
            type: object
            properties:
              configHash: {type: string}
