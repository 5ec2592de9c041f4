apiVersion: kro.fn.crossplane.io/v1alpha1
kind: ResourceGraph
metadata:
  name: aws-link
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec: {path: resourcegraph, args: [fn]}
resources:
- id: profile
  externalRef: {apiVersion: example.org/v1alpha1, kind: AWSProfile, metadata: {name: prod}}
- id: aws
  def:
    registry: ${profile.spec.accountID}.dkr.ecr.${profile.spec.region}.amazonaws.com
patches:
- target: {kind: Deployment, metadata: {name: orders}}
  body:
    metadata:
      labels:
        aws-account: ${profile.spec.accountID}
        aws-region: ${profile.spec.region}
  set:
  - path: spec.template.spec.containers.[name=orders].image
    # each is the image as it stands. Its name and tag stay.
    value: ${aws.registry}/${each.split("/").last().value()}
- target: {kind: ServiceAccount}
  set:
  - path: metadata.annotations.[eks.amazonaws.com/role-arn]
    value: arn:aws:iam::${profile.spec.accountID}:role/${self.metadata.name}
validations:
# Rules run after patches, so the image that was just set passes.
- target: {kind: Deployment}
  expression: ${self.spec.template.spec.containers.all(c, c.image.startsWith(aws.registry + "/"))}
  message: Every image must come from ${aws.registry}.
