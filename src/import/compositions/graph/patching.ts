// Runs the original's patches in their order, on drafts in place of objects.
import { valueIn } from "../drafts/as-expression";
import { mapOf, originOf, partAt, withParts, type Draft, type MapDraft } from "../drafts/draft";
import { write } from "../drafts/write";
import { unsupported, type Place } from "../findings";
import { overlap, pathText, type FieldPath } from "../input/field-path";
import type { Resource } from "../input/original";
import type { Patch } from "../input/patches";
import { conditionsOf, conjunction, onlyIf, selectPath, type Expression } from "../values/expression";
import { isRequiredBy, nodeOf, patchesOf, valueOf, type Conversion, type Node } from "./conversion";
import { Environment } from "./environment";
import type { SharedPatches } from "./patch-sets";
import { readLive, readXr, storedXr } from "./reads";
import { Status } from "./status";
import type { Links } from "./status-links";

/** What a graph's patch calls the resource that it works on. */
export const SELF: Expression = { cel: "self", shape: {}, isDyn: true };

export class Patching {
  readonly environment = new Environment();
  readonly status: Status;
  readonly drafts = new Map<Node, Draft>();
  /** What a node must wait for, although no field of it shows that. */
  readonly awaited = new Map<Node, Expression[]>();
  /** The conditions without which the original fails as a whole. */
  readonly rules: { readonly condition: string; readonly message: string }[] = [];

  private firstNativeMerge: Place | undefined;

  constructor(
    private readonly conversion: Conversion,
    private readonly links: Links,
    private readonly shared: readonly SharedPatches[],
  ) {
    this.status = new Status(conversion);
    const { original, findings } = conversion;
    for (const patch of original.environmentPatches) findings.attempt(() => this.patchEnvironment(patch));
    for (const resource of original.resources) {
      const node = nodeOf(conversion, resource);
      if (resource.kind) this.drafts.set(node, this.baseOf(resource));
      else if (!this.drafts.has(node)) this.drafts.set(node, { ...mapOf({}), under: SELF });
      for (const patch of resource.patches) findings.attempt(() => this.patchResource(patch, node));
    }
    if (this.firstNativeMerge) noteMergeWithLive(this.firstNativeMerge, conversion);
  }

  private baseOf({ at }: Resource): Draft {
    const { layout, read, findings } = this.conversion;
    // A template's metadata cannot be an expression, which an optional patch would make of a null.
    const base = withParts(layout.draftOf(at.at("base")), (part, key) =>
      key === "metadata" && at.at("base", key).value === null ? { ...mapOf({}), ...originOf(part) } : part,
    );
    if (!read.isNative) return base;
    const withoutIdentity = (metadata: MapDraft): MapDraft => {
      const entries = new Map(metadata.entries);
      for (const field of ["name", "namespace"].filter((field) => entries.delete(field))) {
        const message = `Crossplane ignores metadata.${field} in a base, so it is left out.`;
        findings.note(at.at("base", "metadata", field), "no-effect", message);
      }
      return { ...metadata, entries, isWritten: entries.size > 0 };
    };
    return withParts(base, (part, key) => (key === "metadata" && part.kind === "map" ? withoutIdentity(part) : part));
  }

  private patchEnvironment(patch: Patch): void {
    const read = (path: FieldPath): Expression | undefined =>
      patch.from === "xr" ? readXr(this.conversion.xr, path, false) : this.environment.read(path, false);
    for (const path of patch.isRequired ? patch.sources : []) {
      const value = read(path);
      const condition = value ? conjunction(conditionsOf(value)) : "false";
      const message = `The ${patch.from === "xr" ? "XR" : "environment"} needs ${pathText(path)}.`;
      if (condition) this.rules.push({ condition, message });
    }
    if (patch.to === "xr") return this.status.add(patch, read);
    const value = valueOf(patch, read, this.conversion);
    if (value) this.environment.write(patch, value);
  }

  private patchResource(patch: Patch, node: Node): void {
    const { conversion } = this;
    const draft = this.drafts.get(node) as Draft;
    if (patch.to === "xr") return this.status.add(patch, (path, waits) => readLive(node, path, waits));
    if (patch.to === "environment") {
      // Crossplane's own patch reads what has been rendered so far, and the function's the live resource.
      const read = (path: FieldPath): Expression | undefined =>
        conversion.read.isNative && !overlap(path, ["metadata", "name"])
          ? valueIn(draft, path)
          : readLive(node, path, false);
      const value = valueOf(patch, read, conversion);
      return value && this.environment.write(patch, value);
    }
    if (this.shared.some(({ patches, users }) => patches.includes(patch) && users.includes(node))) return;
    refuseType(patch);
    const read = (path: FieldPath): Expression | undefined => this.sourceOf(patch, path, node);
    let value = valueOf(patch, read, conversion);
    if (!value) return;
    if (patch.isRequired && isOverwritten(patch, node)) {
      const sources = patch.sources.flatMap((path) => this.untyped(patch, path, node) ?? []);
      this.awaited.set(node, [...(this.awaited.get(node) ?? []), ...sources]);
    }
    if (partAt(draft, ...patch.target)) value = this.readableWithFallback(value, patch);
    const { at, target: path, merge } = patch;
    this.drafts.set(node, write(draft, { at, path, value, merge, comments: conversion.layout.takeAll(at) }));
    if (merge && conversion.read.isNative) this.firstNativeMerge ??= at.at("policy", "mergeOptions");
  }

  private sourceOf(patch: Patch, path: FieldPath, node: Node): Expression | undefined {
    const { conversion } = this;
    const waits = patch.isRequired || isRequiredBy(node, patch.from, path);
    if (patch.from === "environment") return this.environment.read(path, waits);
    const link = this.links.get(node)?.get(pathText(path));
    if (link) {
      const written = valueOf(link.patch, (source) => readLive(link.writer, source, waits), conversion);
      const value = written && selectPath(written, path.slice(link.patch.target.length), waits);
      // The XRD may know the type of what has no schema.
      return value && (value.shape.type ? value : { ...value, shape: readXr(conversion.xr, path, true)?.shape ?? {} });
    }
    const value = readXr(conversion.xr, path, waits);
    if (value || !waits) return value;
    const message = `The XRD has no ${pathText(path)}, so this resource is never created.`;
    conversion.findings.note(patch.at, "kept-mistake", message, "Correct the path, or add the field to the XRD.");
    return selectPath(storedXr({}), path, true);
  }

  /** In `includeWhen`, an unset field of `schema` would exclude the node and so delete it, where this read waits. */
  private untyped(patch: Patch, path: FieldPath, node: Node): Expression | undefined {
    if (patch.from !== "xr" || path[0] === "status") return this.sourceOf(patch, path, node);
    const isAlwaysThere = readXr(this.conversion.xr, path, false)?.isOptional === false;
    return isAlwaysThere ? undefined : selectPath(storedXr({}), path, true);
  }

  /** Text with a fallback has to be one expression. A long one stays text, in a def. */
  private readableWithFallback(value: Expression, { target }: Patch): Expression {
    const parts = value.parts ?? [];
    const isLong =
      parts.some((part) => typeof part === "string" && part.includes("\n")) || conditionsOf(value).length > 1;
    if (!value.isOptional || parts.length === 0 || !isLong) return value;
    return onlyIf(conditionsOf(value), { ...this.conversion.definitions.named(value, target), isOptional: false });
  }
}

function refuseType({ at, target }: Patch): void {
  if (!["apiVersion", "kind", "metadata"].includes(target.join())) return;
  const hint =
    target[0] === "metadata"
      ? "Patch metadata.labels and metadata.annotations one by one."
      : "Write it in the base. For a choice, write one template for each, with includeWhen.";
  throw unsupported(at, `A template's ${target[0]} cannot be an expression.`, hint);
}

/** Whether a later patch may take the place of this one's value, and of its wait with that. */
function isOverwritten(patch: Patch, node: Node): boolean {
  const patches = patchesOf(node);
  const covers = ({ to, target }: Patch): boolean =>
    to === "resource" && target.length <= patch.target.length && overlap(target, patch.target);
  return patch.merge?.keeps === true || patches.slice(patches.lastIndexOf(patch) + 1).some(covers);
}

function noteMergeWithLive(at: Place, { findings }: Conversion): void {
  const message =
    "Crossplane applied each mergeOptions to the live resource too, which kept old values. A pipeline does not.";
  findings.note(at, "differs", message, '"plan --cluster" shows which fields would change.');
}
