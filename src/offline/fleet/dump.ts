// Files as the source of a fleet.
import { groupBy, InputError } from "../../basics";
import { merged, textAt, type Json, type JsonObject } from "../../json";
import { kindFactsOf, type KindFactsLookup } from "../../judge";
import { groupKindOf, identityOf, isSecret, nameOf, namespaceOf, type Kind } from "../../kube";
import { chooseSchemas, isXrd } from "../../schema";
import { resourceRefsOf } from "../diff/api-versions";
import type { Composition } from "../files/composition";
import { withoutText, type Located } from "../files/documents";
import { itemOf, type DumpItem } from "../files/dump-file";
import { pulledSchemas } from "../files/pulled";
import { xrOfClaim } from "../pipeline/claim";
import { select } from "../pipeline/cluster";
import type { Selector } from "../pipeline/fetcher";
import { checkIdentity } from "../pipeline/given-xr";
import { asKnownToCluster, defines, liveAmong, type InputFiles, type ReconcileInputs } from "../pipeline/inputs";
import { asStored, connectionSecretRefOf, controllerOf, keyOf } from "../pipeline/objects";
import { skippedSteps, stepsOf } from "../pipeline/steps";
import { CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL, COMPOSITE_LABEL } from "../pipeline/xr";
import { FleetInputs } from "./fleet-inputs";
import type { GivenXr } from "./given-xrs";
import { compositionAmong, whyNotReached } from "./selection";
import type { FleetEntry, FleetSource, LoadedXr, Observed } from "./source";

export interface DumpFiles extends Pick<InputFiles, "composition" | "compositions" | "functions" | "required"> {
  /** What is in the cluster: XRs, their resources and Secrets. */
  readonly observed: readonly DumpItem[];
  /** Of two that describe one kind, the later counts. */
  readonly schemaDocuments: readonly JsonObject[];
}

const index = (...parts: (Json | undefined)[]): string => JSON.stringify(parts);
const labelOf = (object: JsonObject, name: string): string | undefined => textAt(object, "metadata", "labels", name);

/** Finds what belongs to one XR without looking at the rest. */
export class Dump implements FleetSource {
  readonly secrets: readonly JsonObject[];
  private readonly documents: readonly JsonObject[];
  private readonly kindFacts: KindFactsLookup;
  private readonly byKind: Map<string, DumpItem[]>;
  private readonly byName: Map<string, DumpItem[]>;
  /** The composed resources by their controller, or else by their label: once with their namespace, and once without. */
  private readonly byOwner: Map<string, { item: DumpItem }[]>;
  private readonly byClaim: Map<string, DumpItem[]>;
  private readonly required: ReadonlySet<DumpItem>;
  /** The composed resources that do not say whose they are. */
  readonly ownerless: readonly DumpItem[];

  constructor(private readonly files: DumpFiles) {
    const { observed, composition } = files;
    this.required = new Set(files.required.map(itemOf));
    const all = [...observed, ...this.required];
    const composed = observed.filter(({ head }) => keyOf(head) !== undefined);
    this.secrets = all.filter(({ head }) => isSecret(head)).map((item) => item.read().value);
    this.documents = [...pulledSchemas(composition.document.source), ...files.schemaDocuments];
    this.kindFacts = kindFactsOf(chooseSchemas({ xrKind: undefined, found: [], given: this.documents }));
    this.byKind = groupBy(all, ({ head }) => groupKindOf(head));
    this.byName = groupBy(all, ({ head }) => index(groupKindOf(head), namespaceOf(head), nameOf(head)));
    this.byClaim = groupBy(observed, ({ head }) =>
      index(labelOf(head, CLAIM_NAMESPACE_LABEL), labelOf(head, CLAIM_NAME_LABEL)),
    );
    const owned = composed.flatMap((item) => {
      const controller = controllerOf(item.head);
      const owner = [textAt(controller, "kind"), textAt(controller, "name") ?? labelOf(item.head, COMPOSITE_LABEL)];
      return [namespaceOf(item.head), null].map((namespace) => ({ item, at: index(...owner, namespace) }));
    });
    this.byOwner = groupBy(owned, ({ at }) => at);
    this.ownerless = (this.byOwner.get(index(null, null, null)) ?? []).map(({ item }) => item);
  }

  /** Whether there is any composed resource, other than these XRs. */
  hasLiveState(given: readonly GivenXr[]): boolean {
    const xrs = new Set(given.map(({ item }) => identityOf(item.head)));
    return this.files.observed.some(({ head }) => keyOf(head) !== undefined && !xrs.has(identityOf(head)));
  }

  /** An XR that is the only one is planned whatever it asks for. `names` are those that the Composition goes by. */
  *entries(given: readonly GivenXr[], names: readonly string[]): Generator<FleetEntry> {
    const { composition } = this.files;
    const isOnly = given.length === 1;
    for (const { item, claimed } of given) {
      const document = item.read();
      const written = claimed ? xrOfClaim(document.value, claimed, this.aboutClaim(item)) : document.value;
      const liveXr = this.observedAs(written).findLast((other) => other !== item) ?? this.storedAs(item, claimed);
      const live = liveXr?.read().value;
      const xr = asKnownToCluster(written, live ? [live] : []);
      const xrd = this.xrdOf(xr);
      const why = isOnly
        ? undefined
        : whyNotReached(merged({ metadata: live?.metadata ?? {} }, xr), xrd, composition, names);
      const load = async (): Promise<LoadedXr> => {
        checkIdentity(document, composition.compositeKind, claimed ? "claim" : "XR");
        const located = claimed ? withoutText(written, document.source.name) : document;
        return { ...this.loaded(located, live, composition, isOnly), claim: claimed && document };
      };
      yield why ? { kind: "listed", xr, ...why } : { kind: "to-plan", xr, load };
    }
  }

  async nested(xr: JsonObject, liveXr: JsonObject | undefined): Promise<FleetEntry | undefined> {
    const { composition: outer, compositions, functions } = this.files;
    const ofKind = (compositions.length > 0 ? [outer, ...compositions] : []).filter(
      (composition) =>
        isFor(composition, xr) && skippedSteps({ composition, functions }).length < stepsOf(composition).length,
    );
    // A folder of Compositions may hold the one that is being changed, and the first of a name counts.
    const [first, ...rest] = [...groupBy(ofKind, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
    if (!first) return undefined;
    const xrd = this.xrdOf(xr);
    try {
      const composition = compositionAmong([first, ...rest], xr, xrd);
      const why = whyNotReached(xr, xrd, composition);
      if (why) return { kind: "listed", xr, ...why };
      const located = withoutText(xr, composition.document.source.name);
      return { kind: "to-plan", xr, load: async () => this.loaded(located, liveXr, composition, false) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { kind: "to-plan", xr, load: () => Promise.reject(error) };
    }
  }

  async resourcesOf(xr: JsonObject): Promise<Observed | undefined> {
    const { composition, compositions } = this.files;
    const hasComposition = [composition, ...compositions].some((one) => isFor(one, xr));
    const isFollowed = compositions.length > 0 && (hasComposition || resourceRefsOf(xr).length > 0);
    return isFollowed ? this.observedOf(xr, xr, false) : undefined;
  }

  async select(selector: Selector): Promise<JsonObject[]> {
    const { match, namespace = "" } = selector;
    const items =
      "name" in match
        ? [...new Set(["", namespace])].flatMap((place) => this.named(selector, place, match.name))
        : (this.byKind.get(groupKindOf(selector)) ?? []);
    const byHead = new Map(items.map((item) => [item.head, item]));
    const pool = { live: new Map(), kindFacts: this.kindFacts };
    const found = select({ ...pool, others: [...byHead.keys()] }, selector);
    return found.map((head) => asStored(byHead.get(head)?.read().value ?? head));
  }

  async schemaDocumentsOf(): Promise<readonly JsonObject[]> {
    return this.documents;
  }

  private named(kind: JsonObject | Kind, namespace: string, name: string): DumpItem[] {
    return this.byName.get(index(groupKindOf(kind), namespace, name)) ?? [];
  }

  private observedAs(object: JsonObject): DumpItem[] {
    return this.named(object, namespaceOf(object), nameOf(object)).filter((item) => !this.required.has(item));
  }

  /** An XR in a dump is its own live XR. */
  private storedAs(item: DumpItem, claimed: Kind | undefined): DumpItem | undefined {
    return !claimed && textAt(item.head, "metadata", "uid") ? item : undefined;
  }

  /** The objects that may tell the name of a claim's XR. */
  private aboutClaim(claim: DumpItem): JsonObject[] {
    const labelled = this.byClaim.get(index(namespaceOf(claim.head) || "default", nameOf(claim.head))) ?? [];
    return [...this.observedAs(claim.head).filter((item) => item !== claim), ...labelled].map(
      (item) => item.read().value,
    );
  }

  private xrdOf(xr: JsonObject): JsonObject | undefined {
    return this.documents.filter(isXrd).findLast((xrd) => defines(xrd, xr as JsonObject & Kind));
  }

  private loaded(xr: Located, liveXr: JsonObject | undefined, composition: Composition, isOnly: boolean): LoadedXr {
    return { xr, liveXr, xrd: this.xrdOf(xr.value), composition, ...this.observedOf(xr.value, liveXr, isOnly) };
  }

  private observedOf(xr: JsonObject, liveXr: JsonObject | undefined, isOnly: boolean): Observed {
    const observed = this.itemsOf(liveXr ?? xr, isOnly).map((item) => item.read());
    const values = observed.map(({ value }) => value);
    const known = asKnownToCluster(xr, liveXr ? [liveXr, ...values] : values);
    const live = liveAmong(observed, known, () => undefined);
    const secrets = [known, ...[...live.values()].map(({ resource }) => resource)].flatMap((object) => {
      const wanted = connectionSecretRefOf(object);
      return wanted ? this.named(SECRET, wanted.namespace, wanted.name) : [];
    });
    return { live, secrets: secrets.map((one) => one.read().value) };
  }

  private itemsOf(xr: JsonObject, isOnly: boolean): DumpItem[] {
    const places = namespaceOf(xr) ? [namespaceOf(xr), ""] : [null];
    const owned = [xr.kind, null].flatMap((kind) =>
      places.flatMap((namespace) => this.byOwner.get(index(kind, nameOf(xr), namespace)) ?? []),
    );
    const listed = resourceRefsOf(xr).flatMap((reference) => {
      const namespace = textAt(reference, "namespace") ?? namespaceOf(xr);
      return this.named(reference, namespace, textAt(reference, "name") ?? "");
    });
    const items = [...owned.map(({ item }) => item), ...listed, ...(isOnly ? this.ownerless : [])];
    return [...new Set(items)].filter((item) => !this.required.has(item) && identityOf(item.head) !== identityOf(xr));
  }
}

const isFor = ({ compositeKind }: Composition, xr: JsonObject): boolean =>
  groupKindOf(compositeKind ?? {}) === groupKindOf(xr);

const SECRET: Kind = { apiVersion: "v1", kind: "Secret" };

/** With these inputs, a reconcile follows the XRs that `files` has Compositions for. */
export function followingNested(inputs: ReconcileInputs, files: InputFiles): ReconcileInputs {
  if (files.compositions.length === 0) return inputs;
  const observed = [...files.xr.objects, ...files.observed];
  const documents = [...files.xr.objects, ...(files.xrd?.objects ?? [])].map(({ value }) => value);
  const schemaDocuments = [...files.schemaDocuments, ...documents];
  const dump = new Dump({ ...files, observed: observed.map(itemOf), schemaDocuments });
  return new FleetInputs(dump, files).following(inputs);
}
