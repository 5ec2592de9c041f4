apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xnetwork
spec:
  compositeTypeRef: {apiVersion: example.org/v1alpha1, kind: XNetwork}
  mode: Pipeline
  pipeline:
  - step: network
    functionRef: {name: function-resourcegraph}
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      metadata:
        name: xnetwork
        # Crossplane ignores this. Under kustomize and kpt it keeps the graph itself out of the cluster.
        annotations: {config.kubernetes.io/local-config: "true"}
      options: {autoReady: true}
      validations:
      - expression: ${cidr(settings.cidrBlock).prefixLength() >= 16}
        message: AWS allows no VPC larger than a /16, and this is ${settings.cidrBlock}.
      - target: {ids: [vpc, gateway]}
        expression: ${self.spec.forProvider.region.startsWith("eu-")}
        message: Networks stay in the EU, and ${self.spec.forProvider.region} is not there.
      resources:
      # The defaults are here and not in the XRD, so that they also apply where there is no API server.
      - id: settings
        def:
          region: ${schema.spec.?region.orValue("eu-west-1")}
          cidrBlock: ${schema.spec.?cidrBlock.orValue("192.168.0.0/16")}
      - id: vpc
        # The name under which function-kcl composed it. Under any other, Crossplane would replace the VPC.
        key: basic-vpc
        template:
          apiVersion: ec2.aws.upbound.io/v1beta1
          kind: VPC
          metadata:
            name: ${schema.metadata.name}-vpc
          spec:
            forProvider:
              region: ${settings.region}
              cidrBlock: ${settings.cidrBlock}
              enableDnsHostnames: true
              enableDnsSupport: true
      - id: gateway
        key: basic-gateway
        template:
          apiVersion: ec2.aws.upbound.io/v1beta1
          kind: InternetGateway
          metadata:
            name: ${schema.metadata.name}-gateway
          spec:
            forProvider:
              region: ${settings.region}
              vpcIdRef:
                name: ${vpc.metadata.name}
      patches:
      # With no id the optional is empty, and the patch adds nothing.
      - target: {ids: [vpc, gateway]}
        body:
          metadata:
            labels:
              example.org/network-id: ${schema.spec.?id}
