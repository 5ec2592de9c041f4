apiVersion: example.org/v1alpha1
kind: AWSProfile
metadata:
  name: production
  namespace: platform
spec:
  accountId: "011122223333"
  region: eu-west-1
