import { isDeepStrictEqual } from "node:util";
import type { LiveResource } from "../../engine";
import {
  fieldReads,
  fieldOfItems,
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

/** Each reconcile renders at least one more node. This many more are allowed, so that the status can catch up. */
const SPARE_RECONCILES = 10;

/** Reconciles until nothing changes, and between reconciles gives each resource a fake, healthy status. */
export function simulate(start: ReconcileInputs, earlier?: Reconciled): Simulation {
  let inputs = start;
  let before = earlier;
  let needsByStep: Map<string, FieldNeed[]>[] | undefined;
  for (let reconciles = 1; ; reconciles++) {
    const result = reconcile(inputs);
    if (result.kind === "fatal") return { result, reconciles, isSettled: true };
    const plans = result.run.steps.map(({ plan }) => plan);
    needsByStep ??= plans.map(fieldNeedsOf);
    const next = withControllers(afterApplying(inputs, result, before), result, needsByStep);
    const isSettled = isDeepStrictEqual([next.live, next.xr], [inputs.live, inputs.xr]);
    const limit = plans.reduce((sum, { nodes }) => sum + nodes.length, SPARE_RECONCILES);
    if (isSettled || reconciles >= limit) return { result, reconciles, isSettled };
    inputs = next;
    before = result;
  }
}

/** Does the controllers' part: each live resource gets the status and the connection details that the graph reads. */
function withControllers(
  inputs: ReconcileInputs,
  { run }: Reconciled,
  needsByStep: readonly Map<string, FieldNeed[]>[],
): ReconcileInputs {
  const advance = (key: string, { resource, connectionDetails }: LiveResource): LiveResource => {
    const needs = (prefix: string): FieldNeed[] =>
      run.steps.flatMap(
        ({ evaluation }, step) => needsByStep[step]?.get(`${prefix}${evaluation.outcomes.get(key)?.id}`) ?? [],
      );
    const byKey = needsByStep.flatMap((step) => step.get(`key:${key}`) ?? []);
    const kind = kindOf(resource);
    const details = needs("details:").flatMap(({ path: [name] }) =>
      name ? [[name, Buffer.from(fakeText(name, resource))] as const] : [],
    );
    // Connection details from a Secret that the user gave win over the fake ones.
    return {
      resource: withFakeStatus(resource, kind && inputs.schemas(kind), [...needs(""), ...byKey]),
      connectionDetails: new Map([...details, ...(connectionDetails ?? [])]),
    };
  };
  return { ...inputs, live: new Map([...inputs.live].map(([key, live]) => [key, advance(key, live)])) };
}

/** The fields that a graph reads: by a node's id, by `details:<id>`, and by `key:<key>` for `runtime.observed`. */
function fieldNeedsOf(plan: Plan): Map<string, FieldNeed[]> {
  const needs = new Map<string, FieldNeed[]>();
  const add = (expression: Expression, aliases: Aliases, decides: boolean): void => {
    for (const read of fieldReads(expression.source, aliases)) {
      const [root, skipped] = rootOf(read);
      // A readyWhen that is nothing but one field needs that field to be true.
      const isFlag = decides && expression.source.trim().length === read.range.end - read.range.start;
      const need = {
        path: read.path.slice(skipped),
        needed: read.needed - skipped,
        satisfyingValue: isFlag || read.satisfyingValue,
        decides,
      };
      // A whole collection says nothing about the fields of its items.
      if (skipped === 0 || need.path.length > 0) needs.set(root, [...(needs.get(root) ?? []), need]);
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
    const through = (needs.get(id) ?? []).filter((need) => need.path[0] === field && need.path.length > 1);
    const direct = through.map((need) => ({
      ...need,
      path: [...path, ...need.path.slice(1)],
      needed: path.length + need.needed - 1,
    }));
    needs.set(root, [...(needs.get(root) ?? []), ...direct]);
  }
  return needs;
}

/** The name under which a read is filed, and how many steps of its path only lead to the object that is read. */
function rootOf({ root, path }: FieldRead): [string, number] {
  if (root === "runtime" && path[0] === "observed" && path[1] === "resources") return [`key:${path[2]}`, 3];
  return [root, path[0] === null ? 1 : 0];
}

/** The fields of defs that only name a field of something else. The last comes first, so that chains are followed. */
function aliasesOfDefs(plan: Plan): [id: string, field: string, read: FieldRead][] {
  return plan.order.toReversed().flatMap((node): [string, string, FieldRead][] => {
    const item =
      node.kind === "def" && node.value.kind === "expression" ? fieldOfItems(node.value.expression.source) : undefined;
    return item ? [[node.id, node.label.slice(node.id.length + 1), { ...item, path: item.path.slice(0, -1) }]] : [];
  });
}

function iteratorsOf({ forEach, iterators }: Extract<Node, { kind: "template" }>): [string, FieldRead | undefined][] {
  return forEach.map(({ source }, index) => [iterators[index] as string, fieldOfItems(source)]);
}
