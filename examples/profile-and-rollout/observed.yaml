# The Deployment reads the names of these two, so it is created after them.
apiVersion: v1
kind: ConfigMap
metadata:
  name: checkout
  namespace: shop
  annotations: {crossplane.io/composition-resource-name: config}
data: {CURRENCY: EUR, LOG_LEVEL: info}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: checkout
  namespace: shop
  annotations: {crossplane.io/composition-resource-name: account}
