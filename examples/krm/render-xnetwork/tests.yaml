# yaml-language-server: $schema=../../../schemas/resourcegraph-test.json
apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraphTest
composition: package/graph.yaml
tests:
- name: the gateway refers to the VPC in one run
  items: []
  functionConfig: package/xnetwork.yaml
  steps:
  - assert:
    - resources["InternetGateway/shop-gateway"].spec.forProvider.vpcIdRef.name == "shop-vpc"
