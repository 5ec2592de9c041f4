apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: staging
  labels: {example.org/environment: staging}
data:
  region: eu-west-1
  providerConfig: aws-staging
  cidrBlock: 10.20.0.0/16
  zones:
  - {name: a, cidrBlock: 10.20.0.0/20}
  - {name: b, cidrBlock: 10.20.16.0/20}
  databaseClass: db.t4g.medium
  maxStorageGiB: 100
---
apiVersion: v1
kind: Secret
metadata:
  name: billing-password
  namespace: finance
data:
  password: ZXhhbXBsZS1vbmx5 # example-only
