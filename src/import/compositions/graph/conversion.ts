// What the parts of one step's conversion share.
import { groupBy } from "../../../basics";
import type { Kind } from "../../../kube";
import type { Schemas } from "../../../schema";
import type { Findings } from "../findings";
import { pathText, startsWith, type FieldPath } from "../input/field-path";
import type { Original, Resource } from "../input/original";
import type { Patch } from "../input/patches";
import type { Reader } from "../input/reader";
import type { Layout } from "../text/layout";
import { apply, type Expression } from "../values/expression";
import { camelCase, capitalized } from "../values/names";
import { typeOf, type Shape } from "../values/shapes";
import { sprintf } from "../values/sprintf";
import { transformed } from "../values/transforms";
import type { Definitions } from "./definitions";
import { shapeOfResource, type Live } from "./reads";

/** The XR's kind, and the step's neighbours in the pipeline. */
export interface Surroundings {
  readonly schemas: Schemas;
  readonly xr: Shape;
  /** Whether Crossplane publishes the XR's connection details, as it does for a v1 XR. */
  readonly isLegacyXr: boolean;
  /** The earlier patch-and-transform steps. */
  readonly earlier: readonly Original[];
  /** Whether a step that may write to the XR or compose comes before this one, or after it. */
  readonly isPreceded: boolean;
  readonly isFollowed: boolean;
  readonly isFollowedByAutoReady: boolean;
}

export interface Conversion extends Surroundings {
  readonly original: Original;
  readonly read: Reader;
  readonly findings: Findings;
  readonly layout: Layout;
  readonly definitions: Definitions;
  readonly nodes: ReadonlyMap<string, Node>;
}

/** All that a step has under one key. */
export interface Node extends Live {
  readonly kind: Kind | undefined;
  /** The last with a base, and those after it. It is rare that there are several. */
  readonly resources: readonly Resource[];
  /** The one whose readiness checks count. */
  readonly last: Resource;
}

export function nodesOf({ resources }: Original, definitions: Definitions, schemas: Schemas): Map<string, Node> {
  const byKey = [...groupBy(resources, ({ key }) => key)];
  // A name that is an id already goes first, so that it needs no `key`.
  const ids = new Map<string, string>();
  for (const [key, all] of byKey.toSorted(([a], [b]) => Number(camelCase(b) === b) - Number(camelCase(a) === a))) {
    const { kind, isNamed } = all.findLast(({ kind }) => kind) ?? {};
    if (!kind) continue;
    const ofKind = camelCase(kind.kind);
    const wanted = isNamed && /^[^a-z\d]*[a-z]/i.test(key) ? camelCase(key) : ofKind;
    const longer = wanted === ofKind ? [] : [wanted + capitalized(ofKind)];
    ids.set(key, definitions.claim(wanted, ...longer));
  }
  return new Map(
    byKey.map(([key, all]) => {
      const lastWithBase = all.findLastIndex(({ kind }) => kind);
      const resources = all.slice(Math.max(0, lastWithBase));
      const kind = resources[0]?.kind;
      const last = all.at(-1) as Resource;
      return [key, { id: ids.get(key), key, kind, shape: shapeOfResource(kind, schemas), resources, last }];
    }),
  );
}

export const nodeOf = ({ nodes }: Conversion, { key }: Resource): Node => nodes.get(key) as Node;

export const patchesOf = (node: Node): Patch[] => node.resources.flatMap(({ patches }) => patches);

/** Whether the resource is not made without this field, because some patch of it requires the field. */
export function isRequiredBy(node: Node, from: Patch["from"], path: FieldPath): boolean {
  const isSame = (patch: Patch): boolean => patch.isRequired && patch.from === from && patch.to === "resource";
  // The environment may change between two patches.
  return (
    from !== "environment" &&
    patchesOf(node).some((patch) => isSame(patch) && patch.sources.some((source) => startsWith(source, path)))
  );
}

/** What a patch writes, given how its sources are read. Undefined if one of them can never be there. */
export function valueOf(
  patch: Patch,
  source: (path: FieldPath) => Expression | undefined,
  conversion: Conversion,
): Expression | undefined {
  const { read, findings, definitions, layout } = conversion;
  const values: Expression[] = [];
  for (const path of patch.sources) {
    const value = source(path);
    if (!value) {
      const message = `There can be no ${pathText(path)} for this patch to read, so it never applies and is left out.`;
      findings.note(
        patch.at,
        "no-effect",
        message,
        "If it should apply, correct the path or add the field to the schema.",
      );
      return undefined;
    }
    // The function gets every number as a float64.
    values.push(
      typeOf(value.shape) === "integer" && !read.isNative
        ? apply(value, (held) => ({ ...held, isFloatInGo: true }))
        : value,
    );
  }
  const { format } = patch;
  const first = format
    ? sprintf(read.text(format), values, { at: format, findings, isNative: read.isNative })
    : values[0];
  return patch.transforms.reduce(
    (value, at) =>
      transformed(value, at, {
        read,
        table: (entries, input, place) =>
          definitions.table(entries, patch.target, input, place && layout.draftOf(place)),
      }),
    first as Expression,
  );
}
