import { RecordMap, isMapKey } from "../built-map";
import type { Checked, Item, ListBuild, Loop, MapBuild } from "../checked";
import type { Result } from "../faults";
import type { MapKey, Value } from "../values";
import { accessField, accessIndex, readVariable } from "./access";
import { call } from "./calls";
import { type Evaluate, failAt } from "./frame";
import { type Element, buildList, buildMap, buildRecord, positionsOf } from "./literals";
import { loop } from "./loops";
import { binding, choice, comparison, fallback, junction } from "./operators";

/**
 * Turns a checked tree into closures. They are made in other functions than these, and from parts of a node, so that
 * none keeps the tree alive.
 *
 * Steps are not paid for one by one: `cost` sums them, to be paid once for a run and once for each round of a loop.
 * The figure for a node covers the time that it takes and the value that it may build.
 */
export class Compiler {
  cost = 0;

  compile(node: Checked): Evaluate {
    this.cost += 1;
    switch (node.kind) {
      case "constant":
        return constant(node.value);
      case "variable":
        return readVariable(node);
      case "local":
        return readLocal(node.slot);
      case "access":
        this.cost += 1;
        if (typeof node.key === "string") return accessField(this.compile(node.operand), node.key, node);
        return accessIndex(this.compile(node.operand), this.compile(node.key), node);
      case "call":
        this.cost += node.args.length > 2 || node.candidates.length > 4 ? 3 : 1;
        return call(this.compileAll(node.args), node);
      case "comparison":
        return comparison(this.compile(node.left), this.compile(node.right), node);
      case "junction":
        return junction(this.compileAll(node.operands), node);
      case "choice":
        return choice(
          this.compile(node.condition),
          this.compile(node.whenTrue),
          this.compile(node.whenFalse),
          node.range,
        );
      case "fallback":
        return fallback(this.compile(node.optional), this.compile(node.otherwise), node);
      case "binding":
        this.cost += 1;
        return binding(this.compile(node.value), this.compile(node.body), node);
      case "list":
        return this.compileList(node);
      case "map":
        return this.compileMap(node);
      case "loop":
        return this.compileLoop(node);
      case "mistake":
        return constant(failAt(node.range, node.message));
    }
  }

  private compileAll(nodes: readonly Checked[]): Evaluate[] {
    return nodes.map((node) => this.compile(node));
  }

  private compileItem({ value, optional }: Item): Element {
    return { value: this.compile(value), optional };
  }

  private compileList(node: ListBuild): Evaluate {
    const folded = fold(node);
    if (folded !== undefined) return constant(folded);
    this.cost += 3;
    const elements = node.items.map((item) => this.compileItem(item));
    return buildList(elements, node.range);
  }

  private compileMap(node: MapBuild): Evaluate {
    const folded = fold(node);
    if (folded !== undefined) return constant(folded);
    const keys = fixedKeys(node);
    this.cost += keys ? 6 : 20 + 3 * node.items.length;
    if (keys) {
      const elements = node.items.map((item) => this.compileItem(item));
      return buildRecord(positionsOf(keys), elements, node.range);
    }
    const entries = node.items.map(({ key, value, optional }) => {
      return { key: this.compile(key), value: this.compile(value), optional };
    });
    return buildMap(entries, node.range);
  }

  private compileLoop(node: Loop): Evaluate {
    const source = this.compile(node.source);
    const outside = this.cost;
    this.cost = node.hasTwoVariables ? 3 : 1;
    const filter = node.filter && this.compile(node.filter);
    const body = this.compile(node.body);
    const { cost } = this;
    this.cost = outside + (node.type.kind === "bool" ? 1 : 16);
    return loop({ source, filter, body, cost }, node);
  }
}

function constant(value: Result): Evaluate {
  return () => value;
}

function readLocal(slot: number): Evaluate {
  return (frame) => frame.slots[slot] as Result;
}

/** The value of a literal that holds only literals. No value is ever changed, so all runs can share it. */
function fold(node: Checked): Value | undefined {
  if (node.kind === "constant") return node.value;
  if (node.kind !== "list" && node.kind !== "map") return undefined;
  const values: Value[] = [];
  for (const item of node.items) {
    const value = item.optional ? undefined : fold(item.value);
    if (value === undefined) return undefined;
    values.push(value);
  }
  if (node.kind === "list") return values;
  const keys = fixedKeys(node);
  return keys && new RecordMap(positionsOf(keys), values);
}

function fixedKeys({ items }: MapBuild): MapKey[] | undefined {
  const keys: MapKey[] = [];
  for (const { key, optional } of items) {
    if (optional || key.kind !== "constant" || !isMapKey(key.value)) return undefined;
    keys.push(key.value);
  }
  return keys;
}
