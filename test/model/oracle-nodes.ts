// What each node of a model graph comes to, by the documented rules alone. It shares no code with the product.
import type { Message } from "../support/wire";
import type { Condition, Node, Ref, Template, Term } from "./graph";
import { SECRET, type World } from "./world";

export const EXCLUDED = Symbol("excluded");
export const WAITS = Symbol("waits");
/** A field of the XR is not set. That is waiting, except in `includeWhen` and in rules. */
export const UNSET = Symbol("unset");
/** The same, seen through a def, where only a rule tells it from waiting. */
export const UNSET_IN_DEF = Symbol("unset in a def");
export const FAILS = Symbol("fails");
export type Value<T = string> = T | symbol;

export interface Facts {
  world: World;
  /** The function has the XRD, so it can tell an unset field from a misspelt one. */
  knowsXrd: boolean;
  observed: Record<string, Message>;
  connectionDetails: Record<string, Record<string, string>>;
  context: Message;
}

export const isKnown = <T>(value: Value<T>): value is T => typeof value !== "symbol";

/** Exclusion outranks waiting, which outranks an error. */
export function all<T>(values: Value<T>[]): Value<T[]> {
  return [EXCLUDED, WAITS, UNSET_IN_DEF, UNSET, FAILS].find((halt) => values.includes(halt)) ?? (values as T[]);
}

const then = <T, U>(value: Value<T>, next: (value: T) => Value<U>) => (isKnown(value) ? next(value) : value);

export interface Item {
  key: string;
  name: string | undefined;
}

export function reasonAbout({ world, knowsXrd, observed, connectionDetails, context }: Facts) {
  function value(term: Term, inName = false): Value {
    switch (term.is) {
      case "literal":
        return "plain";
      case "text":
        return world.spec.text ?? UNSET;
      case "environment":
        return world.stage ?? WAITS;
      case "context":
        return context.a ?? WAITS;
      case "status":
        return each(term.node, (key) => observed[key].status?.id);
      case "name":
        return each(term.node, (key) => observed[key].metadata.name);
      case "password":
        return each(term.node, (key) => connectionDetails[key]?.password);
      case "optional":
        return (inclusion(term.node) !== EXCLUDED && observed[term.node.id]?.status?.id) || "none";
      case "observed":
        return String(term.node.id in observed);
      case "ref":
        return then(inclusion(term.node), () => then(fetched(term.node, inName), ({ text }) => text ?? WAITS));
      case "def": {
        const field = then(all([inclusion(term.node), value(term.node.fields[term.field])]), ([, text]) => text);
        return field === UNSET ? UNSET_IN_DEF : field;
      }
      case "call":
        return then(value(term.of, inName), (inner) => `w${inner}w`);
      case "risky":
        return then(value(term.of, inName), (inner) => (world.spec.broken ? FAILS : `safe${inner}`));
    }
  }

  /** Whether the nodes that a term reads exist and are ready, whatever fields they have. */
  function gate(term: Term): Value<unknown> {
    if (term.is === "optional" || term.is === "observed") return true;
    if (term.is === "ref") return then(inclusion(term.node), () => fetched(term.node));
    if (term.is === "def") return value(term);
    if ("of" in term) return gate(term.of);
    return "node" in term ? readable(term.node) : true;
  }

  const each = (node: Template, read: (key: string) => string | undefined) =>
    then(readable(node), (keys) => then(all(keys.map((key) => read(key) ?? WAITS)), (texts) => texts.join("-")));

  /** As in function-kro, a ref's name may read another ref that exists and is not ready. */
  function fetched({ finds, after, readyWhen }: Ref, inName = false): Value<{ text: string | undefined }> {
    if (world.release === "1.14" || (after && !isKnown(value(after, finds !== "profiles")))) return WAITS;
    if (finds === "profiles") return { text: world.profile ? "1" : "0" };
    if (finds === "secret") return world.secret && world.release.startsWith("2") ? { text: `${SECRET}ref` } : WAITS;
    return world.profile && (world.profile.status.ok || !readyWhen || inName)
      ? { text: world.profile.status.id }
      : WAITS;
  }

  function holds(condition: Condition): Value<boolean> {
    if (condition.is === "flag") return world.spec[condition.name] ?? UNSET;
    if (condition.is === "on") return then(value(condition.of), (text) => text !== "off");
    return then(readable(condition.node), ([key]) => observed[key].status?.enabled ?? WAITS);
  }

  function decideInclusion(node: Node): Value<"included"> {
    const entries = node.includeWhen.map(holds).map((entry) => (entry === UNSET && knowsXrd ? false : entry));
    const isExcluded = entries.includes(false) || entries.includes(EXCLUDED) || inputsOf(node).includes(EXCLUDED);
    if (isExcluded) return EXCLUDED;
    return entries.every(isKnown) ? "included" : WAITS;
  }

  function inputsOf(node: Node): Value<unknown>[] {
    if (node.type === "def") return [];
    if (node.type === "ref") return node.after ? [value(node.after)] : [];
    return [...node.values.map((term) => value(term)), itemsOf(node)];
  }

  /** The resources that a template stands for, whether or not their contents are known. */
  function itemsOf({ id, forEach, key }: Template): Value<Item[]> {
    const stem = key && then(value(key), (text) => `key.${id}.${text}`);
    if (!forEach) return then(stem ?? id, (key) => [{ key, name: undefined }]);
    const list: Value<string[]> =
      typeof forEach === "string"
        ? (world.spec[forEach] ?? UNSET)
        : then(readable(forEach), (keys) => keys.map((key) => observed[key].metadata.name));
    if (isKnown(list) && list.length === 0 && stem !== EXCLUDED) return [];
    return then(all<unknown>([list, stem]), () =>
      (list as string[]).map((it) => ({
        name: stem ? undefined : `${id}-${it}`,
        key: stem ? `${String(stem)}.${it}` : `${id}-${id}-${it}`,
      })),
    );
  }

  const isReady = (node: Template, key: string) =>
    key in observed && (!node.readyWhen || observed[key].status?.ok === true);

  const isHealthy = (node: Template, key: string) =>
    node.readyWhen
      ? isReady(node, key)
      : key in observed &&
        !observed[key].metadata.deletionTimestamp &&
        (node.kind === "ConfigMap" || observed[key].status?.conditions[0].status === "True");

  function keysThat(test: typeof isReady, node: Template): Value<string[]> {
    if (inclusion(node) === EXCLUDED) return EXCLUDED;
    const items = itemsOf(node);
    if (!isKnown(items) || (items.length === 0 && inclusion(node) === WAITS)) return WAITS;
    return items.every(({ key }) => test(node, key)) ? items.map(({ key }) => key) : WAITS;
  }

  const inclusion = remembered(decideInclusion);
  const readable = remembered((node: Template) => keysThat(isReady, node));
  const mayCreate = (node: Template) => node.dependsOn.every((other) => keysThat(isHealthy, other) !== WAITS);
  return { value: (term: Term) => value(term), gate, inclusion, itemsOf, isReady, isHealthy, mayCreate };
}

function remembered<K, V>(compute: (key: K) => V) {
  const known = new Map<K, V>();
  return (key: K): V => (known.has(key) ? known : known.set(key, compute(key))).get(key)!;
}
