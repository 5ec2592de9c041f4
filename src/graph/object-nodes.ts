import type { JsonObject } from "../cel/json";
import { listOf, type Type } from "../cel/types";
import { Shape } from "../schema/shape";
import { needsOfAll } from "./compilation";
import { excerpt, within, type Place } from "./diagnostic";
import { compileConditions, isUnusable, reportAt } from "./expressions";
import { compileForm, compileTextForm, expressionsIn, formAt } from "./forms";
import type { ResourceInput } from "./input-schema";
import { compileDimensions, compileInclusion, type Dimension } from "./iterators";
import type { Expression, Form, Needs, RefNode, TemplateNode } from "./plan";
import { withLocals, type Scope } from "./scope";
import { compileSelector } from "./selectors";

/** What is known of a template or a ref before any expression is compiled. */
export type ObjectHead = Pick<RefNode, "index" | "id" | "label" | "place" | "type" | "shape" | "many">;

export function compileTemplate(scope: Scope, input: ResourceInput, head: ObjectHead): TemplateNode {
  const { place, shape } = head;
  const written = input.template as JsonObject;
  const dimensions = compileDimensions(scope, input, place);
  const inner = withLocals(
    scope,
    dimensions.map(({ name, element }) => [name, element]),
  );
  // A shape remembers the fields that it was asked about, and the plan has no use for those that the template sets.
  const body = compileForm(inner, written, within(place, "template"), new Shape(shape.node, shape.place));
  const metadata = formAt(body, "metadata");
  const [name, namespace] = [formAt(metadata, "name"), formAt(metadata, "namespace")];
  const key = typeof input.key === "string" ? compileTextForm(inner, input.key, within(place, "key")) : undefined;
  checkMetadata(scope, metadata);
  checkIdentity(scope, dimensions, key ? { key } : { name, namespace });
  const forEach = dimensions.map(({ list }) => list);
  const includeWhen = compileInclusion(scope, input, place);
  return {
    kind: "template",
    needs: needsOfAll([...includeWhen, ...forEach, key, body]),
    includeWhen,
    readyWhen: compileReadyWhen(scope, input, head, [[head.many ? "each" : head.id, shape.type]]),
    written,
    body,
    forEach,
    key,
    name,
    namespace,
    dependsOn: resolveIds(scope, input.dependsOn, within(place, "dependsOn")),
    retain: input.lifecycle?.deletePolicy === "hold",
    ...head,
  };
}

export function compileRef(scope: Scope, input: ResourceInput, head: ObjectHead): RefNode {
  const { id, place, shape, many } = head;
  const written = (input.externalRef?.metadata ?? {}) as JsonObject;
  const metadata = compileSelector(scope, written, within(place, "externalRef", "metadata"));
  checkMetadata(scope, metadata);
  const includeWhen = compileConditions(scope, input.includeWhen, within(place, "includeWhen"));
  const own: [string, Type][] = many
    ? [
        ["each", shape.type],
        [id, listOf(shape.type)],
      ]
    : [[id, shape.type]];
  const readyWhen = compileReadyWhen(scope, input, head, own);
  return { kind: "ref", ...head, needs: needsOfAll([...includeWhen, metadata]), includeWhen, readyWhen, metadata };
}

/** The indexes of the nodes with these ids. */
export function resolveIds({ compilation }: Scope, ids: readonly string[] | null | undefined, place: Place): Needs {
  return (ids ?? []).flatMap((id, position) => {
    const node = compilation.declared.get(id);
    if (node !== undefined) return node.index;
    const message = `No resource has the id "${excerpt(id)}".`;
    const hint = id.includes("${")
      ? "Write the id alone, without ${}."
      : compilation.didYouMean(id, compilation.declared.keys());
    compilation.report({ code: "unknown-name", place: within(place, position), message, hint });
    return [];
  });
}

function compileReadyWhen(
  scope: Scope,
  input: ResourceInput,
  { place, many, id }: ObjectHead,
  own: [string, Type][],
): Expression[] {
  const sealed = `readyWhen sees only ${many ? 'one item, as "each"' : `"${id}" itself`}`;
  return compileConditions(
    withLocals({ ...scope, sealed, withoutOmit: "readyWhen" }, own),
    input.readyWhen,
    within(place, "readyWhen"),
  );
}

function checkMetadata(scope: Scope, metadata: Form | undefined): void {
  if (metadata?.kind === "expression") {
    const message = "metadata must be written as a map. Its fields may hold expressions.";
    reportAt(scope, metadata.expression, "wrong-shape", message);
  }
  for (const expression of expressionsIn(formAt(metadata, "name"))) {
    if (expression.omits) reportAt(scope, expression, "misplaced-omit", "omit() cannot be used in metadata.name.");
  }
}

/** Items that differ only in an iterator that is not part of their identity would be the same resource. */
function checkIdentity(
  scope: Scope,
  dimensions: readonly Dimension[],
  identity: Record<string, Form | undefined>,
): void {
  const expressions = Object.values(identity).flatMap(expressionsIn);
  // An expression that could not be parsed may well mention them.
  if (expressions.some(isUnusable)) return;
  const slots = new Set(expressions.flatMap(({ reads }) => reads.map((read) => read.kind === "local" && read.slot)));
  dimensions.forEach(({ name, list }, slot) => {
    if (slots.has(slot)) return;
    const where = identity.key ? "key" : "metadata.name or metadata.namespace";
    const message = `The iterator "${name}" must appear in ${where}, or two items could be the same resource.`;
    scope.compilation.report({ code: "unused-iterator", place: { ...list.place, inKey: true }, message });
  });
}
