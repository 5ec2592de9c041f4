apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: variables-and-loops
spec:
  compositeTypeRef: {apiVersion: example.org/v1alpha1, kind: Worker}
  mode: Pipeline
  pipeline:
  - step: identity
    functionRef: {name: function-resourcegraph}
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      options: {autoReady: true}
      resources:
      - id: role
        template:
          apiVersion: iam.aws.m.upbound.io/v1beta1
          kind: Role
          metadata:
            name: ${schema.metadata.name}-worker
          spec:
            forProvider:
              assumeRolePolicy: >-
                ${json.marshal({
                  "Version": "2012-10-17",
                  "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]
                })}
      status:
        roleArn: ${role.status.atProvider.arn}
  - step: compute
    functionRef: {name: function-resourcegraph}
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      options: {autoReady: true}
      functions:
      - name: managedPolicy
        params: [name]
        body: arn:aws:iam::aws:policy/${name}
      resources:
      # Variables. A field may read the others.
      - id: settings
        def:
          instanceTypes: {small: t3.small, medium: t3.large, large: m6i.2xlarge}
          instanceType: ${settings.instanceTypes[?schema.spec.?size.orValue("")].orValue(settings.instanceTypes.small)}
          policies: [AmazonSSMManagedInstanceCore, CloudWatchAgentServerPolicy, AmazonEC2ContainerRegistryReadOnly]
          # What the step before this one wants.
          roleName: ${runtime.desired.resources.role.metadata.name}
          tags:
            # From the pipeline's context.
            costCentre: ${context[?"example.org/billing"].costCentre.orValue("shared")}
            worker: ${schema.metadata.name}
      - id: vpc
        includeWhen:
        - ${schema.spec.ownVpc}
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: VPC
          spec:
            forProvider:
              region: ${schema.spec.region}
              cidrBlock: 10.8.0.0/16
              tags: ${settings.tags}
      - id: machine
        template:
          apiVersion: ec2.aws.m.upbound.io/v1beta1
          kind: Instance
          spec:
            forProvider:
              region: ${schema.spec.region}
              ami: resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64
              instanceType: ${settings.instanceType}
              tags: ${settings.tags}
      - id: attachments
        forEach:
        - i: ${lists.range(size(settings.policies))}
        key: attachment-${i}
        template:
          apiVersion: iam.aws.m.upbound.io/v1beta1
          kind: RolePolicyAttachment
          spec:
            forProvider:
              policyArn: ${managedPolicy(settings.policies[i])}
              roleRef:
                name: ${settings.roleName}
      status:
        # Observed state: of one node by its id, and of the whole pipeline.
        instanceState: ${machine.status.atProvider.instanceState}
        liveResources: ${size(runtime.observed.resources)}
