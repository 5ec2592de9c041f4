import { excerpt, MASK, within, type TemplateNode, type ValueTemplate } from "../../graph";
import { RunFrame, type Local } from "../expressions/frame";
import { renderValue } from "../expressions/render-value";
import { keysForItems, type ItemName } from "../keys";
import { Failed, isUnresolved, type Unresolved } from "../unresolved";
import { combinationsOf } from "./for-each";
import { checkDependencies } from "./readiness";
import { fact } from "./resolver";

/** One resource of a template. */
export interface Item {
  readonly key: string;
  readonly secretKey: boolean;
  readonly locals: readonly Local[];
}

/** Which resources a template stands for. This needs only `forEach` and the names, so it is often known while the rest waits. */
export const membersOf = fact((run, node: TemplateNode): readonly Item[] | Unresolved => {
  if (!node.many && !node.key) return [{ key: node.id, secretKey: false, locals: [] }];
  const combinations = node.many ? combinationsOf(run, node) : [[]];
  if (isUnresolved(combinations)) return combinations;
  if (combinations.length === 0) return [];
  const [first, second] = node.key ? [node.key] : [node.name, node.namespace];
  const blocked = checkDependencies(run, [...(first?.needs ?? []), ...(second?.needs ?? [])]);
  if (blocked) return blocked;

  const items: (ItemName & Omit<Item, "key">)[] = [];
  for (const locals of combinations) {
    const frame = new RunFrame(run, locals);
    const [name, namespace] = [textOf(first, frame), textOf(second, frame)];
    if (isUnresolved(name)) return name;
    if (isUnresolved(namespace)) return namespace;
    items.push({ name, namespace, locals, secretKey: frame.sawSecret });
  }
  const keys = node.key ? items.map(({ name }) => name) : keysForItems(node.id, items, run.snapshot);
  const members = items.map(({ locals, secretKey }, index) => ({ key: keys[index] as string, secretKey, locals }));
  return clashAmong(node, items, members) ?? members;
});

function textOf(form: ValueTemplate | undefined, frame: RunFrame): string | Unresolved {
  const value = form && renderValue(form, frame);
  return typeof value === "string" || isUnresolved(value) ? value : "";
}

function clashAmong(node: TemplateNode, items: readonly ItemName[], members: readonly Item[]): Failed | undefined {
  const place = node.key?.place ?? node.name?.place ?? within(node.place, "template");
  const fail = (message: string): Failed => new Failed({ code: "invalid-key", place, message });
  const [byKey, byName] = [new Map<string, number>(), new Map<string, number>()];
  for (const [index, member] of members.entries()) {
    if (member.key === "") return fail("The key is empty.");
    const name = `${items[index]?.namespace}/${items[index]?.name}`;
    const other = byName.get(name) ?? byKey.get(member.key);
    if (other !== undefined) return fail(`Items ${other} and ${index} would both be the resource ${shownKey(member)}.`);
    byName.set(name, index);
    byKey.set(member.key, index);
  }
  return undefined;
}

export function shownKey({ key, secretKey }: { readonly key: string; readonly secretKey?: boolean }): string {
  return secretKey ? MASK : `"${excerpt(key)}"`;
}
