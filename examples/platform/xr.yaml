apiVersion: example.org/v1alpha1
kind: Stack
metadata:
  name: billing
  namespace: finance
  uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0005
spec:
  environment: staging
  image: registry.example.org/billing:1.12.0
  replicas: 3
  storageGiB: 50
  passwordSecretName: billing-password
