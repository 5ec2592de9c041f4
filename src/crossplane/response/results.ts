import { shownKey, type Evaluated, type Operated } from "../../engine";
import { describe, type Plan } from "../../graph";
import type { Call } from "../call";
import type { StepResult } from "../messages";
import { dispositionOf } from "./desired";

const MAX_LISTED = 20;

/** What becomes events on the XR. */
export function resultsOf(call: Call, plan: Plan, evaluation: Evaluated): StepResult[] {
  return [...ofWarnings(evaluation.warnings), ...missingSchemas(plan), ...unwantedButHeld(call, evaluation)];
}

/** What becomes events on an Operation. It has no conditions of ours, so a Warning rule that fails shows here. */
export function resultsOfOperation(plan: Plan, { validationResults, warnings }: Operated): StepResult[] {
  const broken = validationResults.filter((result) => result.kind === "failed");
  const messages = broken.slice(0, MAX_LISTED).map(({ diagnostic }) => describe(diagnostic));
  if (broken.length > MAX_LISTED) messages.push(`And ${broken.length - MAX_LISTED} more validations failed.`);
  return [
    ...messages.map((message) => warning("ValidationFailed", message)),
    ...ofWarnings(warnings),
    ...missingSchemas(plan),
  ];
}

export function warning(reason: string, message: string): StepResult {
  return { severity: "warning", reason, message };
}

function ofWarnings(warnings: Evaluated["warnings"]): StepResult[] {
  return warnings.slice(0, MAX_LISTED).map(({ reason, diagnostic }) => warning(reason, describe(diagnostic)));
}

function missingSchemas({ untyped }: Plan): StepResult[] {
  if (untyped.length === 0) return [];
  const kinds = untyped.map(({ apiVersion, kind }) => `${kind} (${apiVersion})`).join(", ");
  const message = `No schema was found for ${kinds}, so their fields are not checked and are read by JSON shape.`;
  return [warning("SchemaMissing", message)];
}

function unwantedButHeld({ live }: Call, { outcomes }: Evaluated): StepResult[] {
  const idsUnderHold = new Set<string>();
  const protectedNames = new Set<string>();
  const idsInUse = new Set<string>();
  for (const [key, outcome] of outcomes) {
    if (outcome.kind !== "held-by-policy" && outcome.kind !== "leaving") continue;
    if (dispositionOf(outcome, live.get(key)?.resource).kind !== "held") continue;
    if (outcome.kind === "leaving") {
      if (outcome.awaitsUser && outcome.id !== undefined) idsInUse.add(`"${outcome.id}"`);
    } else if (outcome.policy === "protect") {
      // A node may have claimed a key that was another's, and is secret, so only a resource with no node is named by its key.
      protectedNames.add(
        outcome.id === undefined ? shownKey({ key, secretKey: outcome.secretKey }) : `"${outcome.id}"`,
      );
    } else {
      idsUnderHold.add(`"${outcome.id}"`);
    }
  }
  const results: StepResult[] = [];
  if (idsUnderHold.size > 0) {
    const message = `Resources of ${listed([...idsUnderHold])} are no longer wanted, but are held because lifecycle.deletePolicy is hold.`;
    results.push(warning("ResourcesHeld", message));
  }
  if (protectedNames.size > 0) {
    const message =
      `Neither this step nor an earlier one renders the protected ${protectedNames.size > 1 ? "resources" : "resource"} ${listed([...protectedNames].sort())}. ` +
      "Each is held, unless a later step renders its key. To let one go, remove lifecycle.deletePolicy from its node, " +
      "if it has one, and the annotation kro.fn.crossplane.io/protected from the object.";
    results.push(warning("ResourcesHeld", message));
  }
  if (idsInUse.size > 0) {
    const message = `Resources of ${listed([...idsInUse])} are no longer wanted, and will be deleted once those that use them are gone.`;
    results.push({ severity: "normal", reason: "DeletionWaits", message });
  }
  return results;
}

function listed(names: readonly string[]): string {
  const rest = names.length - MAX_LISTED;
  return `${names.slice(0, MAX_LISTED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
