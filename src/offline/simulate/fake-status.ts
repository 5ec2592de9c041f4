// The state that controllers might give a resource: healthy, and with every field that the graph reads.
import type { FieldRead, FieldStep } from "../../graph";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  listAt,
  merged,
  objectAt,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from "../../json";
import { groupKindOf, isBuiltInGroup, isSecret, nameOf } from "../../kube";
import { withConditions } from "../pipeline/objects";
import { condition, FIXED_TIME } from "../pipeline/xr";

export interface FieldNeed extends Pick<FieldRead, "path" | "needed" | "satisfyingValue"> {
  /** It is part of a `readyWhen`, so its satisfyingValue value replaces what is there. */
  readonly decides: boolean;
}

/** From the range that is set aside for documentation. */
const ADDRESS = "192.0.2.1";
const MAX_DEPTH = 6;

export function withFakeStatus(
  object: JsonObject,
  schema: JsonObject | undefined,
  demands: readonly FieldNeed[],
): JsonObject {
  const isCondition = ({ path }: FieldNeed): boolean => path[0] === "status" && path[1] === "conditions";
  const { types = [], ...status } = healthyStatus(object);
  const awaited = demands.flatMap((demand) =>
    isCondition(demand) && demand.path[3] === "type" && demand.decides ? (demand.satisfyingValue ?? []) : [],
  );
  const added = [...(types as string[]), ...awaited].map((type) =>
    condition(String(type), "True", "Available", "Simulated"),
  );
  const conditions = withConditions(listAt(object, "status", "conditions"), added);
  const healthy = { ...status, ...((added.length > 0 || demands.some(isCondition)) && { conditions }) };
  let result = Object.keys(healthy).length > 0 ? merged(object, { status: healthy }) : object;
  // The longest first: a shorter one would take a map for text.
  for (const demand of demands.toSorted((a, b) => b.path.length - a.path.length)) {
    const path = demand.path.length === 0 ? ["status"] : demand.path;
    const isWanted = path[0] === "status" ? path.length > 1 || schema : demand.needed === path.length || demand.decides;
    if (isWanted && !isCondition(demand)) result = filled(result, schema, path, { ...demand, object }) as JsonObject;
  }
  return result;
}

/** `types` names the conditions that are true. */
function healthyStatus(object: JsonObject): JsonObject {
  const count = valueAt(object, "spec", "replicas") ?? 1;
  const replicas = { replicas: count, readyReplicas: count, availableReplicas: count, updatedReplicas: count };
  const loadBalancer = { ingress: [{ ip: ADDRESS }] };
  const byKind: Record<string, JsonObject> = {
    "apps/Deployment": { ...replicas, types: ["Available", "Progressing"] },
    "apps/StatefulSet": replicas,
    "apps/ReplicaSet": replicas,
    "apps/DaemonSet": { desiredNumberScheduled: 1, numberReady: 1, updatedNumberScheduled: 1, numberAvailable: 1 },
    "batch/Job": { succeeded: 1, types: ["Complete"] },
    "/Pod": { phase: "Running", types: ["Ready"] },
    "/Service": textAt(object, "spec", "type") === "LoadBalancer" ? { loadBalancer } : {},
    "/PersistentVolumeClaim": { phase: "Bound" },
    "/PersistentVolume": { phase: "Bound" },
    "/Namespace": { phase: "Active" },
    "networking.k8s.io/Ingress": { loadBalancer },
    "autoscaling/HorizontalPodAutoscaler": { types: ["AbleToScale"] },
    "apiextensions.k8s.io/CustomResourceDefinition": { types: ["Established"] },
    "apiregistration.k8s.io/APIService": { types: ["Available"] },
  };
  return (
    byKind[groupKindOf(object)] ?? (isBuiltInGroup(String(object.apiVersion)) ? {} : { types: ["Ready", "Synced"] })
  );
}

type Filling = FieldNeed & { readonly object: JsonObject };

function filled(
  value: Json | undefined,
  schema: JsonObject | undefined,
  path: readonly FieldStep[],
  filling: Filling,
): Json {
  const [step, ...rest] = path;
  if (step === undefined) return leaf(value, schema, filling);
  const isList =
    schema?.type === undefined ? isJsonList(value) || (step === null && !isJsonObject(value)) : schema.type === "array";
  if (isList) {
    const items = isJsonList(value) && value.length > 0 ? value : [undefined];
    return items.map((item) => filled(item, objectAt(schema, "items"), rest, filling));
  }
  if (step === null || (value !== undefined && !isJsonObject(value))) return value ?? {};
  const inner = objectAt(schema, "properties", step) ?? objectAt(schema, "additionalProperties");
  return { ...value, [step]: filled(value && getOwn(value, step), inner, rest, filling) };
}

function leaf(
  value: Json | undefined,
  schema: JsonObject | undefined,
  { object, path, satisfyingValue, decides }: Filling,
): Json {
  const type = textAt(schema, "type")?.replace("integer", "number") ?? typeof (value ?? satisfyingValue);
  const fits = satisfyingValue !== undefined && type === typeof satisfyingValue;
  if (fits && decides && path[0] === "status") return satisfyingValue;
  // A provider reports most of what it was given.
  const given =
    path[1] === "atProvider" && !path.includes(null)
      ? valueAt(object, "spec", "forProvider", ...(path.slice(2) as string[]))
      : undefined;
  if (type === "object" && schema) return merged(invented(schema, "", object, 0), isJsonObject(value) ? value : {});
  const field = path.findLast((step) => step !== null) ?? "";
  const text = value ?? given ?? (fits && (decides || !schema) ? satisfyingValue : invented(schema, field, object, 0));
  return value === undefined && isSecret(object) && path[0] === "data"
    ? Buffer.from(String(text)).toString("base64")
    : text;
}

function invented(schema: JsonObject | undefined, field: string, object: JsonObject, depth: number): Json {
  const stated = listAt(schema, "enum")[0] ?? schema?.default;
  if (stated !== undefined) return stated;
  switch (schema?.type ?? (/(^p|P)ort$|[rR]eplicas$|Count$/.test(field) ? "integer" : "string")) {
    case "object": {
      const properties = depth < MAX_DEPTH ? (objectAt(schema, "properties") ?? {}) : {};
      const entries = Object.keys(properties).map((key) => [
        key,
        invented(objectAt(properties, key), key, object, depth + 1),
      ]);
      return Object.fromEntries(entries) as JsonObject;
    }
    case "array":
      return [invented(objectAt(schema, "items"), field, object, depth + 1)];
    case "integer":
    case "number":
      return Math.max(1, Number(schema?.minimum ?? 1));
    case "boolean":
      return true;
    default:
      return BY_FORMAT.get(schema?.format) ?? fakeText(field, object);
  }
}

const BY_FORMAT = new Map<unknown, string>([
  ["date-time", FIXED_TIME],
  ["date", FIXED_TIME.slice(0, 10)],
  ["duration", "1s"],
  ["byte", Buffer.from("simulated").toString("base64")],
]);

/** Graphs take some texts apart, so those have the usual form. */
export function fakeText(field: string, object: JsonObject): string {
  const text = `simulated-${nameOf(object)}-${field.replace(/^.*\//, "")}`;
  if (/(^a|A)rn$/.test(field)) return `arn:aws:simulated:us-east-1:123456789012:resource/${nameOf(object)}`;
  if (/cidr/i.test(field)) return "192.0.2.0/24";
  if (/(^ip|Ip|IP)(s|Address)?$/.test(field)) return ADDRESS;
  if (/(^u|U)(rl|RL)$|^issuer$/.test(field)) return `https://${text.toLowerCase()}.example`;
  return field === "port" ? "1" : text.toLowerCase();
}
