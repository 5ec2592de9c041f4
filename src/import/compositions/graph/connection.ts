// The XR's connection details, and the Secret that the function composes from them for an XR of Crossplane 2.
import { valueIn } from "../drafts/as-expression";
import {
  draftOf,
  leaf,
  leavesOf,
  listOf,
  mapOf,
  partAt,
  unlessEmpty,
  withComments,
  withParts,
  type Draft,
} from "../drafts/draft";
import { write } from "../drafts/write";
import { unsupported, type Place } from "../findings";
import { OF_SECRET, readPatch } from "../input/patches";
import { anyOf } from "../values/conditions";
import {
  apply,
  conditionsOf,
  conjunction,
  constant,
  onlyIf,
  orElse,
  select,
  test,
  type Expression,
} from "../values/expression";
import { isScalar, TEXT, TEXT_MAP, typeOf } from "../values/shapes";
import { text } from "../values/text";
import { textOrJson } from "../values/transforms";
import { nodeOf, patchesOf, valueOf, type Conversion, type Node } from "./conversion";
import { readLive, readXr } from "./reads";

/** A node's patched base, and whether its `readyWhen` makes its readers wait. */
export interface Rendered {
  readonly draft: Draft;
  readonly holdsReaders: boolean;
}

export function connectionDetailsOf(conversion: Conversion, rendered: ReadonlyMap<Node, Rendered>): Draft | undefined {
  const { read, findings, layout, original, isLegacyXr } = conversion;
  const details = original.resources.flatMap((resource) =>
    (findings.attempt(() => read.list(resource.at.at("connectionDetails"))) ?? []).map((at) => ({
      at,
      node: nodeOf(conversion, resource),
      name: at.at("name").value ?? (read.isNative ? at.at("fromConnectionSecretKey").value : null),
    })),
  );
  let draft: Draft = mapOf({});
  for (const { at, node, name } of details) {
    findings.attempt(() => {
      const key = typeof name === "string" ? name : read.text(at.at("name"));
      // A detail that waits is left out, but it would also hold back the Secret, or an earlier detail of its name.
      const waits = isLegacyXr && details.filter((other) => other.name === name).length === 1;
      const value = detailOf(at, node, waits, rendered.get(node), conversion);
      if (value) draft = write(draft, { at, path: [key], value, comments: layout.takeAll(at) });
    });
  }
  return unlessEmpty(draft);
}

const SOURCES = {
  FromValue: "value",
  FromConnectionSecretKey: "fromConnectionSecretKey",
  FromFieldPath: "fromFieldPath",
} as const;

function detailOf(
  at: Place,
  node: Node,
  waits: boolean,
  rendered: Rendered | undefined,
  { read }: Conversion,
): Expression | undefined {
  const types = Object.keys(SOURCES) as (keyof typeof SOURCES)[];
  read.fields(at, "name", "type", ...Object.values(SOURCES));
  const inferred = types.find((type) => at.at(SOURCES[type]).value !== null) ?? "FromConnectionSecretKey";
  const type = read.isNative ? inferred : read.oneOf(at.at("type"), types);
  const source = at.at(SOURCES[type]);
  if (type === "FromValue") {
    // Only a resource that exists gives details, and one with a required patch may never come to.
    const mayWait = patchesOf(node).some(({ isRequired, to }) => isRequired && to === "resource");
    return onlyIf(mayWait ? conditionsOf(readLive(node, [], false) as Expression) : [], constant(read.text(source)));
  }
  if (type === "FromConnectionSecretKey") {
    if (node.id === undefined) {
      const hint = "Move this detail to the step that has the resource's base.";
      throw unsupported(at, "A graph reads the connection secrets of its own templates only.", hint);
    }
    return select(
      { cel: `runtime.connectionDetails(${node.id})`, shape: TEXT_MAP, isRead: true },
      read.text(source),
      waits,
    );
  }
  const path = read.path(source);
  const field = readLive(node, path, waits && !rendered?.holdsReaders);
  if (!field) return undefined;
  const shape = typeOf(field.shape) ? field.shape : ((rendered && valueIn(rendered.draft, path)?.shape) ?? {});
  return isScalar(shape) ? field : apply(field, (value) => textOrJson({ ...value, shape }));
}

export interface ConnectionSecret {
  /** The graph's `writeConnectionSecretToRef`. */
  readonly reference: Draft;
  /** A def without which there is no Secret. */
  readonly gate?: Draft;
}

/** The function composes no Secret while there is no detail, where a graph would compose an empty one. */
export function connectionSecretOf(details: Draft, conversion: Conversion): ConnectionSecret {
  const reference = referenceOf(conversion);
  const values = leavesOf(details).map(({ value }) => value);
  // A read of a connection secret holds the Secret back by itself.
  const mayBeEmpty = values.every(({ isOptional, cel }) => isOptional && !cel.includes("runtime.connectionDetails("));
  if (!mayBeEmpty) return { reference };
  const id = conversion.definitions.claim("connectionSecretName");
  const gate = mapOf({
    id: draftOf(id),
    includeWhen: listOf([leaf(test(conjunction(anyOf(values.map(conditionsOf)))))]),
    def: partAt(reference, "name"),
  });
  return {
    reference: withParts(reference, (part, field) => (field === "name" ? leaf({ cel: id, shape: TEXT }) : part)),
    gate: withComments(gate, ["# There is no Secret until there is a detail to put in it."]),
  };
}

function referenceOf(conversion: Conversion): Draft {
  const { read, original, xr, layout } = conversion;
  const at = original.at.at("writeConnectionSecretToRef");
  if (at.value !== null) read.fields(at, "name", "namespace", "patches");
  const name = readXr(xr, ["metadata", "name"], true) as Expression;
  const isGiven = Boolean(at.at("name").value || at.at("namespace").value);
  const fieldOf = (field: string, usual?: Expression): Draft | undefined => {
    const given = at.at(field).value ? constant(read.text(at.at(field))) : undefined;
    const ofXr = readXr(xr, ["spec", "writeConnectionSecretToRef", field], false);
    const fallback = isGiven ? given : usual;
    const value = ofXr ? orElse(ofXr, fallback) : fallback;
    return value && leaf(value);
  };
  let secret: Draft = mapOf({
    key: leaf(text([name, "-connection-secret"])),
    name: fieldOf("name", text([name, "-connection"])),
    namespace: fieldOf("namespace"),
  });
  for (const patch of read.list(at.at("patches")).map((each) => readPatch(read, each, OF_SECRET))) {
    const value = valueOf(
      patch,
      (path) => readXr(xr, path, patch.isRequired || patch.format !== undefined),
      conversion,
    );
    const isField = ["name", "namespace"].includes(patch.target.join());
    if (value && isField) {
      secret = write(secret, { ...patch, path: patch.target, value, comments: layout.takeAll(patch.at) });
    }
  }
  // Neither may be left out. An XR's own namespace is the default.
  const last = {
    name: constant(""),
    namespace: orElse(readXr(xr, ["metadata", "namespace"], false) as Expression, constant("")),
  };
  const settled = (field: keyof typeof last): Draft | undefined => {
    const part = partAt(secret, field);
    return part?.kind === "leaf" ? { ...part, value: orElse(part.value, last[field]) } : undefined;
  };
  return { ...mapOf({ key: partAt(secret, "key"), name: settled("name"), namespace: settled("namespace") }), at };
}
