apiVersion: v1
kind: Service
metadata:
  annotations:
    foo: hello world
  name: web
spec:
  ports:
  - port: 80
  selector:
    app: web
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    foo: hello world
    team: storefront
  labels:
    app: web
  name: web
spec:
  containers:
  - image: example.org/web:1.4.2
    name: web
  volumes:
  - name: tls
    secret:
      defaultMode: 288
      secretName: web
