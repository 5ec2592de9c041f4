import { excerpt, MASK, within } from "../graph/diagnostic";
import type { Form, TemplateNode } from "../graph/plan";
import { RunFrame, type Local } from "./frame";
import { Failed, isHalt, type Halt } from "./halt";
import { keysForItems, type ItemName } from "./item-keys";
import { combinationsOf } from "./iteration";
import { gate } from "./readiness";
import { render } from "./render";
import { fact } from "./run";

/** One resource of a template. */
export interface Member {
  readonly key: string;
  readonly secretKey: boolean;
  readonly locals: readonly Local[];
}

/** Which resources a template stands for. This needs only `forEach` and the names, so it is often known while the rest waits. */
export const membersOf = fact((run, node: TemplateNode): readonly Member[] | Halt => {
  if (!node.many && !node.key) return [{ key: node.id, secretKey: false, locals: [] }];
  const combinations = node.many ? combinationsOf(run, node) : [[]];
  if (isHalt(combinations)) return combinations;
  if (combinations.length === 0) return [];
  const [first, second] = node.key ? [node.key] : [node.name, node.namespace];
  const blocked = gate(run, [...(first?.needs ?? []), ...(second?.needs ?? [])]);
  if (blocked) return blocked;

  const items: (ItemName & Omit<Member, "key">)[] = [];
  for (const locals of combinations) {
    const frame = new RunFrame(run, locals);
    const [name, namespace] = [textOf(first, frame), textOf(second, frame)];
    if (isHalt(name)) return name;
    if (isHalt(namespace)) return namespace;
    items.push({ name, namespace, locals, secretKey: frame.sawSecret });
  }
  const keys = node.key ? items.map(({ name }) => name) : keysForItems(node.id, items, run.snapshot);
  const members = items.map(({ locals, secretKey }, index) => ({ key: keys[index] as string, secretKey, locals }));
  return clashAmong(node, items, members) ?? members;
});

function textOf(form: Form | undefined, frame: RunFrame): string | Halt {
  const value = form && render(form, frame);
  return typeof value === "string" || isHalt(value) ? value : "";
}

function clashAmong(node: TemplateNode, items: readonly ItemName[], members: readonly Member[]): Failed | undefined {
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
