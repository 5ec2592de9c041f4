# The program and its dependencies are plain JavaScript, so one build serves amd64 and arm64 with no emulation.
FROM --platform=$BUILDPLATFORM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json LICENSE NOTICE ./
COPY scripts/build.mjs scripts/
COPY proto proto
COPY schemas schemas
COPY src src
# TypeScript is an optional peer of valibot, so omitting dev alone would keep it.
# Crossplane runs the image as uid 2000, and kustomize and kpt as nobody, whatever umask the checkout had.
RUN npm run build \
  && npm prune --omit=dev --omit=optional --ignore-scripts \
  && mkdir /runtime \
  && mv LICENSE NOTICE package.json dist proto schemas node_modules /runtime \
  && chmod -R a+rX /runtime

FROM gcr.io/distroless/nodejs26-debian13
COPY --from=build /runtime /app
USER 2000:2000
EXPOSE 9443 8080
# The image sets neither CMD nor TLS_SERVER_CERTS_DIR, because the caller picks the mode. Crossplane sets the variable,
# `crossplane render` passes --insecure, and with neither the image is a KRM function.
#
# Newer Node releases size V8's young generation by the machine's memory. A request's short-lived values do not need
# that much, so the flag holds it to 16 MiB. V8 reads it only at start, so the program cannot set it for itself.
# The benchmark takes the flag from this line. CONTRIBUTING.md lists the other V8 flags.
ENTRYPOINT ["/nodejs/bin/node", "--max-semi-space-size=16", "/app/dist/cli/main.js"]
