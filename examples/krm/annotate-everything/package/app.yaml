# The shop's front end.
apiVersion: v1
kind: Service
metadata:
  name: web # also its DNS name
spec:
  selector: {app: web}
  ports:
  - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
  annotations:
    # Who gets paged.
    team: 'storefront'
spec:
  containers:
  - name: web
    image: example.org/web:1.4.2
  volumes:
  - name: tls
    secret:
      secretName: web
      defaultMode: 0440 # owner and group
