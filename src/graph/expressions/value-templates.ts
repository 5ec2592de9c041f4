import { didYouMean } from "../../basics";
import { getOwn, isJsonList, isJsonObject, listAt, type Json, type JsonObject } from "../../json";
import { literalMismatch, textMismatch, typeMismatch, UNTYPED, type Shape } from "../../schema";
import { dependenciesOfAll, NO_DEPENDENCIES } from "../compilation";
import { COMPILE_COST, RUN_COST } from "../costs";
import { excerpt, sentence, within, type Place } from "../diagnostic";
import type { Expression, MapField, TextPart, ValueTemplate } from "../plan";
import { checkEmbedded, compileParts, compileText, reportAt } from "./expressions";
import { asIdentity, isIdentityField, type Scope } from "./scope";

/** Compiles every expression in a value, and checks the whole against the schema of the field that it fills. */
export function compileValue(scope: Scope, value: Json, place: Place, shape: Shape = UNTYPED): ValueTemplate {
  scope.compilation.budget.spend(COMPILE_COST.value + COMPILE_COST.stepOfPath * place.path.length);
  if (typeof value === "string" && value.includes("${")) return compileString(scope, value, place, shape);
  const mismatch = literalMismatch(value, shape);
  reportMismatch(scope, place, mismatch);
  const inner = mismatch === undefined ? shape : UNTYPED;
  if (isJsonList(value)) return compileList(scope, value, place, inner);
  return isJsonObject(value) ? compileMap(scope, value, place, inner) : literal(value, place, []);
}

/** A key or a kind. Its result is text, whatever its expressions give, and is never left out. */
export function compileIdentity(scope: Scope, text: string, place: Place): ValueTemplate {
  const parts = compileText(asIdentity(scope), text, place);
  return { kind: "text", parts, place, dependencies: dependenciesOfAll(parts) };
}

/** The text of a key or a kind, if it has no expression. */
export function writtenText(template: ValueTemplate | undefined): string | undefined {
  const isWritten = template?.kind === "text" && template.parts.every((part) => typeof part === "string");
  return isWritten ? template.parts.join("") : undefined;
}

export function fieldOf(template: ValueTemplate | undefined, key: string): ValueTemplate | undefined {
  if (template?.kind === "map") return template.entries.find((entry) => entry.key === key)?.value;
  const value = template?.kind === "literal" && isJsonObject(template.value) ? getOwn(template.value, key) : undefined;
  return template && value !== undefined ? literal(value, within(template.place, key), []) : undefined;
}

export function isPrunable(template: ValueTemplate): template is Extract<ValueTemplate, { kind: "list" | "map" }> {
  return (template.kind === "list" || template.kind === "map") && template.isPrunable === true;
}

/** Whether some XR could make a value leave no trace, as far as its text and its types show. */
export function mayBeLeftOut(template: ValueTemplate): boolean {
  switch (template.kind) {
    case "literal":
      return false;
    case "expression":
      return true;
    case "text":
      return template.parts.some((part) => typeof part !== "string" && part.type.kind === "optional");
    case "list":
      return isPrunable(template) && template.items.every(mayBeLeftOut);
    case "map":
      return isPrunable(template) && template.entries.every(({ value }) => mayBeLeftOut(value));
  }
}

export function expressionsIn(template: ValueTemplate | undefined): Expression[] {
  const found: Expression[] = [];
  if (template) collectExpressions(template, found);
  return found;
}

function collectExpressions(template: ValueTemplate, found: Expression[]): void {
  switch (template.kind) {
    case "literal":
      break;
    case "expression":
      found.push(template.expression);
      break;
    case "text":
      collectParts(template.parts, found);
      break;
    case "list":
      for (const item of template.items) collectExpressions(item, found);
      break;
    case "map":
      for (const { key, value } of template.entries) {
        if (typeof key !== "string") collectParts(key, found);
        collectExpressions(value, found);
      }
  }
}

function collectParts(parts: readonly TextPart[], found: Expression[]): void {
  for (const part of parts) if (typeof part !== "string") found.push(part);
}

function compileString(scope: Scope, text: string, place: Place, shape: Shape): ValueTemplate {
  const parts = compileParts(scope, text, place);
  const [first] = parts;
  if (parts.length > 1) {
    reportMismatch(scope, place, textMismatch(shape));
    return { kind: "text", parts: checkEmbedded(scope, parts), place, dependencies: dependenciesOfAll(parts) };
  }
  if (typeof first !== "object") {
    reportMismatch(scope, place, literalMismatch(text, shape));
    return literal(text, place, []);
  }
  return asWholeValue(scope, first, shape);
}

/** The value that is this one expression, whose type must fit the shape. */
export function asWholeValue(scope: Scope, expression: Expression, shape: Shape): ValueTemplate {
  const { type, place, dependencies } = expression;
  const mismatch = typeMismatch(type, shape, scope.compilation.budget);
  if (mismatch !== undefined) reportAt(scope, expression, "type-mismatch", sentence(mismatch));
  return { kind: "expression", expression, place, dependencies };
}

function compileList(scope: Scope, list: readonly Json[], place: Place, shape: Shape): ValueTemplate {
  const items = list.map((item, index) => compileValue(scope, item, within(place, index), shape.element));
  if (items.every(({ kind }) => kind === "literal")) return literal(list, place, items);
  const { prunes: isPrunable, dropsOmitted } = scope;
  return { kind: "list", items, isPrunable, dropsOmitted, place, dependencies: dependenciesOfAll(items) };
}

function compileMap(scope: Scope, map: JsonObject, place: Place, shape: Shape): ValueTemplate {
  // Sorted, so that which field is found to wait first does not depend on the order in which keys arrive.
  const entries = Object.keys(map)
    .sort()
    .map((key) => compileEntry(scope, key, getOwn(map, key) ?? null, within(place, key), shape));
  const values = entries.map(({ value }) => value);
  const computed: Expression[] = [];
  for (const { key } of entries) if (typeof key !== "string") collectParts(key, computed);
  if (computed.length === 0 && values.every(({ kind }) => kind === "literal")) return literal(map, place, values);
  return {
    kind: "map",
    entries,
    isPrunable: scope.prunes,
    place,
    dependencies: dependenciesOfAll([...values, ...computed]),
  };
}

function compileEntry(scope: Scope, key: string, value: Json, place: Place, parent: Shape): MapField {
  const parts = key.includes("${") ? compileText(asIdentity(scope), key, { ...place, inKey: true }) : [];
  if (parts.some((part) => typeof part !== "string")) {
    return { key: parts, value: compileValue(scope, value, place, parent.anyChild) };
  }
  const shape = parent.child(key);
  if (shape === undefined) {
    const message = `The schema has no field "${excerpt(key)}" here.`;
    const hint = didYouMean(key, parent.propertyNames());
    scope.compilation.report({ code: "unknown-field", place: { ...place, inKey: true }, message, hint });
  }
  const template = compileValue(scopeOfField(scope, place), value, place, shape);
  const mustStay = isPrunable(template) && isRequired(scope, key, parent);
  return { key, value: mustStay ? { ...template, isPrunable: false } : template };
}

function scopeOfField(scope: Scope, { path }: Place): Scope {
  return scope.metadataPlace && isIdentityField(path, scope.metadataPlace.path) ? asIdentity(scope) : scope;
}

function isRequired({ compilation }: Scope, key: string, parent: Shape): boolean {
  const required = listAt(parent.node, "required");
  compilation.budget.spend(required.length);
  return required.includes(key);
}

/** A part with no expression in it. Every resource that is rendered from it shares the value, and is charged for its size. */
function literal(value: Json, place: Place, inner: readonly ValueTemplate[]): ValueTemplate {
  const ownText = isJsonObject(value) ? Object.keys(value).join("") : value;
  const ownCost = RUN_COST.literal + (typeof ownText === "string" ? ownText.length / RUN_COST.charactersPerUnit : 0);
  const cost = inner.reduce((sum, part) => sum + (part.kind === "literal" ? part.cost : 0), ownCost);
  return { kind: "literal", value, cost, place, dependencies: NO_DEPENDENCIES };
}

function reportMismatch(scope: Scope, place: Place, mismatch: string | undefined): void {
  if (mismatch !== undefined) scope.compilation.report({ code: "type-mismatch", place, message: sentence(mismatch) });
}
