apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- context.yaml
- rolebinding.yaml
transformers:
- graph.yaml
