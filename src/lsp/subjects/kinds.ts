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

/** These need no document. */
const ALWAYS_KNOWN: readonly Candidate[] = ["ConfigMap", "Secret"].map((kind) => ({
  group: "",
  kind,
  apiVersions: () => ["v1"],
}));

function candidatesIn(documents: readonly JsonObject[]): Candidate[] {
  const described = documents.flatMap((document) =>
    groupKindsIn(document).map((groupKind): Candidate => {
      const [group = "", kind = ""] = groupKind.split("/");
      const versions = (): { apiVersion: string; kind: string }[] =>
        (schemasIn(document) ?? []).map((each) => each.kind);
      return {
        group,
        kind,
        apiVersions: () => versions().flatMap((each) => (groupKindOf(each) === groupKind ? each.apiVersion : [])),
      };
    }),
  );
  return [...ALWAYS_KNOWN, ...described];
}

/** With an `apiVersion`, only the kinds of its group. */
export function kindChoices(documents: readonly JsonObject[], apiVersion: string | undefined): Meaning[] {
  const fitting = candidatesIn(documents).filter(({ group }) => !apiVersion || group === groupOf(apiVersion));
  return [...groupBy(fitting, ({ kind }) => kind)].map(([name, namesakes]) => {
    const detail = [...new Set(namesakes.map(({ group }) => group || "core"))].join(", ");
    return { kind: "value", name, detail };
  });
}

/** With a `kind`, only the versions that have it. Among many groups, only their names, until `typed` picks a few. */
export function apiVersionChoices(
  documents: readonly JsonObject[],
  kind: string | undefined,
  typed: string,
): Meaning[] {
  const fitting = candidatesIn(documents).filter(
    (each) => (!kind || each.kind === kind) && (!typed.includes("/") || each.group === groupOf(typed)),
  );
  const groups = groupBy(fitting, ({ group }) => group);
  const namesOf = (group: string, members: readonly Candidate[]): string[] => {
    if (groups.size > MAX_PARSED && group !== "") return [`${group}/`];
    return members.slice(0, Math.ceil(MAX_PARSED / groups.size)).flatMap((member) => member.apiVersions());
  };
  return [...groups]
    .flatMap(([group, members]) => namesOf(group, members))
    .map((name) => ({ kind: "value", name, detail: "" }));
}
