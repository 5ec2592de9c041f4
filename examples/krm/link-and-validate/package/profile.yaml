apiVersion: example.org/v1alpha1
kind: AWSProfile
metadata:
  name: prod
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  accountID: "012345678901"
  region: us-east-1
