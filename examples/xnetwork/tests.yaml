# yaml-language-server: $schema=../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: composition.yaml
xrd: xrd.yaml
requiredSchemas: [schemas]
tests:
- name: the resources that another function composed are taken over
  xr: xr.yaml
  observedResources: [observed.yaml]
  steps:
  - assert:
    - deleted == []
    snapshot: expected.yaml

- name: a network is at most a /16, and in the EU
  xr: xr.yaml
  steps:
  - xr: {spec: {cidrBlock: 10.0.0.0/8}}
    fails: no VPC larger than a /16
  - xr: {spec: {cidrBlock: null, region: us-east-1}}
    fails: Networks stay in the EU
