import { reachable } from "../../basics";
import { becomesText, parse, ParseError, partsOf, typeName } from "../../cel";
import { getOwn, isJsonList, valueAt, type Json, type JsonObject } from "../../json";
import { destinationOfStatus, type Shape } from "../../schema";
import { within, type Place } from "../diagnostic";
import { elementOf, givesConditions } from "../expressions/conditions";
import { destinationIfNeeded } from "../expressions/destinations";
import { compileStandalone, costOfCompiling, reportAt } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import { compileSelector } from "../expressions/selectors";
import { isRuntimeCall } from "../expressions/syntax";
import { compileIdentity, compileValue } from "../expressions/value-templates";
import { checkNotComputed } from "../input/names";
import { sectionOf, type Graph } from "../input/read";
import { scan } from "../input/scan";
import type { ConnectionSecret, Expression, Plan, ValueTemplate } from "../plan";

type Outputs = Pick<
  Plan,
  "status" | "statusDestination" | "conditions" | "context" | "connectionDetails" | "connectionSecret" | "output"
>;

const DETAIL_KINDS = new Set(["string", "bytes", "int", "uint", "double", "bool", "dyn"]);

const NOT_IN_OPERATION = {
  sections: ["status", "connectionDetails", "writeConnectionSecretToRef"],
  message: "An Operation has no composite resource to write this to.",
  hint: "Report values with output, or write them to an object with a template.",
} as const;

const NOT_IN_COMPOSITION = {
  sections: ["output"],
  message: "Only an Operation has an output.",
  hint: "A Composition reports values with status.",
} as const;

/** Everything that a graph gives besides its resources. */
export function compileOutputs(scope: Scope, graph: Graph, composite: Shape): Outputs {
  refuseMisplaced(scope, graph);
  const output = sectionOf(graph, "output");
  const connectionDetails = compileEach(scope, sectionOf(graph, "connectionDetails"), { path: ["connectionDetails"] });
  for (const template of connectionDetails.values()) {
    if (template.kind === "expression") checkDetail(scope, template.expression);
  }
  const secret = sectionOf(graph, "writeConnectionSecretToRef");
  const statusScope: Scope = { ...scope, withoutOmit: "status" };
  const { status, conditions } = compileStatus(statusScope, sectionOf(graph, "status"), { path: ["status"] });
  return {
    status,
    statusDestination: destinationIfNeeded(status, destinationOfStatus(composite)),
    conditions,
    context: compileEach(scope, sectionOf(graph, "context"), { path: ["context"] }),
    output: output && compileValue(scope, output, { path: ["output"] }),
    connectionDetails,
    connectionSecret: secret && compileSecret(scope, secret, { path: ["writeConnectionSecretToRef"] }),
  };
}

function refuseMisplaced({ compilation }: Scope, graph: Graph): void {
  const { sections, message, hint } = compilation.isOperation ? NOT_IN_OPERATION : NOT_IN_COMPOSITION;
  for (const section of sections) {
    if (sectionOf(graph, section) === undefined) continue;
    compilation.report({ code: "wrong-pipeline", place: { path: [section], inKey: true }, message, hint });
  }
}

function compileSecret(scope: Scope, { key, ...metadata }: JsonObject, place: Place): ConnectionSecret {
  return {
    metadata: compileSelector(scope, metadata, place),
    key: typeof key === "string" ? compileIdentity(scope, key, within(place, "key")) : undefined,
  };
}

function compileEach(scope: Scope, map: JsonObject = {}, place: Place): Map<string, ValueTemplate> {
  return new Map(
    Object.keys(map)
      .sort()
      .map((key) => {
        const keyPlace = within(place, key);
        checkNotComputed(scope.compilation, key, keyPlace, "This key");
        return [key, compileValue(scope, getOwn(map, key) ?? null, keyPlace)];
      }),
  );
}

function checkDetail(scope: Scope, expression: Expression): void {
  const { type } = expression;
  const inner = type.kind === "optional" ? type.value : type;
  if (DETAIL_KINDS.has(inner.kind) || becomesText(inner)) return;
  reportAt(scope, expression, "type-mismatch", `A connection detail is text or bytes, and this is ${typeName(type)}.`);
}

function compileStatus(
  scope: Scope,
  status: JsonObject | undefined,
  place: Place,
): Pick<Plan, "status" | "conditions"> {
  if (status === undefined) return { status: undefined, conditions: [] };
  const conditions = valueAt(status, "conditions") ?? null;
  const entries = isJsonList(conditions) ? conditions : [conditions];
  if (!entries.some((entry) => makesCondition(scope, entry))) {
    return { status: compileValue(scope, status, place), conditions: [] };
  }
  const fields = Object.fromEntries(Object.entries(status).filter(([key]) => key !== "conditions"));
  const placeOf = (index: number): Place => within(place, "conditions", ...(isJsonList(conditions) ? [index] : []));
  return {
    status: compileValue(scope, fields, place),
    conditions: entries.map((entry, index) => compileConditionEntry(scope, entry, placeOf(index))),
  };
}

/** Whether an entry calls `runtime.newCondition`. If none does, `status.conditions` is a field like any other. */
function makesCondition({ compilation }: Scope, entry: Json): boolean {
  const scanned = typeof entry === "string" && entry.includes("newCondition") ? scan(entry) : undefined;
  if (scanned?.kind !== "scanned") return scanned !== undefined;
  return scanned.pieces.some((piece) => {
    if (typeof piece === "string") return false;
    compilation.budget.spend(costOfCompiling(piece.source));
    try {
      return [...reachable([parse(piece.source)], partsOf)].some((expr) => isRuntimeCall(expr, "newCondition"));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      // The syntax error is reported when the entry is compiled, and the other entries should draw no false alarm.
      return true;
    }
  });
}

function compileConditionEntry(scope: Scope, entry: Json, place: Place): Expression {
  const expression = compileStandalone(
    { ...scope, makesConditions: true },
    typeof entry === "string" ? entry : "",
    place,
  );
  const { type } = expression;
  if (!givesConditions(type) && elementOf(type).kind !== "dyn") {
    const message = `This must give a condition or a list of them, and it gives ${typeName(type)}.`;
    reportAt(scope, expression, "type-mismatch", message, "Make one with runtime.newCondition({...}).");
  }
  return expression;
}
