// A value that one resource writes to the XR's status, and another reads from there, can often be read directly.
import { reachable } from "../../../basics";
import { overlap, pathText, startsWith, type FieldPath } from "../input/field-path";
import type { Patch } from "../input/patches";
import { elementOf, isOpen, isScalar, shapesAlong, typeOf, type Shape } from "../values/shapes";
import { isRequiredBy, nodeOf, patchesOf, type Conversion, type Node } from "./conversion";
import { readLive } from "./reads";

/** The one patch that writes a field of the XR's status, and the resource that it reads. */
export interface Link {
  readonly patch: Patch;
  readonly writer: Node;
}

interface StatusRead {
  readonly patch: Patch;
  readonly path: FieldPath;
  readonly waits: boolean;
  readonly link: Link | undefined;
}

/** For each node that reads directly, its links by the path that the original reads. */
export type Links = ReadonlyMap<Node, ReadonlyMap<string, Link>>;

/** Whether the API server stores a value under this schema as it comes. */
function keepsAll(shape: Shape): boolean {
  if (shape.default !== undefined || shape.properties) return false;
  return (
    isScalar(shape) ||
    isOpen(shape) ||
    typeOf(shape) === undefined ||
    (Boolean(shape.items ?? shape.additionalProperties) && keepsAll(elementOf(shape)))
  );
}

export function linksOf(conversion: Conversion, holdsReaders: (node: Node) => boolean): Links {
  const links = new Map<Node, Map<string, Link>>();
  const awaited = new Map<Node, Node[]>();
  const obstacleTo = (reader: Node, { path, waits, link }: StatusRead): string | undefined => {
    if (!link || conversion.isPreceded || conversion.isFollowed) return "another patch or step may write the field";
    const shapes = shapesAlong(conversion.xr, path) ?? [];
    if (!keepsAll(shapes.at(-1) ?? {}) || shapes.some((shape) => shape.default !== undefined)) {
      return "the XRD prunes the field or gives it defaults";
    }
    if (!waits) {
      // `runtime.optional` would not wait, but it loses a value that its resource loses. Crossplane's own patches never do.
      return conversion.read.isNative ? "the patch is optional, and a direct read would wait" : undefined;
    }
    if (holdsReaders(link.writer)) return "a direct read would wait for that resource's readyWhen";
    const isCircle = reachable([link.writer], (node) => awaited.get(node) ?? []).has(reader);
    return isCircle ? "a direct read would close a cycle" : undefined;
  };
  for (const node of conversion.nodes.values()) {
    const reads = statusReadsOf(node, conversion);
    const obstacles = reads.map((read) => obstacleTo(node, read));
    // A direct read is one reconcile sooner. With only some of them so, a resource could be created without a value that
    // the original had by then, which lasts in a name or an immutable field.
    if (obstacles.every((obstacle) => obstacle === undefined)) {
      links.set(node, new Map(reads.flatMap(({ path, link }) => (link ? [[pathText(path), link]] : []))));
      awaited.set(
        node,
        reads.flatMap(({ waits, link }) => (waits && link ? link.writer : [])),
      );
    } else {
      reads.forEach((read, at) => suggest(node, read, obstacles[at], conversion));
    }
  }
  return links;
}

function statusReadsOf(node: Node, conversion: Conversion): StatusRead[] {
  const { original, xr } = conversion;
  const writes = [
    ...original.environmentPatches.map((patch) => ({ patch, writer: undefined })),
    ...original.resources.flatMap((each) => each.patches.map((patch) => ({ patch, writer: nodeOf(conversion, each) }))),
  ].filter(({ patch }) => patch.to === "xr");
  const linkTo = (path: FieldPath): Link | undefined => {
    const [only, second] = writes.filter(({ patch }) => overlap(patch.target, path));
    if (!only?.writer || second || !startsWith(path, only.patch.target)) return undefined;
    const { patch, writer } = only;
    return patch.sources.every((source) => readLive(writer, source, true)) ? { patch, writer } : undefined;
  };
  return patchesOf(node)
    .filter(({ from }) => from === "xr")
    .flatMap((patch) => patch.sources.map((path) => ({ patch, path })))
    .filter(({ path }) => path[0] === "status" && shapesAlong(xr, path))
    .map(({ patch, path }) => ({ patch, path, waits: isRequiredBy(node, "xr", path), link: linkTo(path) }));
}

function suggest(
  reader: Node,
  { patch, path, link }: StatusRead,
  obstacle: string | undefined,
  { findings }: Conversion,
): void {
  const [source, second] = link?.patch.sources ?? [];
  if (!link || !source) return;
  const isPlain = second === undefined && link.patch.transforms.length === 0;
  const direct = readLive(link.writer, [...source, ...path.slice(link.patch.target.length)], link.writer !== reader);
  const better = isPlain && direct ? `\${${direct.cel}}` : `the expression of ${pathText(link.patch.target)}`;
  const why = obstacle ?? "the resource reads other fields of the status, and should get all at once";
  const message = `${pathText(path)} is still read through the XR's status, since ${why}.`;
  findings.note(patch.at, "better-form", message, `If that is no matter, write ${better}.`);
}
