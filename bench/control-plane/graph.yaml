status:
  vpcId: ${vpc.status.atProvider.id}
  routeId: ${route.status.atProvider.id}
resources:
  - id: vpc
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: VPC
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          cidrBlock: 10.0.0.0/16
          tags:
            Name: ${schema.metadata.name}
  - id: subnet
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: Subnet
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          availabilityZone: ${schema.spec.region}a
          cidrBlock: 10.0.1.0/24
          vpcId: ${vpc.status.atProvider.id}
  - id: gateway
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: InternetGateway
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          vpcId: ${vpc.status.atProvider.id}
  - id: routeTable
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: RouteTable
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          vpcId: ${vpc.status.atProvider.id}
  - id: securityGroup
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: SecurityGroup
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          description: Default group of ${schema.metadata.name}
          vpcId: ${vpc.status.atProvider.id}
  - id: route
    template:
      apiVersion: ec2.aws.m.upbound.io/v1beta1
      kind: Route
      metadata: {}
      spec:
        forProvider:
          region: ${schema.spec.region}
          destinationCidrBlock: 0.0.0.0/0
          gatewayId: ${gateway.status.atProvider.id}
          routeTableId: ${routeTable.status.atProvider.id}
