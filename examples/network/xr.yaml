apiVersion: example.org/v1alpha1
kind: VirtualNetwork
metadata:
  name: demo
  uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0001
spec:
  region: eu-central-1
