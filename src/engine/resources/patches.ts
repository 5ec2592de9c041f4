import { Missing } from "../../cel";
import { pathText, type Patch, type Place } from "../../graph";
import type { Json, JsonObject } from "../../json";
import { readValue, UNTYPED } from "../../schema";
import { RunFrame } from "../expressions/frame";
import { renderValue, secretFields } from "../expressions/render-value";
import { valueOfDef } from "../nodes/defs";
import { exclusionAmong } from "../nodes/inclusion";
import { presenceOf } from "../nodes/observed";
import { checkDependencies } from "../nodes/readiness";
import { objectsOfRef } from "../nodes/refs";
import type { NodeResolver } from "../nodes/resolver";
import type { FieldPattern, Rendered } from "../outcome";
import { Failed, isUnresolved, neverComes, Waiting, type Unresolved } from "../unresolved";
import { mergePatch, setAt } from "./edits";
import type { Outcomes } from "./outcomes";
import { concerning, matcherOf, selfOf } from "./targets";

/** Applies the patches in order to everything that is rendered. What a patch cannot be applied to yet is withheld. */
export function applyPatches(run: NodeResolver, ledger: Outcomes): Failed | undefined {
  const originals = run.snapshot.cluster ? [] : ledger.rendered();
  for (const patch of run.plan.patches) {
    const failure = exclusionAmong(run, patch.needs) ? undefined : applyToAll(run, ledger, patch);
    if (failure) return failure;
    if (!run.snapshot.cluster) showEdits(run, ledger, originals);
  }
  return undefined;
}

/** With no cluster, later expressions read objects as the patches so far have left them. */
function showEdits(run: NodeResolver, ledger: Outcomes, originals: readonly [string, Rendered][]): void {
  for (const [key, { resource }] of originals) {
    const now = ledger.outcomes.get(key);
    if (now?.kind === "rendered" && now.resource !== resource) run.patched.set(resource, now.resource);
  }
  objectsOfRef.forget(run);
  presenceOf.forget(run);
  valueOfDef.forget(run);
}

function applyToAll(run: NodeResolver, ledger: Outcomes, patch: Patch): Failed | undefined {
  const matcher = matcherOf(run, patch.target);
  if (matcher instanceof Failed) return matcher;
  // Among files, a name that matches nothing is a typo. In a cluster the resource may simply not be there yet.
  const mustMatch = matcher.named && !run.snapshot.cluster;
  let matched = false;
  run.budget.spend(2 * ledger.outcomes.size);
  for (const [key, output] of ledger.rendered()) {
    const matches = output.id !== undefined && patch.spares.has(output.id) ? false : matcher.matches(key, output);
    if (matches === false) continue;
    matched = true;
    const patched =
      matches === true ? (checkDependencies(run, patch.needs) ?? apply(run, patch, output, mustMatch)) : matches;
    if (patched instanceof Failed) return new Failed(concerning(patched.diagnostic, key, output));
    if (patched instanceof Waiting && !run.snapshot.cluster) {
      return new Failed(concerning(neverComes(patched, patch.place), key, output));
    }
    if (patched instanceof Waiting) ledger.withhold(key, output, attributed(patched, patch));
    else if (!isUnresolved(patched)) ledger.set(key, patched);
  }
  return mustMatch && !matched ? noMatch(patch.target.place, "This target matches no resource.") : undefined;
}

function attributed({ awaited, detail }: Waiting, { place }: Patch): Waiting {
  return new Waiting(`${awaited} (for ${pathText(place.path)})`, detail);
}

function noMatch(place: Place, message: string): Failed {
  return new Failed({ code: "no-match", place, message });
}

function apply(run: NodeResolver, patch: Patch, output: Rendered, mustMatch: boolean): Rendered | Unresolved {
  run.budget.spend(24 + output.secrets.length);
  const self = selfOf(output);
  const secrets: FieldPattern[] = [...output.secrets];
  let { resource } = output;
  if (patch.body) {
    const frame = new RunFrame(run, [self]);
    const body = renderValue(patch.body, frame) as JsonObject | Unresolved;
    if (isUnresolved(body)) return body;
    resource = mergePatch(run, resource, body);
    secrets.push(...secretFields(patch.body, frame));
  }
  for (const { path, value } of patch.set) {
    let [reached, sawSecret] = [false, false];
    const edited = setAt(run, resource, path, (current): Json | undefined | Unresolved => {
      reached = true;
      const each =
        current === undefined ? new Missing(undefined, undefined, "each") : readValue(current, UNTYPED, "each");
      const frame = new RunFrame(run, [self, { value: each, secret: self.secret }]);
      const replacement = renderValue(value, frame);
      sawSecret ||= frame.sawSecret;
      return replacement instanceof Waiting && replacement.detail.absentFrom === "each" ? undefined : replacement;
    });
    if (isUnresolved(edited)) return edited;
    if (!reached && mustMatch && path.some(({ kind }) => kind === "match")) {
      return noMatch({ path: [...value.place.path.slice(0, -1), "path"] }, "This path matches nothing in the target.");
    }
    resource = (edited as JsonObject | undefined) ?? resource;
    if (sawSecret) secrets.push(path.map((step) => (step.kind === "key" ? step.key : undefined)));
  }
  return { ...output, resource, secrets };
}
