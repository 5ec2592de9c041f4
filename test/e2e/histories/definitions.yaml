apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: sites.histories.example.org
spec:
  group: histories.example.org
  names: { kind: Site, plural: sites }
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
                size: { type: integer }
                name: { type: string }
                note: { type: string }
                zones: { type: array, items: { type: string } }
                tags: { type: object, additionalProperties: { type: string } }
                excluded: { type: array, items: { type: string } }
                restarts: { type: integer }
            status:
              type: object
              properties:
                seen:
                  type: object
                  properties:
                    generation: { type: integer }
                    removed: { type: string }
                    policy: { type: string }
                    resources: { type: array, items: { type: string } }
---
# Every custom kind is a copy of this, under its own name.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: parts.example.org
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: { type: integer }
                tier: { type: string, default: basic }
                engineVersion: { type: string }
                granularMap: { type: object, additionalProperties: { type: string } }
                atomicMap: { type: object, additionalProperties: { type: string }, x-kubernetes-map-type: atomic }
                granularObject:
                  type: object
                  properties: &settings
                    mode: { type: string, default: auto }
                    team: { type: string }
                    stage: { type: string }
                    note: { type: string }
                    provider: { type: string }
                atomicObject: { type: object, properties: *settings, x-kubernetes-map-type: atomic }
                atomicList: { type: array, items: { type: string } }
                setList: { type: array, items: { type: string }, x-kubernetes-list-type: set }
                keyedList:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, protocol]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string }
                      protocol: { type: string, default: TCP }
                      port: { type: integer, default: 80 }
                      settings: { type: object, properties: *settings }
            status:
              type: object
              properties:
                id: { type: string }
                ready: { type: boolean }
