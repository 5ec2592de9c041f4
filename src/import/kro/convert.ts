// Turns a kro ResourceGraphDefinition into an XRD and a Composition.
import { compileInput, type Plan } from "../../graph";
import { listAt, objectAt, type JsonObject } from "../../json";
import { kindFactsOf } from "../../judge";
import { inWrittenOrder, type Finding, type Located } from "../../offline";
import { chooseSchemas } from "../../schema";
import { GRAPH_KIND } from "../graph-step";
import { compositionText } from "./composition";
import { findingInGraph, readDefinition, type Scope } from "./definition";
import { differencesIn, takenFields, withHintOnReady } from "./differences";
import { headOf } from "./layout";
import { outsideNamespace, SAME_SCOPE, toClusterScope, type Rescoped } from "./namespaces";
import { specSchemaOf } from "./simple-schema";
import { schemaOfValue } from "./status-schema";
import { xrdOf, xrdText } from "./xrd";

export interface DefinitionOptions {
  /** The XR's scope, if it is not to be the definition's. */
  readonly scope: Scope | undefined;
  /** Those of the kinds that the definition uses. They give the status its types, and each kind its scope. */
  readonly schemaDocuments: readonly JsonObject[];
}

export interface ConvertedDefinition {
  /** Undefined after any error but `wrong-scope`, which the owner may rather mend in the output. */
  readonly output: { readonly xrd: JsonObject; readonly text: string } | undefined;
  readonly findings: readonly Finding[];
}

const refused = (findings: readonly Finding[]): ConvertedDefinition => ({
  output: undefined,
  findings: inWrittenOrder(findings),
});

export function convertDefinition(document: Located, options: DefinitionOptions): ConvertedDefinition {
  const definition = readDefinition(document);
  if (Array.isArray(definition)) return refused(definition);
  const spec = specSchemaOf(definition.api);
  const mistakes = [...spec.findings, ...takenFields(definition)];
  if (mistakes.length > 0) return refused(mistakes);

  const scope = options.scope ?? definition.scope;
  const withoutStatus = xrdOf(definition, { scope, spec: spec.schema, status: { type: "object" } });
  const xrKind = definition.instanceKind;
  const schemas = chooseSchemas({ xrKind, found: [], given: options.schemaDocuments, xrd: [withoutStatus] });
  const compiled = compileInput({ ...GRAPH_KIND, ...definition.graph }, schemas);
  if (compiled.kind === "invalid") {
    return refused(compiled.diagnostics.map((each) => withHintOnReady(findingInGraph(definition, each))));
  }
  const { plan } = compiled;
  const differences = differencesIn(definition, plan);
  if (differences.some(({ severity }) => severity === "error")) return refused(differences);

  const kindFacts = kindFactsOf(schemas);
  const losesNamespace = definition.scope === "Namespaced" && scope === "Cluster";
  const rescoped = losesNamespace ? toClusterScope(definition, plan, kindFacts) : SAME_SCOPE;
  const misplaced = scope === "Namespaced" ? outsideNamespace(definition, plan, kindFacts) : [];
  const xrd = xrdOf(definition, {
    scope,
    spec: withNamespaceField(spec.schema, rescoped),
    status: statusSchemaOf(plan),
  });
  const composition = compositionText(definition, plan, rescoped.edits);
  const steps = rescoped.steps.map(({ message, hint }) => `# ${message}\n# ${hint}\n`).join("");
  const text = `${headOf(document)}${steps}${xrdText(definition, xrd, spec.origins)}---\n${composition.text}`;
  return {
    output: { xrd, text },
    findings: inWrittenOrder([
      ...differences,
      ...rescoped.steps,
      ...rescoped.findings,
      ...misplaced,
      ...composition.findings,
    ]),
  };
}

function withNamespaceField(spec: JsonObject, { field }: Rescoped): JsonObject {
  if (!field) return spec;
  const { properties, ...keywords } = spec;
  return {
    ...keywords,
    required: [...listAt(spec, "required"), field.name],
    properties: { [field.name]: field.schema, ...objectAt(properties) },
  };
}

function statusSchemaOf({ status }: Plan): JsonObject {
  // Crossplane declares the conditions.
  const inferred = Object.entries(objectAt(status && schemaOfValue(status), "properties") ?? {});
  const properties = Object.fromEntries(inferred.filter(([name]) => name !== "conditions"));
  return { type: "object", properties: { ...properties, state: properties.state ?? { type: "string" } } };
}
