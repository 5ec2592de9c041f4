import { groupBy, InputError } from "../../basics";
import type { createFunction } from "../../crossplane";
import type { LiveResource } from "../../engine";
import { listAt, merged, objectAt, textAt, type JsonObject } from "../../json";
import { kindFactsOf, type KindFactsLookup } from "../../judge";
import { groupKindOf, identityOf, isSecret, kindKey, nameOf, namespaceOf, type Kind } from "../../kube";
import { chooseSchemas, isXrd, kindsDefinedBy, scopeOfXrd, withDefaults, type SchemaLookup } from "../../schema";
import { compositionOf, isModule, type Composition } from "../files/composition";
import type { Contents, Located } from "../files/documents";
import { pulledSchemas } from "../files/pulled";
import { controllerOf, keyOf } from "./objects";
import { stepsOf } from "./steps";
import { uidOf } from "./xr";
import { foundInstead, xrOrClaimIn, type GivenFiles } from "./given-xr";
import type { Fetcher } from "./fetcher";
import type { ServerLimits } from "./limits";
import type { RemoteFunctions } from "./remote-function";

/** All that one reconcile sees. */
export interface ReconcileInputs {
  readonly xr: JsonObject;
  /** The XR with its defaults, and nothing else that a cluster adds. */
  readonly givenXr: JsonObject;
  /** The XR or the claim, in its file. */
  readonly xrDocument: Located;
  /** The XR as it is in the cluster, if that is among the observed objects. */
  readonly liveXr: JsonObject | undefined;
  /** Whether the XR has the layout of Crossplane 1.x, with no `spec.crossplane`. */
  readonly isLegacy: boolean;
  readonly xrd: JsonObject | undefined;
  readonly composition: Composition;
  /** The composed resources that exist, by key. */
  readonly live: ReadonlyMap<string, LiveResource>;
  /** The live keys that steps of ours made, if that is known. */
  readonly ownKeys?: ReadonlySet<string>;
  /** The connection details that a test's steps have given, as text, by key. They count once the resource is live. */
  readonly givenDetails: JsonObject;
  /** What else is in the cluster. */
  readonly others: readonly JsonObject[];
  readonly context: JsonObject;
  readonly schemas: SchemaLookup;
  readonly kindFacts: KindFactsLookup;
  readonly server: ServerLimits;
  readonly functions: RemoteFunctions;
  /** Our function, if it is shared with other XRs so that they need not compile their graphs again. */
  readonly runFunction?: ReturnType<typeof createFunction>;
  /** Answers requirements in place of `others`. Then `schemas` and `kindFacts` know only the kinds that have been loaded. */
  readonly fetching?: Pick<Fetcher, "select"> & { loadSchemas(kinds: readonly Kind[]): Promise<void> };
  /** Gives the inputs of a composed resource's own reconcile, if it is an XR that is to be followed. */
  inputsOfNested?(xr: JsonObject, liveXr: JsonObject | undefined): Promise<ReconcileInputs | undefined>;
  /** By key, the state in which the reconciles before this one have left the nested XRs. */
  readonly nested: ReadonlyMap<string, ReconcileInputs>;
  /** Gives an XR the defaults of its XRD. */
  defaulted(xr: JsonObject): JsonObject;
  /** What `eval` evaluates, which may read credentials that the graph does not. */
  readonly expression?: string;
}

/** What running the steps takes, in a Composition and in an Operation. */
export interface PipelineInputs extends Pick<
  ReconcileInputs,
  | "composition"
  | "live"
  | "others"
  | "expression"
  | "context"
  | "schemas"
  | "kindFacts"
  | "server"
  | "functions"
  | "runFunction"
  | "fetching"
> {
  /** A WatchOperation's object, or none if that is gone. */
  readonly watched?: readonly JsonObject[];
}

export interface InputFiles extends GivenFiles {
  readonly required: readonly Located[];
  readonly schemaDocuments: readonly JsonObject[];
  readonly context: JsonObject;
  readonly server: ServerLimits;
  readonly functions: RemoteFunctions;
  /** Those of nested XRs. */
  readonly compositions: readonly Composition[];
}

export type Warn = (message: string) => void;

const MAX_IGNORED_NAMES = 3;

/** The one Composition of a file that has a step of ours, or a step of one of `functions`. */
export function compositionIn({ name, objects }: Contents, functions: RemoteFunctions = new Map()): Composition {
  const found = objects.flatMap((object) => compositionOf(object) ?? []);
  const runnable = found.filter((one) =>
    stepsOf(one).some(({ ours, functionName }) => ours || functions.has(functionName)),
  );
  // A module beside a graph is there to be imported.
  const graphs = runnable.filter(({ document }) => !isModule(document));
  const [only, second] = graphs.length > 0 ? graphs : runnable;
  if (second && graphs.length === 0) throw second.document.error("This is a second module, and only one can run.");
  if (second) throw second.document.error("This is a second Composition or ResourceGraph, and only one can run.");
  if (only) return only;
  if (found[0]) {
    throw found[0].document.error("No step of this Composition's pipeline has a ResourceGraph as its input.");
  }
  throw new InputError(name, `It holds no Composition or ResourceGraph${foundInstead(objects)}.`);
}

export function reconcileInputsOf(files: InputFiles, warn: Warn): ReconcileInputs {
  const { composition, required, context, server, functions } = files;
  const found = [...pulledSchemas(composition.document.source), ...files.xr.objects.map(({ value }) => value)];
  const documents = [...found, ...files.schemaDocuments];
  const { given, written } = xrOrClaimIn(files, documents);
  const kind = written as JsonObject & Kind;
  const beside = files.xr.objects.filter(
    (object) => object !== given && !isXrd(object.value) && !compositionOf(object),
  );
  const xrd = files.xrd ? xrdIn(files.xrd, kind) : documents.findLast((document) => defines(document, kind));
  const chosen = chooseSchemas({ xrKind: kind, found, given: files.schemaDocuments, xrd: xrd && [xrd] });
  const schemas = chosen.schemaOf;
  // A live claim is no composed resource, and has served to name its XR.
  const isLiveClaim = ({ value }: Located): boolean => given.value !== written && isSameObject(value, given.value);
  const observed = [...beside, ...files.observed].filter((object) => !isLiveClaim(object));
  const defaulted = (xr: JsonObject): JsonObject => (xrd ? withDefaults(xr, schemas(kind) ?? {}) : xr);
  const givenXr = defaulted(written);
  const xr = asKnownToCluster(
    givenXr,
    observed.map(({ value }) => value),
  );
  const others = [...observed, ...required].map(({ value }) => value);
  const nestedKinds = files.compositions.map(({ compositeKind }) => groupKindOf(compositeKind ?? {}));
  const isOfNestedXr = ({ value }: Located): boolean => {
    const controller = (controllerOf(value) ?? {}) as JsonObject;
    return nestedKinds.includes(groupKindOf(controller)) && controller.uid !== textAt(xr, "metadata", "uid");
  };
  const live = liveAmong(
    observed.filter((object) => !isOfNestedXr(object)),
    xr,
    warn,
  );
  const composed = new Set([...live.values()].map(({ resource }) => resource));
  const rest = others.filter((object) => !composed.has(object));
  return {
    xr,
    givenXr,
    xrDocument: given,
    liveXr: observed.find(({ value }) => isSameObject(value, xr))?.value,
    isLegacy: isLegacy(xr, xrd),
    xrd,
    composition,
    live,
    givenDetails: {},
    others: rest,
    context,
    schemas,
    kindFacts: kindFactsOf(chosen),
    server,
    functions,
    nested: new Map(),
    defaulted,
  };
}

export function defines(document: JsonObject, kind: Kind): boolean {
  return isXrd(document) && kindsDefinedBy(document).some((defined) => kindKey(defined) === kindKey(kind));
}

function xrdIn({ name, objects }: Contents, kind: Kind): JsonObject {
  const xrd = objects.find(({ value }) => defines(value, kind));
  if (!xrd) throw new InputError(name, `It holds no XRD that defines ${kind.kind} of ${kind.apiVersion}.`);
  return xrd.value;
}

export function isLegacy(xr: JsonObject, xrd: JsonObject | undefined): boolean {
  return xrd ? scopeOfXrd(xrd) === "LegacyCluster" : listAt(xr, "spec", "resourceRefs").length > 0;
}

/**
 * An XR from its author's file lacks what the cluster has added. That is copied from the live XR, if it is among the
 * observed objects. The uid may also come from a composed resource's owner reference.
 */
export function asKnownToCluster(xr: JsonObject, objects: readonly JsonObject[]): JsonObject {
  const live = objects.find((object) => isSameObject(object, xr));
  const owner = objects
    .map(controllerOf)
    .find((ref) => textAt(ref, "kind") === xr.kind && textAt(ref, "name") === nameOf(xr));
  const uid = textAt(xr, "metadata", "uid") || textAt(live, "metadata", "uid") || textAt(owner, "uid") || uidOf(xr);
  const labels = Object.entries(objectAt(live, "metadata", "labels") ?? {}).filter(([key]) =>
    key.startsWith("crossplane.io/"),
  );
  const spec = Object.entries(objectAt(live, "spec") ?? {}).filter(([key]) =>
    ["crossplane", "resourceRefs", "claimRef"].includes(key),
  );
  const added: JsonObject = live
    ? { metadata: { labels: Object.fromEntries(labels) }, spec: Object.fromEntries(spec), status: live.status ?? {} }
    : {};
  return merged(merged(added, xr), { metadata: { uid } });
}

function isSameObject(a: JsonObject, b: JsonObject): boolean {
  return identityOf(a) === identityOf(b);
}

/** `kubectl get` also lists the resources of other XRs. Those are left out, with a warning. */
export function liveAmong(observed: readonly Located[], xr: JsonObject, warn: Warn): Map<string, LiveResource> {
  const live = new Map<string, LiveResource>();
  const ignored: { why: string; name: string }[] = [];
  const namespace = namespaceOf(xr);
  for (const object of observed) {
    const { value } = object;
    const key = keyOf(value);
    const why = whyNotComposed(value, xr);
    if (key === undefined || why !== undefined) {
      // A Secret with no key may hold connection details.
      if (isSameObject(value, xr) || (isSecret(value) && key === undefined)) continue;
      ignored.push({ why: String(why), name: `${value.kind} ${nameOf(value)}` });
      continue;
    }
    if (!nameOf(value)) throw object.error("An observed resource needs a metadata.name.");
    const other = live.get(key)?.resource;
    if (other && (nameOf(other) !== nameOf(value) || other.kind !== value.kind)) {
      throw object.error(`Two observed resources have the composition-resource-name ${JSON.stringify(key)}.`);
    }
    live.set(key, { resource: namespace && !namespaceOf(value) ? merged(value, { metadata: { namespace } }) : value });
  }
  for (const [why, group] of groupBy(ignored, ({ why }) => why)) {
    const names = group.slice(0, MAX_IGNORED_NAMES).map(({ name }) => name);
    const more = group.length > names.length ? ` and ${group.length - names.length} more` : "";
    warn(`Ignoring ${names.join(", ")}${more}: ${why}.`);
  }
  return live;
}

function whyNotComposed(object: JsonObject, xr: JsonObject): string | undefined {
  const controller = controllerOf(object);
  if (controller && textAt(controller, "uid") !== textAt(xr, "metadata", "uid")) {
    return "the controller's uid is not this XR's";
  }
  if (namespaceOf(xr) && ![namespaceOf(xr), ""].includes(namespaceOf(object))) return "not in the XR's namespace";
  return keyOf(object) === undefined ? "no annotation crossplane.io/composition-resource-name" : undefined;
}
