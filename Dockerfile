# The program and its dependencies are plain JavaScript, so one build serves amd64 and arm64 with no emulation.
FROM --platform=$BUILDPLATFORM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json LICENSE ./
COPY scripts/build.mjs scripts/
COPY proto proto
COPY src src
# TypeScript is an optional peer of valibot, so omitting dev alone would keep it.
# Crossplane runs the image as uid 2000, and kustomize and kpt as nobody, whatever umask the checkout had.
RUN npm run build \
  && npm prune --omit=dev --omit=optional --ignore-scripts \
  && mkdir /runtime \
  && mv LICENSE package.json dist proto node_modules /runtime \
  && chmod -R a+rX /runtime

FROM gcr.io/distroless/nodejs26-debian13
COPY --from=build /runtime /app
USER 2000:2000
EXPOSE 9443 8080
# No CMD and no TLS_SERVER_CERTS_DIR: Crossplane sets the variable, `crossplane render` passes --insecure, and with
# neither the image is a KRM function.
# Newer Nodes size the young generation by the machine's memory, which a request's short-lived values do not need.
ENTRYPOINT ["/nodejs/bin/node", "--max-semi-space-size=16", "/app/dist/cli/main.js"]
