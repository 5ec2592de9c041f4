// Takes schemas from what a cluster publishes under /openapi/v3. Any user may read that, unlike the CRDs themselves.
import { groupBy } from "../basics";
import { getFrom, type Cluster } from "../cluster";
import { objectAt, textAt, type JsonObject } from "../json";
import { groupOf, isBuiltInGroup, versionOf, type Kind } from "../kube";
import { descriptionsOf } from "../schema";
import { KIND_MARK } from "./one-kind";

/** Documents that describe those of these kinds that the cluster serves. */
export async function readPublished(
  cluster: Cluster,
  kinds: readonly Kind[],
  progress: (text: string) => void,
): Promise<JsonObject[]> {
  progress("Asking the cluster which APIs it serves");
  const served = objectAt(await getFrom(cluster, "/openapi/v3"), "paths");
  const documents: JsonObject[] = [];
  for (const [apiVersion, wanted] of groupBy(kinds, (kind) => kind.apiVersion)) {
    const path = `${groupOf(apiVersion) ? "apis" : "api"}/${apiVersion}`;
    if (!objectAt(served, path)) continue;
    progress(`Reading ${apiVersion} from the cluster`);
    const published = await getFrom(cluster, `/openapi/v3/${path}`);
    if (isBuiltInGroup(apiVersion)) documents.push(published);
    else documents.push(...wanted.map((kind) => crdFor(published, kind)).filter((crd) => crd !== undefined));
  }
  return documents;
}

/** A custom kind is kept as a CRD, which also says whether it has a namespace, and whether its status is a subresource. */
function crdFor(published: JsonObject, kind: Kind): JsonObject | undefined {
  const schema = descriptionsOf([published])(kind)?.schema();
  if (!schema) return undefined;
  const paths = Object.entries(objectAt(published, "paths") ?? {}).flatMap(([path, operations]) =>
    textAt(operations, "get", KIND_MARK, "kind") === kind.kind ? path : [],
  );
  const plural = /([^/]+)\/\{name\}$/m.exec(paths.join("\n"))?.[1] ?? kind.kind.toLowerCase();
  const subresources: JsonObject = paths.some((path) => path.endsWith("/{name}/status")) ? { status: {} } : {};
  const group = groupOf(kind.apiVersion);
  const own = Object.fromEntries(Object.entries(schema).filter(([key]) => key !== KIND_MARK));
  // Every kind has the same ObjectMeta, which is long.
  const openAPIV3Schema = { ...own, properties: { ...objectAt(schema, "properties"), metadata: { type: "object" } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind: kind.kind, plural },
      scope: paths.some((path) => path.includes("/{namespace}/")) ? "Namespaced" : "Cluster",
      versions: [
        { name: versionOf(kind.apiVersion), served: true, storage: true, schema: { openAPIV3Schema }, subresources },
      ],
    },
  };
}
