apiVersion: example.org/v1alpha1
kind: App
metadata:
  name: checkout
  namespace: shop
  uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0004
spec:
  profile: production
  image: registry.example.org/checkout:2.7.1
  config:
    CURRENCY: EUR
    LOG_LEVEL: info
