# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: the image moves to the profile's registry, and stays there
  items: [package/profile.yaml, package/orders.yaml]
  steps:
  - assert: &moved
    - >-
      resources["Deployment/orders"].spec.template.spec.containers[0].image ==
      "012345678901.dkr.ecr.us-east-1.amazonaws.com/orders:2.3.1"
  - name: a second run
    assert: *moved

- name: the profile must be there
  items: [package/orders.yaml]
  steps:
  - fails: AWSProfile
