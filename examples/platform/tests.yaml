# yaml-language-server: $schema=../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: composition.yaml
xrd: xrd.yaml
requiredSchemas: [schemas]
tests:
- name: the application starts once its database is healthy
  xr: xr.yaml
  requiredResources: [required.yaml]
  steps:
  - assert:
    - '"vpc" in resources && "deployment" in waiting'
  - simulate: true
    assert:
    - waiting == [] && conditions.Ready.status == "True"
    - connectionDetails.PGPASSWORD == "example-only"
    - '"deployment-database-usage" in resources'

- name: the environment limits storage
  xr: xr.yaml
  requiredResources: [required.yaml]
  steps:
  - xr: {spec: {storageGiB: 500}}
    fails: staging allows 100 GiB of storage, not 500

- name: it renders what crossplane render does
  xr: xr.yaml
  observedResources: [observed.yaml]
  requiredResources: [required.yaml]
  steps:
  - snapshot: expected.yaml
