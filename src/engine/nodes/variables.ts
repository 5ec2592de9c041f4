import { BuiltMap, CelMap, compareText, Failure, type MapKey, type Result, type Value } from "../../cel";
import { isDef, type VariableRef } from "../../graph";
import { objectAt, type JsonObject } from "../../json";
import { isSecret } from "../../kube";
import { readValue, UNTYPED } from "../../schema";
import { isSecretVariable } from "../secrets/origins";
import { ENVIRONMENT_KEY } from "../snapshot";
import { isUnresolved } from "../unresolved";
import { asTexts, credentialsOf, nowOf, RequiredView } from "./given";
import { readOptional, type OptionalNode } from "./optional";
import type { NodeResolver } from "./resolver";

type Global =
  "schema" | "composite" | "context" | "environment" | "observed" | "desired" | "credentials" | "required" | "now";

/** The value of a variable that means the same in every expression. */
export function readVariable(resolver: NodeResolver, variable: VariableRef): Result {
  const { secrets } = resolver;
  secrets.noteRead(isSecretVariable(resolver, variable));
  if (variable.kind === "position") return resolver.instance?.position ?? 0;
  if (variable.kind === "made-secret") return null;
  if (!("index" in variable)) return readGlobal(resolver, variable.kind as Global);
  const node = resolver.node(variable.index);
  if (variable.kind === "optional") return readOptional(resolver.nearestTo(node.use), node as OptionalNode);
  if (isDef(node)) {
    const def = resolver.defValue.of(node);
    if (isUnresolved(def)) return def;
    secrets.noteRead(def.secret);
    return def.value;
  }
  const observed = resolver.observed.of(node);
  if (observed.value === undefined) return observed.whyIncomplete ?? null;
  return variable.kind === "node" ? observed.value : readConnectionDetails(resolver, observed.keys[0] ?? "");
}

function readConnectionDetails({ snapshot, budget }: NodeResolver, key: string): CelMap {
  return asTexts(snapshot.live.get(key)?.connectionDetails ?? new Map(), budget);
}

function readGlobal(resolver: NodeResolver, kind: Global): Result {
  const known = resolver.shared.globals.get(kind);
  if (known !== undefined) return known;
  const value = findGlobal(resolver, kind);
  if (value === undefined) {
    return new Failure("there is no schema: it is the functionConfig, when that is not the graph itself");
  }
  resolver.shared.globals.set(kind, value);
  return value;
}

function findGlobal(resolver: NodeResolver, kind: Global): Value | undefined {
  const { composite, context, live, earlier } = resolver.snapshot;
  switch (kind) {
    case "schema":
      return composite && readValue(composite, resolver.plan.composite, "schema");
    case "composite":
      return composite && readValue(composite, UNTYPED);
    case "context":
      return readValue(context, UNTYPED);
    case "environment":
      return readValue(objectAt(context, ENVIRONMENT_KEY) ?? {}, UNTYPED);
    case "observed":
      return stateOf(resolver, resolver.plan.runsIn === "composition" ? composite : undefined, live);
    case "credentials":
      return credentialsOf(resolver);
    case "required":
      return new RequiredView(resolver);
    case "now":
      return nowOf(resolver);
    case "desired":
      // What an earlier step holds only provisionally is not something that it wants.
      return stateOf(
        resolver,
        earlier.composite,
        new Map([...earlier.resources].filter(([, { provisional }]) => !provisional)),
      );
  }
}

type Resources = ReadonlyMap<string, { readonly resource: JsonObject }>;

function stateOf(resolver: NodeResolver, composite: JsonObject | undefined, resources: Resources): CelMap {
  const state = new BuiltMap();
  state.set("composite", readValue(composite ?? {}, UNTYPED));
  state.set("resources", new ResourcesView(resolver, resources));
  return state;
}

/** `runtime.observed.resources` or `runtime.desired.resources`. Only picking a Secret out of it counts as reading a secret. */
class ResourcesView extends CelMap {
  private sortedKeys: string[] | undefined;

  constructor(
    private readonly resolver: NodeResolver,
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
    this.resolver.secrets.noteRead(isSecret(resource));
    return readValue(resource, UNTYPED);
  }

  keys(): readonly string[] {
    this.sortedKeys ??= [...this.resources.keys()].sort(compareText);
    return this.sortedKeys;
  }
}
