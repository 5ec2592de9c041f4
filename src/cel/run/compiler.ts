import type { Access, Checked, Item, ListBuild, Loop, MapBuild } from "../checked";
import type { Result } from "../faults";
import { accessFields, accessIndex, readVariable, type FieldAccess } from "./access";
import { call } from "./calls";
import { failAt, type Evaluate } from "./frame";
import { buildList, buildMap, buildRecord, type Element } from "./literals";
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
        return this.compileAccess(node);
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
        this.cost += 2;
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

  private compileAccess(node: Access): Evaluate {
    let operand: Checked = node;
    let next: FieldAccess | undefined;
    for (; operand.kind === "access" && typeof operand.key === "string"; operand = operand.operand) {
      next = { range: operand.range, root: operand.root, yields: operand.yields, field: operand.key, next };
      this.cost += 1;
    }
    if (node.type.kind === "optional" || node.yields === "optional") this.cost += 3;
    if (next) return accessFields(this.compile(operand), next);
    return accessIndex(this.compile(node.operand), this.compile(node.key as Checked), node);
  }

  private compileItem({ value, optional }: Item): Element {
    return { value: this.compile(value), optional };
  }

  private compileList(node: ListBuild): Evaluate {
    if (node.value) return constant(node.value);
    this.cost += 7;
    const elements = node.items.map((item) => this.compileItem(item));
    return buildList(elements, node.range);
  }

  private compileMap(node: MapBuild): Evaluate {
    this.cost += node.positions ? 12 : 20 + 3 * node.items.length;
    if (node.positions) {
      const elements = node.items.map((item) => this.compileItem(item));
      return buildRecord(node.positions, elements, node.range);
    }
    const entries = node.items.map(({ key, value, optional }) => {
      return { key: this.compile(key), value: this.compile(value), optional };
    });
    return buildMap(entries, node.range);
  }

  private compileLoop(node: Loop): Evaluate {
    const source = this.compile(node.source);
    const outside = this.cost;
    const builds = node.type.kind !== "bool";
    this.cost = (builds ? 2 : 1) + (node.hasTwoVariables ? 2 : 0);
    const filter = node.filter && this.compile(node.filter);
    const body = this.compile(node.body);
    const { cost } = this;
    this.cost = outside + (builds ? 16 : 1);
    return loop({ source, filter, body, cost }, node);
  }
}

function constant(value: Result): Evaluate {
  return () => value;
}

function readLocal(slot: number): Evaluate {
  return (frame) => frame.slots[slot] as Result;
}
