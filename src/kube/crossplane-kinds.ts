// The kinds of Crossplane and of its providers that never get a Ready condition.
import { listAt, objectAt, textAt, type JsonObject } from "../json";
import { groupKindOf, type Kind } from "./kinds";

type Conditions = readonly string[];

const NONE: Conditions = [];
const PACKAGE: Conditions = ["Installed", "Healthy"];

/** Each provider has these in a group of its own, so only the kind's name tells them. */
const PROVIDER_KINDS: ReadonlySet<string> = new Set([
  "ProviderConfig",
  "ClusterProviderConfig",
  "ProviderConfigUsage",
  "ClusterProviderConfigUsage",
  "StoreConfig",
]);

const CORE_KINDS = new Map<string, (object: JsonObject) => Conditions>([
  ["apiextensions.crossplane.io/CompositeResourceDefinition", xrdConditions],
  ["apiextensions.crossplane.io/Composition", () => NONE],
  ["apiextensions.crossplane.io/CompositionRevision", (revision) => ifReported(revision, "ValidPipeline")],
  ["apiextensions.crossplane.io/EnvironmentConfig", () => NONE],
  ["apiextensions.crossplane.io/ManagedResourceActivationPolicy", () => ["Healthy"]],
  ["apiextensions.crossplane.io/ManagedResourceDefinition", () => ["Established"]],
  ["ops.crossplane.io/CronOperation", () => ["Scheduling"]],
  ["ops.crossplane.io/Operation", () => ["Succeeded"]],
  ["ops.crossplane.io/WatchOperation", () => ["Watching"]],
  ["pkg.crossplane.io/Configuration", () => PACKAGE],
  ["pkg.crossplane.io/Function", () => PACKAGE],
  ["pkg.crossplane.io/Provider", () => PACKAGE],
  ["pkg.crossplane.io/ConfigurationRevision", (revision) => revisionConditions(revision, NONE)],
  ["pkg.crossplane.io/FunctionRevision", (revision) => revisionConditions(revision, ["RuntimeHealthy"])],
  ["pkg.crossplane.io/ProviderRevision", (revision) => revisionConditions(revision, ["RuntimeHealthy"])],
  ["pkg.crossplane.io/ControllerConfig", () => NONE],
  ["pkg.crossplane.io/DeploymentRuntimeConfig", () => NONE],
  ["pkg.crossplane.io/ImageConfig", () => NONE],
  ["pkg.crossplane.io/Lock", (lock) => ifReported(lock, "Resolved")],
]);

/** The types of the conditions that are True when such an object is healthy. Undefined for any other kind. */
export function crossplaneConditionsOf(object: JsonObject, type: Kind): Conditions | undefined {
  return PROVIDER_KINDS.has(type.kind) ? NONE : CORE_KINDS.get(groupKindOf(type))?.(object);
}

function xrdConditions(xrd: JsonObject): Conditions {
  return objectAt(xrd, "spec", "claimNames") ? ["Established", "Offered"] : ["Established"];
}

/** Crossplane 2 split a revision's Healthy into one condition for the package and one for its pod. */
function revisionConditions(revision: JsonObject, ofRuntime: Conditions): Conditions {
  const isBeforeSplit = reports(revision, "Healthy") && !reports(revision, "RevisionHealthy");
  return isBeforeSplit ? ["Healthy"] : ["RevisionHealthy", ...ofRuntime];
}

/** For a condition that older releases of Crossplane do not write. */
function ifReported(object: JsonObject, type: string): Conditions {
  return reports(object, type) ? [type] : NONE;
}

function reports(object: JsonObject, type: string): boolean {
  return listAt(object, "status", "conditions").some((condition) => textAt(condition, "type") === type);
}
