apiVersion: example.org/v1alpha1
kind: Worker
metadata:
  name: batch
  namespace: analytics
  uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0003
spec:
  region: eu-north-1
  size: medium
  ownVpc: true
