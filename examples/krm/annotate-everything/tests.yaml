# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: every resource gets the value
  items: [package/app.yaml]
  functionConfig: package/value.yaml
  steps:
  - assert:
    - size(resources) == 2
    - resources.all(key, resources[key].metadata.annotations.foo == "hello world")
