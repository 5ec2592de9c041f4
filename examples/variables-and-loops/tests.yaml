# yaml-language-server: $schema=../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: composition.yaml
xrd: xrd.yaml
requiredSchemas: [schemas]
tests:
- name: the VPC goes when it is switched off
  xr: xr.yaml
  steps:
  - assert:
    - resources.machine.spec.forProvider.instanceType == "t3.large"
    - resources.vpc.spec.forProvider.tags.costCentre == "shared"
  - xr: {spec: {ownVpc: false, size: null}}
    assert:
    - deleted == ["vpc"]
    - resources.machine.spec.forProvider.instanceType == "t3.small"

- name: it renders what crossplane render does
  xr: xr.yaml
  observedResources: [observed.yaml]
  context:
    example.org/billing: {costCentre: cc-4410}
  steps:
  - snapshot: expected.yaml
