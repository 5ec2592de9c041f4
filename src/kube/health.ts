import { listAt, textAt, valueAt, type JsonObject } from "../json";
import { groupKindOf, isBuiltInGroup, type Kind } from "./kinds";

type Check = (object: JsonObject) => boolean;

/** The API server leaves out a count that is zero. */
const count = (object: JsonObject, field: string): number => Number(valueAt(object, "status", field) ?? 0);
const replicas = (object: JsonObject): number => Number(valueAt(object, "spec", "replicas") ?? 1);
const phase = (object: JsonObject): string | undefined => textAt(object, "status", "phase");
const hasAddress: Check = (object) => listAt(object, "status", "loadBalancer", "ingress").length > 0;

function isTrue(object: JsonObject, type: string): boolean {
  return listAt(object, "status", "conditions").some(
    (condition) => textAt(condition, "type") === type && textAt(condition, "status") === "True",
  );
}

/** Whether the status describes the spec that is there now. */
function isCurrent(object: JsonObject): boolean {
  const seen = valueAt(object, "status", "observedGeneration");
  return seen === undefined || Number(seen) >= Number(valueAt(object, "metadata", "generation") ?? 0);
}

function allAre(object: JsonObject, wanted: number, ...fields: string[]): boolean {
  return isCurrent(object) && fields.every((field) => count(object, field) === wanted);
}

function isStatefulSetHealthy(set: JsonObject): boolean {
  const strategy = valueAt(set, "spec", "updateStrategy");
  // These leave pods at an old revision on purpose.
  const isPartial =
    textAt(strategy, "type") === "OnDelete" || Number(valueAt(strategy, "rollingUpdate", "partition")) > 0;
  const isRolledOut = textAt(set, "status", "currentRevision") === textAt(set, "status", "updateRevision");
  return allAre(set, replicas(set), "readyReplicas") && (isPartial || isRolledOut);
}

function isCronJobHealthy(job: JsonObject): boolean {
  if (valueAt(job, "spec", "suspend") === true || listAt(job, "status", "active").length > 0) return true;
  // Kubernetes writes both in UTC, so they compare as text. One that has not been due yet has not failed.
  return (textAt(job, "status", "lastSuccessfulTime") ?? "") >= (textAt(job, "status", "lastScheduleTime") ?? "");
}

const CHECKS = new Map<string, Check>([
  ["apps/Deployment", (o) => allAre(o, replicas(o), "updatedReplicas", "availableReplicas") && isTrue(o, "Available")],
  ["apps/StatefulSet", isStatefulSetHealthy],
  ["apps/ReplicaSet", (o) => allAre(o, replicas(o), "availableReplicas") && !isTrue(o, "ReplicaFailure")],
  [
    "apps/DaemonSet",
    (o) =>
      valueAt(o, "status", "desiredNumberScheduled") !== undefined &&
      allAre(o, count(o, "desiredNumberScheduled"), "numberReady", "updatedNumberScheduled", "numberAvailable"),
  ],
  ["batch/Job", (o) => isTrue(o, "Complete")],
  ["batch/CronJob", isCronJobHealthy],
  ["/Pod", (o) => phase(o) === "Succeeded" || isTrue(o, "Ready")],
  ["/Service", (o) => textAt(o, "spec", "type") !== "LoadBalancer" || hasAddress(o)],
  ["/PersistentVolumeClaim", (o) => phase(o) === "Bound"],
  ["/PersistentVolume", (o) => phase(o) === "Bound" || phase(o) === "Available"],
  ["/Namespace", (o) => phase(o) !== "Terminating"],
  ["/Node", (o) => isTrue(o, "Ready")],
  ["networking.k8s.io/Ingress", hasAddress],
  ["autoscaling/HorizontalPodAutoscaler", (o) => isTrue(o, "AbleToScale") || isTrue(o, "ScalingActive")],
  ["apiextensions.k8s.io/CustomResourceDefinition", (o) => isTrue(o, "Established")],
  ["apiregistration.k8s.io/APIService", (o) => isTrue(o, "Available")],
]);

/** The health of a live object whose node has no `readyWhen`. */
export function isHealthy(object: JsonObject, type: Kind, hasStatus: boolean): boolean {
  if (isBuiltInGroup(type.apiVersion)) return CHECKS.get(groupKindOf(type))?.(object) ?? true;
  return !hasStatus || isTrue(object, "Ready");
}
