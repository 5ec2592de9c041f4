// Whether a field of the XR's `spec`, or of a module's inputs, is sure to be there.
import type { Type } from "../../cel";
import { isJsonList, valueAt, type Json, type JsonObject } from "../../json";
import { storedName } from "../../schema";
import { mayBeLeftOut } from "../expressions/value-templates";
import type { Plan, ValueTemplate } from "../plan";
import { fieldName, type Field, type FieldRead, type FieldStep } from "./field-reads";
import { describeSteps, MAX_FOLLOWED } from "./given-inputs";
import { tracesOf } from "./traces";

export type Presence =
  | { readonly kind: "set" }
  /** A schema declares it, and nothing makes sure of it. `source` is the XR's field or the input that may be absent. */
  | { readonly kind: "optional"; readonly source: Field }
  /** No schema speaks of it, as with the key of a map. */
  | { readonly kind: "undeclared" }
  /** It is no part of a `spec`, and may come later. */
  | { readonly kind: "live" };

export interface Knowledge {
  readonly plan: Plan;
  /** The XR's, if that is known. */
  readonly schema: JsonObject | undefined;
  /** Whether something makes sure of the field with this name. */
  isGuarded?(name: string): boolean;
}

const SET: Presence = { kind: "set" };
const UNDECLARED: Presence = { kind: "undeclared" };
const LIVE: Presence = { kind: "live" };

/** Every XR has these, whatever its XRD says. */
const ALWAYS_SET = /^(apiVersion|kind|spec|metadata(\.(name|namespace|uid))?)?$/;

/** These fields of `spec` are optional in an XR's schema, but Crossplane fills them in. */
const SET_BY_CROSSPLANE = new Set<FieldStep | undefined>([
  "crossplane",
  "compositionRef",
  "compositionRevisionRef",
  "resourceRefs",
]);

/** The field that a read has reached with its step at this position. */
export function fieldAt({ root, path }: Field, at: number): Field {
  return { root, path: path.slice(0, at + 1) };
}

/** Speaks of the last step of the path, and takes those before it for granted. */
export function presenceOf(field: Field, knowledge: Knowledge, work = { followed: 0 }): Presence {
  if (work.followed++ > MAX_FOLLOWED) return LIVE;
  if (knowledge.isGuarded?.(fieldName(field))) return SET;
  if (field.root === "schema") return presenceInXr(field, knowledge.schema);
  const schema = tracesOf(knowledge.plan).inputs.schemaOf(field.root);
  return schema ? presenceInInputs(field, schema, knowledge, work) : LIVE;
}

/** The names under which a guard may make sure of a field: its own, and those of the fields behind it if it is an input. */
export function namesOf(field: Field, { plan, schema }: Knowledge): string[] {
  const names: string[] = [];
  const isGuarded = (name: string): boolean => {
    names.push(name);
    return false;
  };
  presenceOf(field, { plan, schema, isGuarded });
  return names;
}

/** Whether every XR has each step of a path. An item of a list or a map is taken for granted. */
export function isAlwaysSetInXr(path: readonly FieldStep[], schema: JsonObject | undefined): boolean {
  if (ALWAYS_SET.test(path.join("."))) return true;
  if (path[0] !== "spec") return false;
  return describeSteps(path, schema).every(({ isAlwaysSet }, at) => at === 0 || path[at] === null || isAlwaysSet);
}

function presenceInXr(field: Field, schema: JsonObject | undefined): Presence {
  const { path } = field;
  if (path[0] !== "spec") return LIVE;
  const step = describeSteps(path, schema).at(-1);
  if (path.length === 1 || step?.isAlwaysSet || (path.length === 2 && SET_BY_CROSSPLANE.has(path[1]))) return SET;
  return step?.isDeclared ? { kind: "optional", source: field } : UNDECLARED;
}

function presenceInInputs(
  field: Field,
  schema: JsonObject,
  knowledge: Knowledge,
  work: { followed: number },
): Presence {
  const { inputs } = tracesOf(knowledge.plan);
  const step = describeSteps(field.path, schema).at(-1);
  if (step?.isAlwaysSet) return SET;
  const unknown: Presence = step?.isDeclared ? { kind: "optional", source: field } : UNDECLARED;
  const origins = inputs.behind(readOfLastStep(field));
  if (origins.length === 0) return isWritten(inputs.written(field.root), field.path) ? SET : unknown;
  const found = origins.flatMap((origin) =>
    origin.uses.flatMap((use, at) => (use === "needed" ? presenceOf(fieldAt(origin, at), knowledge, work) : [])),
  );
  const doubted = found.filter(({ kind }) => kind !== "set").map((one) => (one.kind === "undeclared" ? unknown : one));
  return doubted.find(({ kind }) => kind === "optional") ?? doubted[0] ?? SET;
}

function readOfLastStep({ root, path }: Field): FieldRead {
  const uses = path.map((_, at) => (at === path.length - 1 ? "needed" : "given"));
  return { root, path, uses, needed: path.length, range: { start: 0, end: 0 } };
}

/** Whether a value's text or type shows that it has something at `path`. */
function isWritten(value: ValueTemplate | undefined, path: readonly FieldStep[]): boolean {
  const [step, ...rest] = path;
  if (value === undefined) return false;
  if (value.kind === "literal") return isInJson(value.value, path);
  if (value.kind === "expression") {
    const { type, omits } = value.expression;
    return !omits && isInType(type, path);
  }
  if (step === undefined) return !mayBeLeftOut(value);
  if (value.kind === "list") return value.items.every((item) => isWritten(item, rest));
  const entries = value.kind === "map" ? value.entries : [];
  if (step === null) return entries.every((entry) => isWritten(entry.value, rest));
  return isWritten(entries.find(({ key }) => key === storedName(step))?.value, rest);
}

function isInJson(json: Json | undefined, [step, ...rest]: readonly FieldStep[]): boolean {
  if (step === undefined) return json !== undefined && json !== null;
  if (step !== null) return isInJson(valueAt(json, storedName(step)), rest);
  return !isJsonList(json) || json.every((item) => isInJson(item, rest));
}

/** What a computed value holds is beyond knowing, unless its keys are written out. It gets the benefit of the doubt. */
function isInType(type: Type | undefined, [step, ...rest]: readonly FieldStep[]): boolean {
  if (type === undefined || step === undefined) return type !== undefined && type.kind !== "optional";
  if (type.kind === "optional") return isInType(type.value, [step, ...rest]);
  if (type.kind === "list") return isInType(type.element, rest);
  return type.kind === "map" && type.fields && step !== null ? isInType(type.fields.get(storedName(step)), rest) : true;
}
