import { textAt, type JsonObject } from "../../json";
import {
  composedManagers,
  groupKindOf,
  groupOf,
  kindOf,
  nameOf,
  namespaceOf,
  ownershipOf,
  versionOf,
  type Kind,
} from "../../kube";
import type { ReconcileInputs } from "../pipeline/inputs";
import type { Reconciled } from "../pipeline/reconcile";
import { counted } from "../report/findings";
import { lastAppliedVersion, resourceRefsOf } from "./api-versions";

/** Something that the input lacks, so that the diff may be wrong. None names an object, since a name may be secret. */
export type Gap =
  | { readonly kind: "missing-resources"; readonly count: number; readonly kinds: readonly string[] }
  | { readonly kind: "no-managed-fields" }
  | OtherVersion;

export interface OtherVersion {
  readonly kind: "other-version";
  readonly given: string;
  readonly wanted: Kind;
  /** Empty if the objects may be in any namespace, or in none. */
  readonly namespace: string;
}

export function gapsOf(reconciled: Reconciled): Gap[] {
  const { inputs } = reconciled;
  const managers = composedManagers(inputs.xr);
  const lacksRecord = [...inputs.live.values()].some(({ resource }) => !ownershipOf(resource, managers));
  const versions = [...versionsOfOwn(reconciled), ...versionsOfRefs(reconciled)];
  return [
    ...missingResources(inputs),
    ...new Map(versions.map((gap) => [JSON.stringify(gap), gap])).values(),
    ...(lacksRecord ? [{ kind: "no-managed-fields" } as const] : []),
  ];
}

export function gapText(gap: Gap): string {
  switch (gap.kind) {
    case "missing-resources": {
      const resources = `${counted(gap.count, "resource")} that the input lacks (${gap.kinds.join(", ")})`;
      return `The XR lists ${resources}, so a deletion may go unseen.`;
    }
    case "no-managed-fields":
      return "Fields that would be removed show only with kubectl get --show-managed-fields.";
    case "other-version": {
      const { apiVersion, kind } = gap.wanted;
      const resource = `${kind.toLowerCase()}.${versionOf(apiVersion)}.${groupOf(apiVersion)}`;
      const where = gap.namespace ? `-n ${gap.namespace}` : "-A";
      const command = `kubectl get ${resource} ${where} -o yaml --show-managed-fields`;
      const mismatch = `${kind} is given as ${gap.given} and used as ${apiVersion}, whose fields may differ.`;
      return `${mismatch} Get that version with: ${command}`;
    }
  }
}

function missingResources({ xr, live }: ReconcileInputs): Gap[] {
  const given = new Set([...live.values()].map(({ resource }) => `${resource.kind} ${nameOf(resource)}`));
  const kinds = resourceRefsOf(xr)
    .filter((ref) => !given.has(`${textAt(ref, "kind")} ${textAt(ref, "name")}`))
    .map((ref) => textAt(ref, "kind") ?? "");
  return kinds.length > 0 ? [{ kind: "missing-resources", count: kinds.length, kinds: [...new Set(kinds)] }] : [];
}

/** The XR and its resources. With no record of a resource's version, the graph's is the best guess. */
function versionsOfOwn({ inputs, composed }: Reconciled): OtherVersion[] {
  const { xr, liveXr, live } = inputs;
  const ofResources = [...live].flatMap(([key, { resource }]) => {
    const apiVersion = lastAppliedVersion(resource, xr);
    const wanted = kindOf(apiVersion ? { ...resource, apiVersion } : composed.get(key));
    return otherVersion(resource, wanted, namespaceOf(xr));
  });
  return [...otherVersion(liveXr ?? xr, kindOf(xr), namespaceOf(xr)), ...ofResources];
}

/** A ref finds nothing among objects of another version. */
function versionsOfRefs({ inputs: { others, live }, run }: Reconciled): OtherVersion[] {
  const objects = [...others, ...[...live.values()].map(({ resource }) => resource)];
  const kinds = run.steps.flatMap(({ plan }) => plan.nodes.flatMap((node) => (node.kind === "ref" ? node.type : [])));
  return kinds.flatMap(({ apiVersion, kind }) =>
    objects.some((object) => object.apiVersion === apiVersion && object.kind === kind)
      ? []
      : others.flatMap((object) => otherVersion(object, { apiVersion, kind }, "")),
  );
}

function otherVersion(object: JsonObject, wanted: Kind | undefined, namespace: string): OtherVersion[] {
  if (!wanted || groupKindOf(object) !== groupKindOf(wanted) || object.apiVersion === wanted.apiVersion) return [];
  return [{ kind: "other-version", given: String(object.apiVersion), wanted, namespace }];
}
