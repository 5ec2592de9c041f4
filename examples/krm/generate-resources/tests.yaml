# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: each team gets a quota
  items: []
  steps:
  - assert:
    - resources["ResourceQuota/checkout"].spec.hard.pods == "40"
    - resources["ResourceQuota/search"].spec.hard.pods == "25"
