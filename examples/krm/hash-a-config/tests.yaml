# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: only the Deployment that reads the config gets its hash
  items: [package/config.yaml, package/deployments.yaml]
  steps:
  - assert:
    - size(resources["Deployment/orders"].spec.template.metadata.annotations["example.org/config-hash"]) == 16
    - '!has(resources["Deployment/mailer"].spec.template.metadata.annotations)'
