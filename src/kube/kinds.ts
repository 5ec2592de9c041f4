import { textAt, type Json, type JsonObject } from "../json";

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

/** A list, since the `k8s.io` suffix proves nothing: gateways and volume snapshots are CRDs. */
const BUILT_IN_GROUPS: ReadonlySet<string> = new Set([
  "",
  "admissionregistration.k8s.io",
  "apiextensions.k8s.io",
  "apiregistration.k8s.io",
  "apps",
  "authentication.k8s.io",
  "authorization.k8s.io",
  "autoscaling",
  "batch",
  "certificates.k8s.io",
  "coordination.k8s.io",
  "discovery.k8s.io",
  "events.k8s.io",
  "extensions",
  "flowcontrol.apiserver.k8s.io",
  "internal.apiserver.k8s.io",
  "networking.k8s.io",
  "node.k8s.io",
  "policy",
  "rbac.authorization.k8s.io",
  "resource.k8s.io",
  "scheduling.k8s.io",
  "storage.k8s.io",
  "storagemigration.k8s.io",
]);

/** Such as `apps/v1/Deployment`. */
export function kindKey({ apiVersion, kind }: Kind): string {
  return `${apiVersion}/${kind}`;
}

/** Whether Kubernetes itself serves the group, so that no CRD exists. */
export function isBuiltInGroup(apiVersion: string): boolean {
  return BUILT_IN_GROUPS.has(groupOf(apiVersion));
}

export function isApiVersion(text: string): boolean {
  return /^([a-z0-9][a-z0-9.-]*\/)?[a-zA-Z0-9][\w.-]*$/.test(text);
}

export function isKindName(text: string): boolean {
  return /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/i.test(text);
}

/** The kind that an object declares, if it is one that an API server could be asked about. */
export function kindOf(object: Json | undefined): Kind | undefined {
  const apiVersion = textAt(object, "apiVersion") ?? "";
  const kind = textAt(object, "kind") ?? "";
  return isApiVersion(apiVersion) && isKindName(kind) ? { apiVersion, kind } : undefined;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function versionOf(apiVersion: string): string {
  return apiVersion.slice(apiVersion.indexOf("/") + 1);
}

/** Such as `apps/Deployment`. An object is the same in every version of its API. */
export function groupKindOf(object: JsonObject | Kind): string {
  const { apiVersion, kind } = object;
  return `${typeof apiVersion === "string" ? groupOf(apiVersion) : ""}/${typeof kind === "string" ? kind : ""}`;
}

/** Each kind once, in the order in which they first come. */
export function distinctKinds(kinds: readonly Kind[]): Kind[] {
  return [...new Map(kinds.map((kind) => [kindKey(kind), kind])).values()];
}
