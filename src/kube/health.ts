// The rules follow kstatus, which Flux and kpt use. They are stricter where kstatus only asks whether a controller has
// finished, since health also decides whether other resources may rely on this one.
import { listAt, textAt, valueAt, type Json, type JsonObject } from "../json";
import { crossplaneConditionsOf } from "./crossplane-kinds";
import { groupKindOf, isBuiltInGroup, type Kind } from "./kinds";

type Check = (object: JsonObject) => boolean;

/** The reasons that a Deployment's `Progressing` condition has while its rollout is under way. */
const ROLLING_OUT: ReadonlySet<string | undefined> = new Set([
  "NewReplicaSetCreated",
  "FoundNewReplicaSet",
  "ReplicaSetUpdated",
]);

/** The API server leaves out a count that is zero. */
const count = (object: JsonObject, field: string): number => Number(valueAt(object, "status", field) ?? 0);
const wantedReplicas = (object: JsonObject): number => Number(valueAt(object, "spec", "replicas") ?? 1);
const phase = (object: JsonObject): string | undefined => textAt(object, "status", "phase");
const hasAddress: Check = (object) => listAt(object, "status", "loadBalancer", "ingress").length > 0;

function conditionOf(object: JsonObject, type: string): Json | undefined {
  return listAt(object, "status", "conditions").find((condition) => textAt(condition, "type") === type);
}

function isTrue(object: JsonObject, type: string): boolean {
  return textAt(conditionOf(object, type), "status") === "True";
}

function isTrueOrAbsent(object: JsonObject, type: string): boolean {
  return conditionOf(object, type) === undefined || isTrue(object, type);
}

/** What every kind must meet: it is not being deleted, and its controller has dealt with the spec that is there now. */
function isSettled(object: JsonObject): boolean {
  if (textAt(object, "metadata", "deletionTimestamp")) return false;
  const observed = valueAt(object, "status", "observedGeneration");
  if (typeof observed === "number" && observed < Number(valueAt(object, "metadata", "generation") ?? 0)) return false;
  return !isTrue(object, "Reconciling") && !isTrue(object, "Stalled");
}

/** Whether each of these counts is the wanted one, and no pod is left over from a rollout or from scaling down. */
function hasWantedReplicas(object: JsonObject, ...fields: string[]): boolean {
  const wanted = wantedReplicas(object);
  return count(object, "replicas") <= wanted && fields.every((field) => count(object, field) === wanted);
}

function isDeploymentHealthy(deployment: JsonObject): boolean {
  const progressing = conditionOf(deployment, "Progressing");
  if (textAt(progressing, "status") === "False" || ROLLING_OUT.has(textAt(progressing, "reason"))) return false;
  return hasWantedReplicas(deployment, "updatedReplicas", "availableReplicas") && isTrue(deployment, "Available");
}

function isStatefulSetHealthy(set: JsonObject): boolean {
  if (!hasWantedReplicas(set, "readyReplicas")) return false;
  const strategy = valueAt(set, "spec", "updateStrategy");
  // OnDelete and a partition leave pods at an old revision on purpose.
  if (textAt(strategy, "type") === "OnDelete") return true;
  const partition = Number(valueAt(strategy, "rollingUpdate", "partition") ?? 0);
  if (partition > 0) return count(set, "updatedReplicas") >= wantedReplicas(set) - partition;
  const revision = textAt(set, "status", "updateRevision");
  if (revision !== textAt(set, "status", "currentRevision")) return false;
  // During a rollback the two revisions are equal, while some pods still run the one that was abandoned.
  return revision === undefined || count(set, "updatedReplicas") >= count(set, "replicas");
}

function isDaemonSetHealthy(set: JsonObject): boolean {
  const wanted = count(set, "desiredNumberScheduled");
  // A new DaemonSet has all its counts at zero, just like one that matches no node.
  if (wanted === 0) return count(set, "observedGeneration") > 0;
  return ["numberReady", "updatedNumberScheduled", "numberAvailable"].every((field) => count(set, field) === wanted);
}

function isCronJobHealthy(job: JsonObject): boolean {
  if (valueAt(job, "spec", "suspend") === true || listAt(job, "status", "active").length > 0) return true;
  // Kubernetes writes both in UTC, so they compare as text. One that has not been due yet has not failed.
  return (textAt(job, "status", "lastSuccessfulTime") ?? "") >= (textAt(job, "status", "lastScheduleTime") ?? "");
}

function isAutoscalerHealthy(autoscaler: JsonObject): boolean {
  // The first version of the API has no conditions.
  if (autoscaler.apiVersion === "autoscaling/v1") return true;
  return isTrue(autoscaler, "AbleToScale") || isTrue(autoscaler, "ScalingActive");
}

const CHECKS = new Map<string, Check>([
  ["apps/Deployment", isDeploymentHealthy],
  ["apps/StatefulSet", isStatefulSetHealthy],
  ["apps/ReplicaSet", (set) => hasWantedReplicas(set, "availableReplicas") && !isTrue(set, "ReplicaFailure")],
  ["apps/DaemonSet", isDaemonSetHealthy],
  ["batch/Job", (job) => isTrue(job, "Complete")],
  ["batch/CronJob", isCronJobHealthy],
  ["/Pod", (pod) => phase(pod) === "Succeeded" || (phase(pod) !== "Failed" && isTrue(pod, "Ready"))],
  ["/Service", (service) => textAt(service, "spec", "type") !== "LoadBalancer" || hasAddress(service)],
  ["/PersistentVolumeClaim", (claim) => phase(claim) === "Bound"],
  ["/PersistentVolume", (volume) => phase(volume) === "Bound" || phase(volume) === "Available"],
  ["/Namespace", (namespace) => phase(namespace) !== "Terminating"],
  ["/Node", (node) => isTrue(node, "Ready")],
  ["networking.k8s.io/Ingress", hasAddress],
  ["autoscaling/HorizontalPodAutoscaler", isAutoscalerHealthy],
  [
    "apiextensions.k8s.io/CustomResourceDefinition",
    (crd) => isTrue(crd, "Established") && isTrueOrAbsent(crd, "NamesAccepted"),
  ],
  ["apiregistration.k8s.io/APIService", (service) => isTrue(service, "Available")],
]);

/** The health of a live object whose node has no `readyWhen`. */
export function isHealthy(object: JsonObject, type: Kind, hasStatus: boolean): boolean {
  if (!isSettled(object)) return false;
  if (isBuiltInGroup(type.apiVersion)) {
    return CHECKS.get(groupKindOf(type))?.(object) ?? isTrueOrAbsent(object, "Ready");
  }
  const conditions = crossplaneConditionsOf(object, type);
  if (conditions === undefined) return !hasStatus || isTrue(object, "Ready");
  // Somebody's own kind may be called ProviderConfig too, and report Ready.
  return conditions.every((condition) => isTrue(object, condition)) && isTrueOrAbsent(object, "Ready");
}
