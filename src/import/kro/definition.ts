// Reads a ResourceGraphDefinition, and says where the parts of its graph are written.
import * as v from "valibot";
import type { Range } from "../../basics";
import { anyMap, diagnose, fields, mappingOf, oneOf, sequenceOf, text, type Place } from "../../graph";
import type { Json, JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { findingOf, type Finding, type Located } from "../../offline";

export type Scope = "Namespaced" | "Cluster";

const matching = (pattern: RegExp, message: string): v.GenericSchema<string> => v.pipe(text, v.regex(pattern, message));
const shortName = matching(/^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/, "This must be a name in lower case, such as webapp.");

const column = fields({
  name: text,
  type: oneOf("string", "integer", "number", "boolean", "date"),
  jsonPath: matching(/^\./, "This must be a path that starts with a dot, such as .spec.name."),
  format: v.nullish(text),
  description: v.nullish(text),
  priority: v.nullish(v.number("This must be a number.")),
});

const api = fields({
  apiVersion: matching(
    /^v\d+((alpha|beta)\d+)?$/,
    'This must be a version, such as v1alpha1. Write the group under "group".',
  ),
  kind: matching(/^[A-Z][a-zA-Z0-9]{0,62}$/, "This must be a kind in upper camel case, such as WebApp."),
  group: v.nullish(
    matching(
      /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$/,
      "This must be a domain in lower case, such as example.org.",
    ),
  ),
  scope: v.nullish(oneOf("Namespaced", "Cluster")),
  spec: v.nullish(anyMap),
  types: v.nullish(anyMap),
  status: v.nullish(anyMap),
  // Early releases of kro had these rules for the whole of `spec`.
  validation: v.nullish(sequenceOf(fields({ expression: text, message: v.nullish(text) }))),
  additionalPrinterColumns: v.nullish(sequenceOf(column)),
  shortNames: v.nullish(sequenceOf(shortName)),
  categories: v.nullish(sequenceOf(shortName)),
  metadata: v.nullish(fields({ labels: v.nullish(mappingOf(text)), annotations: v.nullish(mappingOf(text)) })),
});

const definitionSchema = fields({
  apiVersion: oneOf("kro.run/v1alpha1"),
  kind: text,
  metadata: v.nullish(anyMap),
  // The compiler checks the resources.
  spec: fields({ schema: api, resources: v.optional(v.unknown()) }),
  status: v.optional(v.unknown()),
});

export interface Definition {
  readonly document: Located;
  /** `spec.schema`: the API that the definition makes. */
  readonly api: Located<Json>;
  readonly group: string;
  readonly version: string;
  readonly instanceKind: Kind;
  readonly scope: Scope;
  /** Its `resources` and `status`, as a ResourceGraph has them. */
  readonly graph: JsonObject;
}

export function readDefinition(document: Located): Definition | Finding[] {
  const read = v.safeParse(definitionSchema, document.value);
  if (!read.success) return read.issues.map((issue) => findingOf(document, diagnose(issue, document.value)));
  const { apiVersion: version, kind, group: writtenGroup, scope } = read.output.spec.schema;
  const group = writtenGroup ?? "kro.run";
  const api = document.at("spec", "schema");
  return {
    document,
    api,
    group,
    version,
    instanceKind: { apiVersion: `${group}/${version}`, kind },
    scope: scope ?? "Namespaced",
    graph: { resources: document.at("spec", "resources").value ?? [], status: api.at("status").value ?? {} },
  };
}

export interface GraphProblem {
  readonly code: string;
  /** In `Definition.graph`. */
  readonly place: Place;
  readonly range?: Range;
  readonly message: string;
  readonly hint?: string;
}

export function findingInGraph(
  { document, api }: Definition,
  problem: GraphProblem,
  severity: Finding["severity"] = "error",
): Finding {
  return findingOf(problem.place.path[0] === "status" ? api : document.at("spec"), problem, severity);
}
