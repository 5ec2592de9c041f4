import { writeValue } from "../../cel";
import { conditionMistake, excerpt, givesConditions, sentence, type Expression } from "../../graph";
import { isJsonList, textAt, type Json } from "../../json";
import { RunFrame } from "../expressions/frame";
import type { NodeResolver } from "../nodes/resolver";
import type { AuthoredCondition } from "../outcome";
import { withReadBackMasked } from "../secrets/conditions";
import { Failed, isUnresolved, type Unresolved } from "../unresolved";

/** The conditions of `status.conditions`. One that waits is left out, so Crossplane keeps it as it was. */
export function conditionsOf(resolver: NodeResolver): AuthoredCondition[] | Failed {
  const conditions = new Map<string, AuthoredCondition>();
  for (const expression of resolver.plan.conditions) {
    const frame = new RunFrame(resolver);
    const written = evaluate(frame, expression);
    if (written instanceof Failed) return written;
    if (isUnresolved(written)) continue;
    if (frame.sawTrackedSecret && !givesConditions(expression.type)) {
      const message = "This reads a secret, and only runtime.newCondition can mask one.";
      const hint = "Make every condition here with it, and without dyn(...).";
      return new Failed({ code: "invalid-condition", place: expression.place, message, hint });
    }
    const rerun = (): AuthoredCondition[] => {
      const again = evaluate(new RunFrame(resolver), expression);
      return isUnresolved(again) ? [] : again;
    };
    const shown = resolver.readsBack(expression) ? withReadBackMasked(resolver, expression, written, rerun) : written;
    for (const condition of shown) {
      const { type, status } = condition;
      const repeated = conditions.has(type) ? `two conditions have the type "${excerpt(type)}"` : undefined;
      const mistake = conditionMistake("type", type) ?? conditionMistake("status", status) ?? repeated;
      if (mistake !== undefined) {
        const { place, source } = expression;
        return new Failed({ code: "invalid-condition", place, expression: source, message: sentence(mistake) });
      }
      conditions.set(type, condition);
    }
  }
  return [...conditions.values()];
}

function evaluate(frame: RunFrame, expression: Expression): AuthoredCondition[] | Unresolved {
  const written = frame.evaluate<Json | undefined>(expression, (value) => writeValue(value, frame.budget));
  if (isUnresolved(written)) return written;
  if (written === undefined) return [];
  return (isJsonList(written) ? written : [written]).map(asCondition);
}

function asCondition(json: Json): AuthoredCondition {
  const field = (name: string): string => textAt(json, name) ?? "";
  const status = field("status") as AuthoredCondition["status"];
  return { type: field("type"), status, reason: field("reason"), message: field("message") };
}
