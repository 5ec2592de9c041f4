import { isDeepStrictEqual } from "node:util";
import type { LiveResource } from "../../engine";
import {
  fieldReads,
  itemOf,
  outerExpressions,
  valueExpressions,
  type Aliases,
  type Expression,
  type FieldRead,
  type Node,
  type Plan,
} from "../../graph";
import { kindOf } from "../../kube";
import { afterApplying } from "../pipeline/cluster";
import type { ReconcileInputs } from "../pipeline/inputs";
import { reconcile, type Reconciled } from "../pipeline/reconcile";
import type { Fatal } from "../pipeline/runner";
import { fakeText, withFakeStatus, type FieldNeed } from "./fake-status";

export interface Simulation {
  readonly result: Reconciled | Fatal;
  readonly reconciles: number;
  /** False for a graph that feeds on its own output. */
  readonly isSettled: boolean;
}

/** Each reconcile reaches at least one more node. These are for status to follow. */
const SPARE_RECONCILES = 10;

/** Reconciles until nothing changes, while made-up controllers bring each resource to health. */
export function simulate(start: ReconcileInputs, earlier?: Reconciled): Simulation {
  let inputs = start;
  let before = earlier;
  let reads: Map<string, FieldNeed[]>[] | undefined;
  for (let reconciles = 1; ; reconciles++) {
    const result = reconcile(inputs);
    if (result.kind === "fatal") return { result, reconciles, isSettled: true };
    const plans = result.run.steps.map(({ plan }) => plan);
    reads ??= plans.map(demandsOf);
    const next = withControllers(afterApplying(inputs, result, before), result, reads);
    const isSettled = isDeepStrictEqual([next.live, next.xr], [inputs.live, inputs.xr]);
    const most = plans.reduce((sum, { nodes }) => sum + nodes.length, SPARE_RECONCILES);
    if (isSettled || reconciles >= most) return { result, reconciles, isSettled };
    inputs = next;
    before = result;
  }
}

function withControllers(
  inputs: ReconcileInputs,
  { run }: Reconciled,
  reads: readonly Map<string, FieldNeed[]>[],
): ReconcileInputs {
  const advance = (key: string, { resource, connectionDetails }: LiveResource): LiveResource => {
    const demands = (prefix: string): FieldNeed[] =>
      run.steps.flatMap(
        ({ evaluation }, step) => reads[step]?.get(`${prefix}${evaluation.outcomes.get(key)?.id}`) ?? [],
      );
    const byKey = reads.flatMap((step) => step.get(`key:${key}`) ?? []);
    const kind = kindOf(resource);
    const details = demands("details:").flatMap(({ path: [name] }) =>
      name ? [[name, Buffer.from(fakeText(name, resource))] as const] : [],
    );
    // Details that a given Secret holds come over these.
    return {
      resource: withFakeStatus(resource, kind && inputs.schemas(kind), [...demands(""), ...byKey]),
      connectionDetails: new Map([...details, ...(connectionDetails ?? [])]),
    };
  };
  return { ...inputs, live: new Map([...inputs.live].map(([key, live]) => [key, advance(key, live)])) };
}

/** The fields that a graph reads: by a node's id, by `details:<id>`, and by `key:<key>` for `runtime.observed`. */
function demandsOf(plan: Plan): Map<string, FieldNeed[]> {
  const demands = new Map<string, FieldNeed[]>();
  const add = (expression: Expression, aliases: Aliases, decides: boolean): void => {
    for (const read of fieldReads(expression.source, aliases)) {
      const [root, skipped] = rootOf(read);
      // A condition that is one field is a flag.
      const isFlag = decides && expression.source.trim().length === read.range.end - read.range.start;
      const demand = {
        path: read.path.slice(skipped),
        needed: read.needed - skipped,
        satisfyingValue: isFlag || read.satisfyingValue,
        decides,
      };
      // A whole collection says nothing about the fields of its items.
      if (skipped === 0 || demand.path.length > 0) demands.set(root, [...(demands.get(root) ?? []), demand]);
    }
  };
  const defs = aliasesOfDefs(plan);
  for (const node of plan.nodes) {
    const aliases = new Map(node.kind === "template" ? iteratorsOf(node) : []);
    for (const expression of [...node.includeWhen, ...valueExpressions(node)]) add(expression, aliases, false);
    const self: FieldRead = { root: node.id, path: [], needed: 0, range: { start: 0, end: 0 } };
    for (const expression of "readyWhen" in node ? node.readyWhen : []) {
      add(expression, new Map([["each", self]]), true);
    }
  }
  for (const expression of outerExpressions(plan)) add(expression, new Map(), false);
  for (const [id, field, { root, path }] of defs) {
    const through = (demands.get(id) ?? []).filter((demand) => demand.path[0] === field && demand.path.length > 1);
    const direct = through.map((demand) => ({
      ...demand,
      path: [...path, ...demand.path.slice(1)],
      needed: path.length + demand.needed - 1,
    }));
    demands.set(root, [...(demands.get(root) ?? []), ...direct]);
  }
  return demands;
}

/** With how many steps of the path it takes to get to one object. */
function rootOf({ root, path }: FieldRead): [string, number] {
  if (root === "runtime" && path[0] === "observed" && path[1] === "resources") return [`key:${path[2]}`, 3];
  return [root, path[0] === null ? 1 : 0];
}

/** The fields of defs that only name a field of something else, the last one first. */
function aliasesOfDefs(plan: Plan): [id: string, field: string, read: FieldRead][] {
  return plan.order.toReversed().flatMap((node): [string, string, FieldRead][] => {
    const item =
      node.kind === "def" && node.value.kind === "expression" ? itemOf(node.value.expression.source) : undefined;
    return item ? [[node.id, node.label.slice(node.id.length + 1), { ...item, path: item.path.slice(0, -1) }]] : [];
  });
}

/** An iterator's name is the last key of its expression's place. */
function iteratorsOf({ forEach }: Extract<Node, { kind: "template" }>): [string, FieldRead | undefined][] {
  return forEach.map(({ place, source }) => [String(place.path.at(-1)), itemOf(source)]);
}
