// The XRDs and Compositions as they will be: those of the cluster, with the user's files in place of their namesakes.
import { InputError, nearest, once } from "../basics";
import type { Api } from "../cluster";
import { jsonEquals, listAt, textAt, valueAt, type JsonObject } from "../json";
import { groupKindOf, groupOf, nameOf, type Kind } from "../kube";
import { COMPOSITION_LABEL, compositionOf, withoutText, type Composition } from "../offline";
import { kindsDefinedBy } from "../schema";

const API_VERSION = "apiextensions.crossplane.io/v1";
const XRD = { apiVersion: API_VERSION, kind: "CompositeResourceDefinition" };
const COMPOSITION = { apiVersion: API_VERSION, kind: "Composition" };
const REVISION = { apiVersion: API_VERSION, kind: "CompositionRevision" };

/** The fields of an XRD that bear on XRs which exist. */
const XRD_FIELDS = ["enforcedCompositionRef", "defaultCompositionRef", "connectionSecretKeys"];

export class Catalog {
  /** With `givenXrds` last. */
  readonly xrds: readonly JsonObject[];
  /** Those of the user's XRDs that are new, or differ from the cluster's. */
  readonly changedXrds: readonly JsonObject[];

  private constructor(
    private readonly api: Api,
    private readonly liveXrds: readonly JsonObject[],
    givenXrds: readonly JsonObject[],
    readonly givenCompositions: readonly Composition[],
  ) {
    this.xrds = [...liveXrds.filter((live) => !givenXrds.some((given) => isSameXrd(given, live))), ...givenXrds];
    this.changedXrds = givenXrds.filter((given) => differs(given, this.liveXrdOf(given)));
  }

  static async read(api: Api, xrds: readonly JsonObject[], compositions: readonly Composition[]): Promise<Catalog> {
    if (!(await api.served(XRD))) throw new InputError("cluster", "Crossplane is not installed. Check --context.");
    return new Catalog(api, await api.list(XRD), xrds, compositions);
  }

  /** The XRD of an XR of this kind. */
  xrdOf(object: JsonObject | Kind): JsonObject | undefined {
    return this.xrds.findLast((xrd) => groupKindOf(xrKindOf(xrd)) === groupKindOf(object));
  }

  liveXrdOf(xrd: JsonObject): JsonObject | undefined {
    return this.liveXrds.find((live) => isSameXrd(live, xrd));
  }

  /** The kind of XR or claim that a user means by a word, which may be any that `kubectl get` takes. */
  kindNamed(word: string): Kind {
    const kinds = this.xrds.flatMap((xrd) => ["names", "claimNames"].flatMap((field) => namedKindOf(xrd, field) ?? []));
    const [only, second] = kinds.filter(({ words }) => words.includes(word.toLowerCase())).map(({ kind }) => kind);
    if (only && second) {
      const spelt = [only, second].map(({ apiVersion, kind }) => `${kind}.${groupOf(apiVersion)}`);
      throw new InputError(word, `Several XRDs have this kind. Add the group: ${spelt.join(" or ")}.`);
    }
    if (only) return only;
    const near = nearest(
      word,
      kinds.map(({ kind }) => kind.kind),
    );
    throw new InputError(word, `No XRD of the cluster has this kind.${near ? ` Did you mean ${near}?` : ""}`);
  }

  /** The cluster's and the user's, as objects. */
  readonly compositions = once(async (): Promise<JsonObject[]> => {
    const live = (await this.api.list(COMPOSITION)).filter((each) => !this.given(nameOf(each)));
    return [...live, ...this.givenCompositions.map(({ document }) => document.value)];
  });

  given(name: string): Composition | undefined {
    return this.givenCompositions.find((each) => each.name === name && each.compositeKind);
  }

  readonly revisionsOf = once((composition: string) => this.api.list(REVISION, "", [[COMPOSITION_LABEL, composition]]));

  /** A revision's pipeline, under its Composition's name. A graph in a cluster has its modules in it already. */
  readonly revision = once(async (name: string): Promise<Composition | undefined> => {
    const revision = await this.api.get({ ...REVISION, name, namespace: "" });
    const pipeline = revision && compositionOf(withoutText(revision, `CompositionRevision/${name}`));
    return pipeline && { ...pipeline, name: textAt(revision, "metadata", "labels", COMPOSITION_LABEL) ?? name };
  });
}

/** In the version that Compositions refer to, which is the one that Crossplane reads. */
export const xrKindOf = (xrd: JsonObject): Kind => kindsDefinedBy(xrd)[0] ?? { apiVersion: "", kind: "" };

const isSameXrd = (a: JsonObject, b: JsonObject): boolean => groupKindOf(xrKindOf(a)) === groupKindOf(xrKindOf(b));

function differs(given: JsonObject, live: JsonObject | undefined): boolean {
  const essence = (xrd: JsonObject | undefined): JsonObject => ({
    fields: XRD_FIELDS.map((field) => valueAt(xrd, "spec", field) ?? null),
    versions: listAt(xrd, "spec", "versions").map((version) =>
      ["name", "referenceable", "schema"].map((field) => valueAt(version, field) ?? null),
    ),
  });
  return !jsonEquals(essence(given), essence(live));
}

function namedKindOf(xrd: JsonObject, field: string): { kind: Kind; words: string[] } | undefined {
  const names = valueAt(xrd, "spec", field);
  const kind = textAt(names, "kind");
  if (!kind) return undefined;
  const { apiVersion } = xrKindOf(xrd);
  const [group, version] = apiVersion.split("/");
  const bare = [kind, textAt(names, "plural"), textAt(names, "singular"), ...listAt(names, "shortNames")];
  const words = bare.flatMap((name) =>
    typeof name === "string" ? [name, `${name}.${group}`, `${name}.${version}.${group}`] : [],
  );
  return { kind: { apiVersion, kind }, words: words.map((word) => word.toLowerCase()) };
}
