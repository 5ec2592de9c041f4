// The choices for `apiVersion` and `kind`. A CRD's versions are known only once it is parsed, and a provider has thousands.
import { groupBy } from "../../basics";
import type { JsonObject } from "../../json";
import { groupKindOf, groupOf } from "../../kube";
import { groupKindsIn, schemasIn } from "../../schema";
import type { Meaning } from "../names/meaning";

/** The most CRDs to parse for one answer. */
const MAX_PARSED = 20;

interface Candidate {
  readonly group: string;
  readonly kind: string;
  apiVersions(): string[];
}

/** The kinds of Kubernetes' own that graphs commonly use. A project seldom has their schemas. */
const COMMON_KINDS = {
  v1: "ConfigMap Secret Namespace Service ServiceAccount PersistentVolumeClaim ResourceQuota LimitRange Pod",
  "apps/v1": "Deployment StatefulSet DaemonSet",
  "batch/v1": "Job CronJob",
  "autoscaling/v2": "HorizontalPodAutoscaler",
  "policy/v1": "PodDisruptionBudget",
  "networking.k8s.io/v1": "Ingress NetworkPolicy",
  "rbac.authorization.k8s.io/v1": "Role RoleBinding ClusterRole ClusterRoleBinding",
};

const ALWAYS_KNOWN: readonly Candidate[] = Object.entries(COMMON_KINDS).flatMap(([apiVersion, kinds]) =>
  kinds.split(" ").map((kind) => ({ group: groupOf(apiVersion), kind, apiVersions: () => [apiVersion] })),
);

function candidatesIn(document: JsonObject): Candidate[] {
  return groupKindsIn(document).map((groupKind) => {
    const [group = "", kind = ""] = groupKind.split("/");
    const apiVersions = (): string[] =>
      (schemasIn(document) ?? [])
        .filter((described) => groupKindOf(described.kind) === groupKind)
        .map((described) => described.kind.apiVersion);
    return { group, kind, apiVersions };
  });
}

const allCandidates = (documents: readonly JsonObject[]): Candidate[] => [
  ...documents.flatMap(candidatesIn),
  ...ALWAYS_KNOWN,
];

/** With an `apiVersion`, only the kinds of its group. */
export function kindChoices(documents: readonly JsonObject[], apiVersion: string | undefined): Meaning[] {
  const fitting = allCandidates(documents).filter(({ group }) => !apiVersion || group === groupOf(apiVersion));
  return [...groupBy(fitting, ({ kind }) => kind)].map(([name, namesakes]) => {
    const detail = [...new Set(namesakes.map(({ group }) => group || "core"))].join(", ");
    return { kind: "value", name, detail };
  });
}

/** With a `kind` that is known, only the versions that have it. Among many groups, only their names, until one is typed. */
export function apiVersionChoices(
  documents: readonly JsonObject[],
  kind: string | undefined,
  typed: string,
): Meaning[] {
  const all = allCandidates(documents).filter(({ group }) => !typed.includes("/") || group === groupOf(typed));
  const ofKind = all.filter((candidate) => candidate.kind === kind);
  const groups = [...groupBy(ofKind.length > 0 ? ofKind : all, ({ group }) => group)];
  const needsParsing = (members: readonly Candidate[]): boolean => members.some((each) => !ALWAYS_KNOWN.includes(each));
  const groupsToParse = groups.filter(([, members]) => needsParsing(members)).length;
  const names = groups.flatMap(([group, members]) => {
    if (groupsToParse > MAX_PARSED && group !== "" && needsParsing(members)) return `${group}/`;
    return members.slice(0, Math.ceil(MAX_PARSED / groupsToParse)).flatMap((member) => member.apiVersions());
  });
  return names.map((name) => ({ kind: "value", name, detail: "" }));
}
