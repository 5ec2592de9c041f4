import { DYN } from "../../cel";
import type { Json, JsonObject } from "../../json";
import { dependenciesOfAll, type Compilation } from "../compilation";
import { COMPILE_COST } from "../costs";
import { within, type Place } from "../diagnostic";
import { mayGiveTime } from "../expressions/destinations";
import { asIdentity, isIdentityField, withLocals, type Scope } from "../expressions/scope";
import { compileValue, expressionsIn } from "../expressions/value-templates";
import type { PatchInput } from "../input/schema";
import { optionalOutputsIn } from "../modules/optional-outputs";
import type { Dependencies, DestinationOfKind, Expression, FieldToSet, Node, Patch, ValueTemplate } from "../plan";
import { nodeExpressions, patchExpressions } from "../plan-expressions";
import { directivesIn, readSetPath } from "./patch-spellings";
import { compileTarget, withSelf } from "./targets";

export function compilePatch(scope: Scope, input: PatchInput, place: Place, destinations: DestinationOfKind): Patch {
  const { compilation } = scope;
  if (!input.body && !input.set) {
    compilation.report({ code: "missing-key", place, message: "A patch needs body or set." });
  }
  const target = compileTarget(scope, input.target ?? {}, within(place, "target"), {
    reachesFetched: compilation.isOperation,
  });
  const objectPlace = within(place, "body");
  const metadataPlace = within(objectPlace, "metadata");
  const body = input.body
    ? compileWritten({ ...withSelf(scope), metadataPlace }, input.body as JsonObject, objectPlace)
    : undefined;
  const set = (input.set ?? []).map((entry, index) => compileSet(scope, entry, within(place, "set", index)));
  const values = [body, ...set.map(({ value }) => value)];
  const dependencies = dependenciesOfAll([target, ...values]);
  const destinationOf = values.flatMap(expressionsIn).some(mayGiveTime) ? destinations : undefined;
  const patch = {
    place,
    use: scope.names.use,
    target,
    body,
    set,
    destinationOf,
    dependencies,
    exemptIds: new Set<string>(),
  };
  const awaited = awaitedBy(compilation, patchExpressions(patch));
  const exemptIds = new Set(awaited.flatMap((node) => (node.kind === "template" ? node.id : [])));
  input.target?.ids?.forEach((id, position) => {
    const named = scope.names.declared.get(id);
    const indexes = named?.use?.templates ?? [named?.index ?? -1];
    const read = indexes.map((index) => compilation.nodes[index]?.id ?? "").find((own) => exemptIds.has(own));
    if (read === undefined) return;
    const message = `This patch reads "${read}", directly or not, so "${read}" would wait for itself.`;
    const hint = named?.use
      ? "Select the others by kind or by keys."
      : `Take it out of ids, or read it with runtime.optional(${id}).`;
    compilation.report({ code: "invalid-target", place: within(target.place, "ids", position), message, hint });
  });
  return { ...patch, exemptIds };
}

/** The nodes that these expressions may wait for, directly or not. */
function awaitedBy(compilation: Compilation, expressions: readonly Expression[]): Node[] {
  const { nodes, budget, files } = compilation;
  // With no module, there are no outputs for `runtime.optional` to wait for.
  if (files.length === 1) return compilation.ancestry(dependenciesOfAll(expressions));
  const outputsReadBy = (node: Node): Dependencies => {
    const own = nodeExpressions(node);
    budget.spend(COMPILE_COST.edge * own.length);
    return optionalOutputsIn(nodes, own);
  };
  return compilation.ancestry(
    [...dependenciesOfAll(expressions), ...optionalOutputsIn(nodes, expressions)],
    outputsReadBy,
  );
}

function compileSet(scope: Scope, input: { path: string; value: unknown }, place: Place): FieldToSet {
  const pathPlace = within(place, "path");
  const steps = readSetPath(input.path);
  if (!Array.isArray(steps)) scope.compilation.report({ code: "invalid-path", place: pathPlace, ...steps });
  const inner = withLocals(scope, [
    ["self", DYN],
    ["each", DYN],
  ]);
  const path = Array.isArray(steps) ? steps : [];
  const valuePlace = within(place, "value");
  return { path, pathPlace, value: compileWritten(scopeAt(path, inner, valuePlace), input.value as Json, valuePlace) };
}

/** The value that is set may be an identity, or the metadata that holds one. */
function scopeAt(path: FieldToSet["path"], scope: Scope, valuePlace: Place): Scope {
  const keys = path.map((step) => step.kind === "key" && step.key);
  if (keys.length === 1 && keys[0] === "metadata") return { ...scope, metadataPlace: valuePlace };
  return isIdentityField(keys, ["metadata"]) ? asIdentity(scope) : scope;
}

/** Compiles what a patch writes. */
function compileWritten(scope: Scope, value: Json, place: Place): ValueTemplate {
  const template = compileValue(scope, value, place);
  for (const directive of directivesIn(value, place)) scope.compilation.report(directive);
  return template;
}
