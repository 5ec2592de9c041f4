apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: profile-and-rollout
spec:
  compositeTypeRef: {apiVersion: example.org/v1alpha1, kind: App}
  mode: Pipeline
  pipeline:
  - step: app
    functionRef: {name: function-resourcegraph}
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      options: {autoReady: true}
      functions:
      - name: withRegistry
        params: [image, registry]
        body: ${registry}/${image.split("/").last().value()}
      resources:
      - id: profile
        externalRef:
          apiVersion: example.org/v1alpha1
          kind: AWSProfile
          metadata:
            name: ${schema.spec.profile}
            namespace: platform
      - id: app
        def:
          name: ${schema.metadata.name}
          registry: ${profile.spec.accountId}.dkr.ecr.${profile.spec.region}.amazonaws.com
          config: ${schema.spec.?config.orValue({})}
          # json.marshal sorts keys, so the hash changes only when the content does.
          configHash: ${"%x".format([hash.sha256(json.marshal(app.config))]).substring(0, 16)}
      - id: config
        template:
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: ${app.name}
          data: ${app.config}
      - id: account
        template:
          apiVersion: v1
          kind: ServiceAccount
          metadata:
            name: ${app.name}
            annotations:
              eks.amazonaws.com/role-arn: arn:aws:iam::${profile.spec.accountId}:role/${app.name}
      - id: deployment
        template:
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: ${app.name}
            labels:
              example.org/aws-region: ${profile.spec.region}
          spec:
            selector:
              matchLabels:
                app: ${app.name}
            template:
              metadata:
                labels:
                  app: ${app.name}
                annotations:
                  # A new hash is a new pod template, which rolls the pods.
                  example.org/config-hash: ${app.configHash}
              spec:
                serviceAccountName: ${account.metadata.name}
                containers:
                - name: app
                  image: ${withRegistry(schema.spec.image, app.registry)}
                  envFrom:
                  - configMapRef:
                      name: ${config.metadata.name}
      status:
        configHash: ${app.configHash}
