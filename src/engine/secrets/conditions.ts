// Masks conditions that read a secret back from a resource. Such a read is only a suspicion, so it never fails a step.
import { givesConditions, MASK, type Expression } from "../../graph";
import { isJsonList, isJsonObject, type Json, type Path } from "../../json";
import type { NodeResolver } from "../nodes/resolver";
import type { AuthoredCondition } from "../outcome";
import { isHidden, MIN_SECRET_LENGTH, type FieldPattern } from "./fields";

/**
 * `plain` are the conditions as they were computed, and give each its type and status. `rerun` computes them again. While
 * it does, every computed part is masked, which shows the parts that are the author's own words.
 */
export function withReadBackMasked(
  resolver: NodeResolver,
  expression: Expression,
  plain: readonly AuthoredCondition[],
  rerun: () => readonly AuthoredCondition[],
): AuthoredCondition[] {
  const again = givesConditions(expression.type) ? resolver.secrets.whileMaskingAll(rerun) : [];
  // The masks may have sent the expression down another branch.
  const isSameBranch = again.length === plain.length;
  return plain.flatMap((condition, index) => {
    const masked = isSameBranch ? again[index] : undefined;
    // A type cannot be masked, so a condition whose type gives a secret away is left out.
    if (masked?.type !== condition.type && quotesWrittenSecret(resolver, condition.type)) return [];
    return {
      ...condition,
      reason: shown(condition.reason, masked?.reason),
      message: shown(condition.message, masked?.message),
    };
  });
}

function shown(text: string, maskedText = MASK): string {
  if (text === "" || text === maskedText) return text;
  return maskedText.includes(MASK) ? maskedText : MASK;
}

function quotesWrittenSecret({ snapshot, readBack }: NodeResolver, text: string): boolean {
  return [...snapshot.live].some(([key, { resource }]) => {
    const fields = readBack.fieldsOfKey(key, resource);
    return fields.length > 0 && quotesAny(text, resource, fields, []);
  });
}

function quotesAny(text: string, value: Json, fields: readonly FieldPattern[], path: Path): boolean {
  if (isJsonList(value) || isJsonObject(value)) {
    return Object.entries(value).some(([step, inner]) => quotesAny(text, inner, fields, [...path, step]));
  }
  const secret = String(value);
  return isHidden(fields, path) && (text === secret || (secret.length >= MIN_SECRET_LENGTH && text.includes(secret)));
}
