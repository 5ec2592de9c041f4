import { compileInput, type Diagnostic } from "../../../graph";
import type { JsonObject, Path } from "../../../json";
import { isBuiltInGroup } from "../../../kube";
import { partAt, withParts, type Draft } from "../drafts/draft";
import { unsupported } from "../findings";
import { jsonOf } from "../text/print";
import { asDyn } from "../values/expression";
import type { Conversion } from "./conversion";

/**
 * The graph, once it is sure to compile. A graph checks its types before it runs, and the original left that to the API
 * server. So an expression whose type does not fit its field goes in `dyn()`, and any other mistake is reported.
 */
export function compiled(graph: Draft, conversion: Conversion): Draft {
  const { schemas, findings, original, nodes } = conversion;
  const mistakesIn = (draft: Draft): readonly Diagnostic[] => {
    const result = compileInput(jsonOf(draft) as JsonObject, schemas);
    return result.kind === "invalid" ? result.diagnostics : [];
  };
  const mistakes = mistakesIn(graph);
  const loosened = mistakes.reduce((draft, { place }) => withDynAt(draft, place.path), graph);
  const remaining = mistakes.length > 0 ? mistakesIn(loosened) : [];
  for (const { place, message, hint } of remaining) {
    const places = place.path.map((_, depth) => partAt(loosened, ...place.path.slice(0, depth + 1))?.at);
    const cure = hint ?? "Correct or remove this in the original, and import it again.";
    findings.refuse(
      unsupported(places.findLast(Boolean) ?? original.at, `The graph would be refused: ${message}`, cure),
    );
  }
  const untyped = [...nodes.values()].flatMap(({ kind }) =>
    kind && !isBuiltInGroup(kind.apiVersion) && !schemas.schemaOf(kind) ? kind.kind : [],
  );
  if (untyped.length > 0) {
    const message = `With no schema, the fields of ${[...new Set(untyped)].sort().join(", ")} are not checked, as they will be in a cluster.`;
    findings.note(
      original.at.at("resources"),
      "untyped",
      message,
      "A field that its kind lacks fails the step there, so pull the schemas or give --required-schemas.",
    );
  }
  return loosened;
}

function withDynAt(draft: Draft, [first, ...rest]: Path): Draft {
  if (draft.kind !== "leaf") return withParts(draft, (part, step) => (step === first ? withDynAt(part, rest) : part));
  return draft.value.constant === undefined ? { ...draft, value: asDyn(draft.value) } : draft;
}
