import { parse, stringify } from "yaml";
import { DEFAULT_LIMITS } from "#graph";
import { runKrm } from "#krm";

export const OWNER = "kro.fn.crossplane.io/owner";
export const PATH = "internal.config.kubernetes.io/path";
export const LOCAL = { "config.kubernetes.io/local-config": "true" };

export const graph = (body = {}, name = "g") => ({
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraph",
  metadata: { name },
  ...body,
});

export const configMap = (name: string, data?: object, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, ...metadata },
  ...(data && { data }),
});

/** `items` may be the text of a block list. */
export function listOf(items: string | object[], config?: object) {
  const written = typeof items === "string" ? `\n${items}` : ` ${JSON.stringify(items)}\n`;
  const rest = config ? stringify({ functionConfig: config }, { aliasDuplicateObjects: false }) : "";
  return `apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:${written}${rest}`;
}

export const runText = (input: string | Uint8Array) =>
  runKrm(Buffer.from(input), { schemaDocuments: [], limits: DEFAULT_LIMITS });

export function run(items: string | object[], config?: object) {
  const answer = runText(listOf(items, config));
  return { ...answer, ...parse(answer.output) };
}
