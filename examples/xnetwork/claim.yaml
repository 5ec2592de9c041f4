apiVersion: example.org/v1alpha1
kind: Network
metadata:
  name: shop
  namespace: default
spec:
  id: shop
