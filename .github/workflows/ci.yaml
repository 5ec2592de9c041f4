name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CROSSPLANE_CLI_VERSION: v2.2.0

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        # The oldest that package.json allows, and the image's.
        node: ["20.19", "26"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run package:vscode
      - run: npm test
      - run: npm run test:slow

  package:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v7
      - uses: docker/setup-buildx-action@v4

      - name: Install the Crossplane CLI
        run: |
          curl -fsSLo "$RUNNER_TEMP/crossplane" \
            "https://releases.crossplane.io/stable/$CROSSPLANE_CLI_VERSION/bin/linux_amd64/crank"
          sudo install "$RUNNER_TEMP/crossplane" /usr/local/bin/

      - name: Build a package for each platform
        run: |
          for arch in amd64 arm64; do
            docker buildx build --platform "linux/$arch" --tag "runtime:$arch" \
              --output "type=docker,dest=runtime-$arch.tar" .
            crossplane xpkg build --package-root package \
              --embed-runtime-image-tarball "runtime-$arch.tar" --package-file "$arch.xpkg"
          done

      - name: Check that the image serves on a read-only root
        run: |
          docker load --input runtime-amd64.tar
          docker run --detach --read-only --publish 127.0.0.1:8080:8080 runtime:amd64 --insecure
          curl -fsS --retry 10 --retry-all-errors --retry-delay 1 http://127.0.0.1:8080/healthz

      - if: github.ref_type == 'tag'
        uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ secrets.GITHUB_TOKEN }}

      - if: github.ref_type == 'tag'
        name: Push both under the tag
        run: crossplane xpkg push --package-files amd64.xpkg,arm64.xpkg "ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
