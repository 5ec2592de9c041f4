// A patch set that many resources use stays in one place, as one of the graph's `patches`.
import { isJsonObject } from "../../../json";
import { draftOf, listOf, mapOf, withComments, type Draft } from "../drafts/draft";
import { write } from "../drafts/write";
import { overlap, startsWith, WILDCARD } from "../input/field-path";
import type { PatchSet } from "../input/original";
import type { Patch } from "../input/patches";
import { isRewritten, shapesAlong } from "../values/shapes";
import { patchesOf, valueOf, type Conversion, type Node } from "./conversion";
import { readXr } from "./reads";

/** With fewer users, the fields are easier to read in the templates. */
const LEAST_USERS = 3;

export interface SharedPatches {
  readonly sets: readonly PatchSet[];
  readonly patches: readonly Patch[];
  readonly users: readonly Node[];
}

/** Whether a merge patch does the same. It has no indexes, takes null for a removal, and comes too late for a name. */
function fitsBody({ from, to, merge, isRequired, sources, target, transforms }: Patch, { xr }: Conversion): boolean {
  if (from !== "xr" || to !== "resource" || merge || isRequired) return false;
  const isIdentity = ["name", "namespace"].some((field) => overlap(target, ["metadata", field]));
  const isKeys = target.length > 1 && target.every((step) => typeof step === "string" && step !== WILDCARD);
  const mayBeNull = transforms.some(
    (at) => ["match", "convert"].includes(String(at.at("type").value)) || JSON.stringify(at.value).includes("null"),
  );
  const isPlain = sources.every((path) => path[0] !== "status" && !isRewritten(shapesAlong(xr, path)?.at(-1) ?? {}));
  return isKeys && isPlain && !isIdentity && !mayBeNull;
}

/** Whether nothing else in the resource has a say in the patch's field, so that it does not matter when the patch runs. */
function standsAlone(patch: Patch, node: Node): boolean {
  const base = node.resources[0]?.at.at("base");
  const inBase = patch.target.map((_, depth) => base?.at(...patch.target.slice(0, depth + 1)).value ?? null);
  const isFree = inBase.at(-1) === null && inBase.every((value) => value === null || isJsonObject(value));
  const meets = (other: Patch): boolean =>
    other.to === "resource"
      ? overlap(other.target, patch.target)
      : other.sources.some((path) => startsWith(patch.target, path) && other.to === "environment");
  return isFree && patchesOf(node).every((other) => other === patch || !meets(other));
}

export function sharedPatchesOf(conversion: Conversion): SharedPatches[] {
  const templates = [...conversion.nodes.values()].filter(({ id }) => id !== undefined);
  const byUsers = new Map<string, SharedPatches>();
  for (const set of conversion.original.patchSets) {
    const usersOf = (patch: Patch): Node[] =>
      templates.filter((node) => patchesOf(node).includes(patch) && standsAlone(patch, node));
    const patches = set.patches.filter((patch) => fitsBody(patch, conversion) && usersOf(patch).length >= LEAST_USERS);
    const all = patches.map(usersOf);
    const users = templates.filter((node) => all.every((each) => each.includes(node)));
    if (patches.length === 0 || users.length < LEAST_USERS) continue;
    const ids = users.map(({ id }) => id).join();
    const known = byUsers.get(ids);
    byUsers.set(ids, { sets: [...(known?.sets ?? []), set], patches: [...(known?.patches ?? []), ...patches], users });
  }
  return [...byUsers.values()];
}

export const targetOf = (nodes: readonly Node[]): Draft =>
  mapOf({ ids: { ...listOf(nodes.map(({ id = "" }) => draftOf(id))), isFlow: true } });

/** An entry of the graph's `patches`. */
export function sharedPatch({ sets, patches, users }: SharedPatches, conversion: Conversion): Draft | undefined {
  const { layout, findings, xr, nodes, isPreceded } = conversion;
  const comments = sets.flatMap(({ at }) => layout.takeHeading(at));
  let body: Draft | undefined;
  for (const patch of patches) {
    const value = findings.attempt(() => valueOf(patch, (path) => readXr(xr, path, false), conversion));
    if (value) body = write(body, { at: patch.at, path: patch.target, value, comments: layout.takeAll(patch.at) });
  }
  // With no target, it would also reach what earlier steps compose, and the connection Secret.
  const isForAll = users.length === nodes.size && !isPreceded && conversion.isLegacyXr;
  const entry = body && mapOf({ target: isForAll ? undefined : targetOf(users), body });
  return (
    entry && withComments(entry, [...comments, `# ${sets.map(({ name }) => name.replace(/\s+/gu, " ")).join(", ")}`])
  );
}
