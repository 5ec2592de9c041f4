// A resource's key comes from its node's id, and Crossplane recreates a resource whose key changes. So a node that is
// renamed has to spell out the keys that it had.
import type { Expr } from "../../cel";
import { pathToFile } from "../../graph";
import { listAt, textAt, type Json, type Path } from "../../json";
import type { Located } from "../../offline";
import type { Expression } from "../names/expression";
import { expressionsIn } from "../names/mentions";
import type { Subject } from "../subjects/subject";

/** The field that spells out a node's keys. */
export interface KeyField {
  readonly kind: "field";
  readonly name: "key" | "keyPrefix";
  readonly value: string;
}

export type Keeping =
  { readonly kind: "not-needed" } | KeyField | { readonly kind: "impossible"; readonly reason: string };

/** What a node must gain before its id can change. */
export function keepingFor(node: Located<Json>, subject: Subject): Keeping {
  const id = textAt(node.value, "id") ?? "";
  const has = (key: string): boolean => node.at(key).value !== null;
  if (has("module")) {
    return has("keyPrefix") ? { kind: "not-needed" } : { kind: "field", name: "keyPrefix", value: `${id}-` };
  }
  if (has("externalRef") && isTargetedByKey(node, subject)) {
    const reason = `What is patched through "${id}" has that id in its key, and a target goes by keys. Change both yourself.`;
    return { kind: "impossible", reason };
  }
  if (!has("template") || has("key")) return { kind: "not-needed" };
  const iterators = listAt(node.value, "forEach").flatMap((entry) => Object.keys(entry ?? {}));
  if (iterators.length === 0) return { kind: "field", name: "key", value: id };

  const name = textAt(node.value, "template", "metadata", "name");
  if (name === undefined) {
    return { kind: "impossible", reason: `The items of "${id}" have no metadata.name to make a key of.` };
  }
  if (!mayShareName(node, iterators, subject)) return { kind: "field", name: "key", value: `${id}-${name}` };
  const reason =
    `The items of "${id}" differ in their namespace, so each one's key is ${id}-NAME or ${id}-NAMESPACE-NAME, ` +
    "depending on what is live. No key can say that, and another id would recreate them.";
  return { kind: "impossible", reason };
}

/** In an Operation, what a patch reaches through a ref has a key. That names no live object, but a target may ask for it. */
function isTargetedByKey(ref: Located<Json>, subject: Subject): boolean {
  const { value: file } = subject.root.at(...pathToFile(pathOf(ref, subject)));
  const rules = [...listAt(file, "patches"), ...listAt(file, "validations")];
  const isPatched = rules.some((rule) => listAt(rule, "target", "ids").includes(ref.at("id").value));
  return isPatched && rules.some((rule) => listAt(rule, "target", "keys").length > 0);
}

const pathOf = (node: Located<Json>, { root }: Subject): Path => node.path.slice(root.path.length);

/** Whether two items of a collection could have one name, in different namespaces. */
function mayShareName(node: Located<Json>, iterators: readonly string[], subject: Subject): boolean {
  const metadata = [...pathOf(node, subject), "template", "metadata"];
  const isIterator = (expr: Expr): boolean => expr.kind === "ident" && iterators.includes(expr.name);
  const varyingIn = (field: string): Expression[] =>
    expressionsIn(subject, { path: [...metadata, field], inKey: false }).flatMap(({ expression }) =>
      expression?.words.some(({ expr }) => isIterator(expr)) ? expression : [],
    );
  if (varyingIn("namespace").length === 0) return false;
  // A name such as `app-${team}` has all that there is to an item, so no other item has it.
  const inName = varyingIn("name");
  const spellsItem = iterators.length === 1 && inName.length > 0 && inName.every(({ root }) => isIterator(root));
  return !spellsItem;
}

/** A policy may be holding a resource under a key that only the old id explains, which no file shows. */
export function warningFor(node: Located<Json>): string | undefined {
  if (textAt(node.value, "lifecycle", "deletePolicy") !== "hold") return undefined;
  const id = textAt(node.value, "id");
  return `If "${id}" holds a resource that it no longer composes, another id may let that go. Run resourcegraph plan before you apply this.`;
}
