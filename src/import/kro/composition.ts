// The Composition that does what kro did with a definition's resources.
import { resourceEdges, type Plan } from "../../graph";
import { textAt, valueAt } from "../../json";
import type { Finding } from "../../offline";
import { writeDocument } from "../../yaml";
import { FUNCTION_NAME, GRAPH_KIND } from "../graph-step";
import type { Definition } from "./definition";
import { carried, indented, type Edit } from "./layout";
import { metadataOf, xrdNameOf } from "./xrd";

/** Of the keys of the step's `input`. */
const GRAPH_INDENTATION = 6;

/** Other definitions, scripts and health checks wait for kro's `status.state` to be ACTIVE. */
const STATE = "${runtime.condition(schema, 'Ready').status == 'True' ? 'ACTIVE' : 'IN_PROGRESS'}";

const READINESS_COMMENT = [
  "# As in kro, a resource with readyWhen ${true} is ready once it exists.\n",
  "# To wait for its health instead, remove that and set options.autoReady.\n",
].join("");

const ORDERED_DELETION = [
  "options:\n",
  "  # As in kro, a resource is deleted after those that read it.\n",
  "  orderedDeletion: true\n",
].join("");

export function compositionText(
  definition: Definition,
  plan: Plan,
  scopeEdits: readonly Edit[],
): { text: string; findings: Finding[] } {
  const { document, api, instanceKind, graph } = definition;
  // Crossplane takes a resource to be unready unless a step says otherwise.
  const readiness = plan.nodes
    .filter((node) => node.kind === "template" && node.readyWhen.length === 0)
    .map(({ place }) => ({ path: [...place.path, "readyWhen"], value: ["${true}"] }));
  const state = valueAt(graph, "status", "state") === undefined ? [{ path: ["status", "state"], value: STATE }] : [];
  const blocks = [document.at("spec", "resources"), api.at("status")].map((field) => ({
    field,
    ...carried(field, [...scopeEdits, ...readiness, ...state]),
  }));
  const head = writeDocument({
    apiVersion: "apiextensions.crossplane.io/v1",
    kind: "Composition",
    metadata: metadataOf(definition, textAt(document.value, "metadata", "name") || xrdNameOf(definition)),
    spec: {
      compositeTypeRef: { ...instanceKind },
      mode: "Pipeline",
      pipeline: [{ step: "graph", functionRef: { name: FUNCTION_NAME }, input: GRAPH_KIND }],
    },
  });
  const body = [
    resourceEdges(plan).length > 0 ? ORDERED_DELETION : "",
    readiness.length > 0 ? READINESS_COMMENT : "",
    ...blocks.map(({ text }) => text),
  ];
  return {
    text: head + indented(body.join(""), GRAPH_INDENTATION),
    findings: blocks
      .filter(({ hasLostComments }) => hasLostComments)
      .map(({ field }) => ({
        severity: "warning",
        code: "lost-comments",
        span: field.span(),
        message: "This block is written anew, without its comments, because its text cannot stand alone.",
        hint: "Write it in block style, with its anchors inside it, or copy the comments yourself.",
      })),
  };
}
