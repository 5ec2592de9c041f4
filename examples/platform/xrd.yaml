apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: stacks.example.org
spec:
  group: example.org
  names: {kind: Stack, plural: stacks}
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
            required: [environment, image, passwordSecretName]
            properties:
              environment: {type: string, description: Picks the EnvironmentConfig with this label.}
              image: {type: string}
              replicas: {type: integer, default: 2}
              storageGiB: {type: integer, default: 20}
              passwordSecretName: {type: string, description: A Secret whose key password is the database's password.}
          status:
            type: object
            properties:
              databaseHost: {type: string}
              subnetIds:
                type: array
                items: {type: string}
