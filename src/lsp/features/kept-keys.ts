// A resource's key comes from its node's id, and Crossplane recreates a resource whose key changes. So a node that is
// renamed has to spell out the keys that it had.
import { listAt, textAt, valueAt, type Json } from "../../json";
import type { Located } from "../../offline";
import { expressionsIn } from "../names/mentions";
import type { Subject } from "../subjects/subject";

export type Keeping =
  | { readonly kind: "not-needed" }
  | { readonly kind: "field"; readonly name: "key" | "keyPrefix"; readonly value: string }
  | { readonly kind: "impossible"; readonly reason: string };

/** What a node must gain before its id can change. */
export function keepingFor(node: Located<Json>, subject: Subject): Keeping {
  const id = textAt(node.value, "id") ?? "";
  const has = (key: string): boolean => node.at(key).value !== null;
  if (has("module")) {
    return has("keyPrefix") ? { kind: "not-needed" } : { kind: "field", name: "keyPrefix", value: `${id}-` };
  }
  if (!has("template") || has("key")) return { kind: "not-needed" };
  const iterators = listAt(node.value, "forEach").flatMap((entry) => Object.keys(entry ?? {}));
  if (iterators.length === 0) return { kind: "field", name: "key", value: id };

  const metadata = [...node.path.slice(subject.root.path.length), "template", "metadata"];
  const inNamespace = expressionsIn(subject, { path: [...metadata, "namespace"], inKey: false });
  const variesNamespace = inNamespace.some(({ expression }) =>
    expression?.words.some(({ name }) => iterators.includes(name)),
  );
  const name = valueAt(node.value, "template", "metadata", "name");
  if (typeof name === "string" && !variesNamespace) return { kind: "field", name: "key", value: `${id}-${name}` };
  const reason =
    `The items of "${id}" differ in their namespace, so each one's key is ${id}-NAME or ${id}-NAMESPACE-NAME, ` +
    "depending on what is live. No key can say that, and another id would recreate them.";
  return { kind: "impossible", reason };
}

/** A policy may be holding a resource under a key that only the old id explains, which no file shows. */
export function warningFor(node: Located<Json>): string | undefined {
  if (textAt(node.value, "lifecycle", "deletePolicy") !== "hold") return undefined;
  const id = textAt(node.value, "id");
  return `If "${id}" holds a resource that it no longer composes, another id may let that go. Run resourcegraph plan before you apply this.`;
}
