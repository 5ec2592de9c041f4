# yaml-language-server: $schema=../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: composition.yaml
xrd: xrd.yaml
requiredSchemas: [schemas]
tests:
- name: the subnet waits for the VPC's id, and outlives its loss
  xr: xr.yaml
  steps:
  - name: nothing exists
    assert:
    - resources.vpc.spec.forProvider.region == "eu-central-1"
    - waiting == ["subnet"]
  - name: AWS has made the VPC
    resources:
      vpc: {status: {atProvider: {id: vpc-123}}}
    assert:
    - resources.subnet.spec.forProvider.vpcId == "vpc-123"
    - xr.status.vpcId == "vpc-123"
  - name: the VPC's status is lost
    resources:
      vpc: {status: null}
    assert:
    - held == ["subnet"] && deleted == []

- name: the XR ends up ready
  xr: xr.yaml
  steps:
  - simulate: true
    assert:
    - conditions.Ready.status == "True"

- name: it renders what crossplane render does
  xr: xr.yaml
  observedResources: [observed.yaml]
  steps:
  - snapshot: expected.yaml
