import { Missing } from "../cel/faults";
import type { Json, JsonObject } from "../cel/json";
import { pathText, type Place } from "../graph/diagnostic";
import type { Patch } from "../graph/plan";
import { readValue } from "../schema/read";
import { UNTYPED } from "../schema/shape";
import { valueOfDef } from "./defs";
import { mergePatch, setAt } from "./edits";
import { RunFrame } from "./frame";
import { Failed, isHalt, neverComes, Waiting, type Halt } from "./halt";
import { exclusionAmong } from "./inclusion";
import type { Ledger } from "./ledger";
import type { FieldPattern, Rendered } from "./outcome";
import { presenceOf } from "./presence";
import { gate } from "./readiness";
import { objectsOfRef } from "./refs";
import { render, secretFields } from "./render";
import type { Run } from "./run";
import { concerning, matcherOf, selfOf } from "./targets";

/** Applies the patches in order to everything that is rendered. What a patch cannot be applied to yet is withheld. */
export function applyPatches(run: Run, ledger: Ledger): Failed | undefined {
  const originals = run.snapshot.cluster ? [] : ledger.rendered();
  for (const patch of run.plan.patches) {
    const failure = exclusionAmong(run, patch.needs) ? undefined : applyToAll(run, ledger, patch);
    if (failure) return failure;
    if (!run.snapshot.cluster) showEdits(run, ledger, originals);
  }
  return undefined;
}

/** With no cluster, later expressions read objects as the patches so far have left them. */
function showEdits(run: Run, ledger: Ledger, originals: readonly [string, Rendered][]): void {
  for (const [key, { resource }] of originals) {
    const now = ledger.outcomes.get(key);
    if (now?.kind === "rendered" && now.resource !== resource) run.patched.set(resource, now.resource);
  }
  objectsOfRef.forget(run);
  presenceOf.forget(run);
  valueOfDef.forget(run);
}

function applyToAll(run: Run, ledger: Ledger, patch: Patch): Failed | undefined {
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
    const patched = matches === true ? (gate(run, patch.needs) ?? apply(run, patch, output, mustMatch)) : matches;
    if (patched instanceof Failed) return new Failed(concerning(patched.diagnostic, key, output));
    if (patched instanceof Waiting && !run.snapshot.cluster)
      return new Failed(concerning(neverComes(patched, patch.place), key, output));
    if (patched instanceof Waiting) ledger.withhold(key, output, attributed(patched, patch));
    else if (!isHalt(patched)) ledger.set(key, patched);
  }
  return mustMatch && !matched ? noMatch(patch.target.place, "This target matches no resource.") : undefined;
}

function attributed({ awaited, detail }: Waiting, { place }: Patch): Waiting {
  return new Waiting(`${awaited} (for ${pathText(place.path)})`, detail);
}

function noMatch(place: Place, message: string): Failed {
  return new Failed({ code: "no-match", place, message });
}

function apply(run: Run, patch: Patch, output: Rendered, mustMatch: boolean): Rendered | Halt {
  run.budget.spend(24 + output.secrets.length);
  const self = selfOf(output);
  const secrets: FieldPattern[] = [...output.secrets];
  let { resource } = output;
  if (patch.body) {
    const frame = new RunFrame(run, [self]);
    const body = render(patch.body, frame) as JsonObject | Halt;
    if (isHalt(body)) return body;
    resource = mergePatch(run, resource, body);
    secrets.push(...secretFields(patch.body, frame));
  }
  for (const { path, value } of patch.set) {
    let [reached, sawSecret] = [false, false];
    const edited = setAt(run, resource, path, (current): Json | undefined | Halt => {
      reached = true;
      const each =
        current === undefined ? new Missing(undefined, undefined, "each") : readValue(current, UNTYPED, "each");
      const frame = new RunFrame(run, [self, { value: each, secret: self.secret }]);
      const replacement = render(value, frame);
      sawSecret ||= frame.sawSecret;
      return replacement instanceof Waiting && replacement.detail.absentFrom === "each" ? undefined : replacement;
    });
    if (isHalt(edited)) return edited;
    if (!reached && mustMatch && path.some(({ kind }) => kind === "match")) {
      return noMatch({ path: [...value.place.path.slice(0, -1), "path"] }, "This path matches nothing in the target.");
    }
    resource = (edited as JsonObject | undefined) ?? resource;
    if (sawSecret) secrets.push(path.map((step) => (step.kind === "key" ? step.key : undefined)));
  }
  return { ...output, resource, secrets };
}
