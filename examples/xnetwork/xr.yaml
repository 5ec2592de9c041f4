# What Crossplane makes of claim.yaml.
apiVersion: example.org/v1alpha1
kind: XNetwork
metadata:
  name: shop-q4m8z
  uid: 3f0c1b52-7a41-4d6e-9b18-5c2e8a7d0002
  labels:
    crossplane.io/claim-name: shop
    crossplane.io/claim-namespace: default
spec:
  id: shop
  claimRef: {apiVersion: example.org/v1alpha1, kind: Network, name: shop, namespace: default}
