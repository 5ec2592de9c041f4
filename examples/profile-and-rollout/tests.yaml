# yaml-language-server: $schema=../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: composition.yaml
xrd: xrd.yaml
requiredSchemas: [schemas]
tests:
- name: the pods roll when the config changes, and only then
  xr: xr.yaml
  requiredResources: [required.yaml]
  steps:
  - simulate: true
    assert:
    - &original resources.deployment.spec.template.metadata.annotations["example.org/config-hash"] == "277f5800c0c1eebb"
  - xr: {spec: {image: registry.example.org/checkout:2.8.0}}
    assert:
    - resources.deployment.spec.template.spec.containers[0].image.endsWith(".amazonaws.com/checkout:2.8.0")
    - *original
  - xr: {spec: {config: {LOG_LEVEL: debug}}}
    assert:
    - resources.deployment.spec.template.metadata.annotations["example.org/config-hash"] != "277f5800c0c1eebb"

- name: losing the profile deletes nothing
  xr: xr.yaml
  observedResources: [observed.yaml]
  steps:
  - assert:
    - '"account" in held && deleted == []'

- name: it renders what crossplane render does
  xr: xr.yaml
  observedResources: [observed.yaml]
  requiredResources: [required.yaml]
  steps:
  - snapshot: expected.yaml
