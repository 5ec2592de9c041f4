import { typeName } from "../../cel";
import { getOwn, isJsonList, valueAt, type Json, type JsonObject } from "../../json";
import { within, type Place } from "../diagnostic";
import { elementOf, givesConditions } from "../expressions/conditions";
import { compileStandalone, reportAt } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import { compileSelector } from "../expressions/selectors";
import { compileValue } from "../expressions/value-templates";
import { sectionOf, type Graph } from "../input/read";
import type { Expression, Plan, ValueTemplate } from "../plan";

type Outputs = Pick<Plan, "status" | "conditions" | "context" | "connectionDetails" | "connectionSecret">;

const DETAIL_KINDS = new Set(["string", "bytes", "int", "uint", "double", "bool", "dyn"]);

/** Everything that a graph gives besides its resources. */
export function compileOutputs(scope: Scope, graph: Graph): Outputs {
  const connectionDetails = compileEach(scope, sectionOf(graph, "connectionDetails"), { path: ["connectionDetails"] });
  for (const form of connectionDetails.values()) if (form.kind === "expression") checkDetail(scope, form.expression);
  const secret = sectionOf(graph, "writeConnectionSecretToRef");
  return {
    ...compileStatus({ ...scope, withoutOmit: "status" }, sectionOf(graph, "status"), { path: ["status"] }),
    context: compileEach(scope, sectionOf(graph, "context"), { path: ["context"] }),
    connectionDetails,
    connectionSecret: secret && compileSelector(scope, secret, { path: ["writeConnectionSecretToRef"] }),
  };
}

function compileEach(scope: Scope, map: JsonObject = {}, place: Place): Map<string, ValueTemplate> {
  return new Map(
    Object.keys(map)
      .sort()
      .map((key) => {
        if (key.includes("${")) {
          const keyPlace = { ...within(place, key), inKey: true };
          scope.compilation.report({ code: "invalid-name", place: keyPlace, message: "This key cannot be computed." });
        }
        return [key, compileValue(scope, getOwn(map, key) ?? null, within(place, key))];
      }),
  );
}

function checkDetail(scope: Scope, expression: Expression): void {
  const { type } = expression;
  if (DETAIL_KINDS.has((type.kind === "optional" ? type.value : type).kind)) return;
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
  if (!entries.some((entry) => typeof entry === "string" && /\bruntime\s*\.\s*newCondition\s*\(/.test(entry))) {
    return { status: compileValue(scope, status, place), conditions: [] };
  }
  const fields = Object.fromEntries(Object.entries(status).filter(([key]) => key !== "conditions"));
  const placeOf = (index: number): Place => within(place, "conditions", ...(isJsonList(conditions) ? [index] : []));
  return {
    status: compileValue(scope, fields, place),
    conditions: entries.map((entry, index) => compileConditionEntry(scope, entry, placeOf(index))),
  };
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
