import type { Json, JsonObject } from "../cel/json";
import { DYN } from "../cel/types";
import { needsOfAll } from "./compilation";
import { within, type Place } from "./diagnostic";
import { compileCondition } from "./expressions";
import { parseFieldPath } from "./field-path";
import { compileForm, compileTextForm } from "./forms";
import type { PatchInput, TargetInput } from "./input-schema";
import { resolveIds } from "./object-nodes";
import type { Form, Patch, Target } from "./plan";
import { withLocals, type Scope } from "./scope";
import { compileSelector } from "./selectors";

export function withSelf(scope: Scope): Scope {
  return withLocals(scope, [["self", DYN]]);
}

export function compilePatch(scope: Scope, input: PatchInput, place: Place): Patch {
  const { compilation } = scope;
  if (!input.body && !input.set)
    compilation.report({ code: "missing-key", place, message: "A patch needs body or set." });
  const target = compileTarget(scope, input.target ?? {}, within(place, "target"));
  const body = input.body ? compileForm(withSelf(scope), input.body as JsonObject, within(place, "body")) : undefined;
  const set = (input.set ?? []).map((entry, index) => compileSet(scope, entry, within(place, "set", index)));
  const needs = needsOfAll([target, body, ...set.map(({ value }) => value)]);
  const spares = new Set(compilation.ancestry(needs).flatMap((node) => (node.kind === "template" ? node.id : [])));
  input.target?.ids?.forEach((id, position) => {
    if (!spares.has(id)) return;
    const message = `This patch reads "${id}", directly or not, so "${id}" would wait for itself.`;
    const hint = `Take it out of ids, or read it with runtime.optional(${id}).`;
    compilation.report({ code: "invalid-target", place: within(target.place, "ids", position), message, hint });
  });
  return { place, target, body, set, needs, spares };
}

export function compileTarget(scope: Scope, input: TargetInput, place: Place): Target {
  const { compilation } = scope;
  resolveIds(scope, input.ids, within(place, "ids"));
  input.ids?.forEach((id, position) => {
    const kind = compilation.declared.get(id)?.kind;
    if (kind !== "def" && kind !== "ref") return;
    const message = `"${id}" is a ${kind}, and ids names only templates.`;
    const hint = kind === "ref" ? "Select the object by kind and metadata." : undefined;
    compilation.report({ code: "invalid-target", place: within(place, "ids", position), message, hint });
  });
  const text = (key: "apiVersion" | "kind"): Form | undefined =>
    typeof input[key] === "string" ? compileTextForm(scope, input[key], within(place, key)) : undefined;
  const [apiVersion, kind] = [text("apiVersion"), text("kind")];
  const metadata = input.metadata
    ? compileSelector(scope, input.metadata as JsonObject, within(place, "metadata"))
    : undefined;
  const where =
    typeof input.where === "string"
      ? compileCondition(withSelf(scope), input.where, within(place, "where"))
      : undefined;
  const ids = input.ids ? new Set(input.ids) : undefined;
  return { place, ids, apiVersion, kind, metadata, where, needs: needsOfAll([apiVersion, kind, metadata, where]) };
}

function compileSet(
  scope: Scope,
  { path, value }: { path: string; value: unknown },
  place: Place,
): Patch["set"][number] {
  const steps = path.includes("${") ? undefined : parseFieldPath(path);
  if (steps === undefined) {
    const hint = "Write it as in spec.containers.[name=app].image, with no expression.";
    scope.compilation.report({
      code: "invalid-path",
      place: within(place, "path"),
      message: "This is not a field path.",
      hint,
    });
  }
  const inner = withLocals(scope, [
    ["self", DYN],
    ["each", DYN],
  ]);
  return { path: steps ?? [], value: compileForm(inner, value as Json, within(place, "value")) };
}
