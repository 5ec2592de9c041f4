import { BuiltMap, CelMap, compareText, Failure, type MapKey, type Result, type Value } from "../../cel";
import type { VariableRef } from "../../graph";
import { objectAt, type JsonObject } from "../../json";
import { isSecret } from "../../kube";
import { readValue, UNTYPED } from "../../schema";
import { valueOfDef } from "../nodes/defs";
import { presenceOf } from "../nodes/observed";
import { readOptional } from "../nodes/optional";
import type { NodeResolver } from "../nodes/resolver";
import { isUnresolved } from "../unresolved";

const ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment";

type Global = "schema" | "composite" | "context" | "environment" | "observed" | "desired";

/** The value of a name that means the same in every expression. */
export function readSource(run: NodeResolver, source: VariableRef): Result {
  if (!("index" in source)) return readGlobal(run, source.kind as Global);
  const node = run.node(source.index);
  if (node.kind === "def" || node.kind === "def-list") {
    const known = valueOfDef(run, node);
    if (isUnresolved(known)) return known;
    run.sawSecret ||= known.secret;
    return known.value;
  }
  run.sawSecret ||= isSecret(node.type) || source.kind === "connection-details";
  if (source.kind === "optional") return readOptional(run, node);
  const presence = presenceOf(run, node);
  if (presence.value === undefined) return presence.gap ?? null;
  run.sawSecret ||= presence.secret;
  return source.kind === "node" ? presence.value : readDetails(run, presence.keys[0] ?? "");
}

function readDetails({ snapshot, budget }: NodeResolver, key: string): CelMap {
  const details = new BuiltMap();
  for (const [name, bytes] of snapshot.live.get(key)?.connectionDetails ?? []) {
    budget.spend(8 + bytes.length / 16);
    details.set(name, Buffer.from(bytes).toString());
  }
  return details;
}

function readGlobal(run: NodeResolver, kind: Global): Result {
  // A KRM function may be configured by a Secret.
  const { composite } = run.snapshot;
  if (composite && isSecret(composite)) {
    run.sawSecret ||= kind === "schema" || kind === "composite" || kind === "observed";
  }
  const known = run.globals.get(kind);
  if (known !== undefined) return known;
  const value = findGlobal(run, kind);
  if (value === undefined) {
    return new Failure("there is no schema: it is the functionConfig, when that is not the graph itself");
  }
  run.globals.set(kind, value);
  return value;
}

function findGlobal(run: NodeResolver, kind: Global): Value | undefined {
  const { composite, context, live, earlier } = run.snapshot;
  switch (kind) {
    case "schema":
      return composite && readValue(composite, run.plan.composite, "schema");
    case "composite":
      return composite && readValue(composite, UNTYPED);
    case "context":
      return readValue(context, UNTYPED);
    case "environment":
      return readValue(objectAt(context, ENVIRONMENT_KEY) ?? {}, UNTYPED);
    case "observed":
      return stateOf(run, composite, live);
    case "desired":
      return stateOf(run, earlier.composite, earlier.resources);
  }
}

type Resources = ReadonlyMap<string, { readonly resource: JsonObject }>;

function stateOf(run: NodeResolver, composite: JsonObject | undefined, resources: Resources): CelMap {
  const state = new BuiltMap();
  state.set("composite", readValue(composite ?? {}, UNTYPED));
  state.set("resources", new ResourcesView(run, resources));
  return state;
}

/** Which of these is a Secret is known only once one is picked. */
class ResourcesView extends CelMap {
  private sortedKeys: string[] | undefined;

  constructor(
    private readonly run: NodeResolver,
    private readonly resources: Resources,
  ) {
    super();
  }

  get size(): number {
    return this.resources.size;
  }

  get(key: MapKey): Value | undefined {
    const resource = typeof key === "string" ? this.resources.get(key)?.resource : undefined;
    if (resource === undefined) return undefined;
    this.run.sawSecret ||= isSecret(resource);
    return readValue(resource, UNTYPED);
  }

  keys(): readonly string[] {
    return (this.sortedKeys ??= [...this.resources.keys()].sort(compareText));
  }
}
