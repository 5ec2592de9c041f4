# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: the group is named after the project
  items: [package/context.yaml, package/rolebinding.yaml]
  steps:
  - assert:
    - resources["RoleBinding/shop/app-admin"].subjects[1].name == "project-namespace-app-admin@domain"
