import type { Found, Query } from "../../engine";
import { digestOf, type JsonObject } from "../../json";
import { distinctKinds, isBuiltInGroup, kindKey, kindOf, namespaceOf, type Kind } from "../../kube";
import { schemaFromCrd } from "../../schema";
import type { Call } from "../call";
import type { Requirements, ResourceSelector, SchemaSelector } from "../messages";
import { crdNameOf, crdSelectorOf, serves } from "./crds";

/** What our requirements' keys start with. The Composition may add requirements of its own. */
const CRD = "crd:";
const SCHEMA = "schema:";
const REF = "ref:";
/** The schema of a held resource. Unlike the graph's own schemas, it is no reason to compile again. */
const HELD = "held:";

export type SchemaAnswer =
  | { readonly kind: "found"; readonly schema: JsonObject }
  | { readonly kind: "asked" }
  /** `lasting` when this release of Crossplane cannot supply it at all. */
  | { readonly kind: "absent"; readonly lasting: boolean };

/**
 * What one call asks Crossplane for. Looking something up also asks for it: the loop ends only when two responses in a
 * row have the same requirements, so an answered one must be repeated.
 */
export class RequirementTracker {
  private readonly extraResources = new Map<string, ResourceSelector>();
  private readonly resources = new Map<string, ResourceSelector>();
  private readonly schemas = new Map<string, SchemaSelector>();
  /** The keys of ours that the request answers. */
  private readonly answered: readonly string[];
  private unanswered = false;
  /** What `schemaOf` has given, by `kindKey`. */
  private readonly schemaAnswers = new Map<string, SchemaAnswer>();
  private avoidsKindsInDoubt = false;
  private knownLiveKinds: readonly Kind[] | undefined;

  constructor(private readonly call: Call) {
    const { extraResources, requiredResources, requiredSchemas } = call.request;
    const keys = [...extraResources.keys(), ...requiredResources.keys(), ...requiredSchemas.keys()];
    this.answered = keys.filter((key) => [CRD, SCHEMA, REF, HELD].some((prefix) => key.startsWith(prefix)));
  }

  /** Some replica asked for schemas earlier in this loop. */
  get carriesSchemas(): boolean {
    return this.answered.some((key) => key.startsWith(CRD) || key.startsWith(SCHEMA));
  }

  /** This may be Crossplane 1.14, which applies the first response whatever it asks for. */
  get mayBeOnlyCall(): boolean {
    return this.call.service === "v1beta1" && this.answered.length === 0;
  }

  get isAnswered(): boolean {
    return !this.unanswered;
  }

  /** Whether the request answers just what is asked, so that this is surely the loop's last call. */
  get isSettled(): boolean {
    const isAsked = (key: string): boolean =>
      this.extraResources.has(key) || this.resources.has(key) || this.schemas.has(key);
    return this.isAnswered && this.answered.every(isAsked);
  }

  get requirements(): Requirements | undefined {
    const { extraResources, resources, schemas } = this;
    return extraResources.size + resources.size + schemas.size > 0 ? { extraResources, resources, schemas } : undefined;
  }

  schemaOf(kind: Kind): SchemaAnswer {
    const answer = this.askForSchema(kind);
    this.schemaAnswers.set(kindKey(kind), answer);
    return answer;
  }

  /**
   * The schema of a kind that the plan lacks. It is asked for only with `mayAsk`, or if it was before. It takes one round at
   * most, so a custom kind is looked for only as a CRD.
   */
  schemaOfHeld(kind: Kind, mayAsk: boolean): JsonObject | undefined {
    const key = HELD + kindKey(kind);
    if (!mayAsk && !this.answered.includes(key)) return undefined;
    if (!isBuiltInGroup(kind.apiVersion)) {
      const [crd] = this.ask(key, crdSelectorOf(kind), false) ?? [];
      return crd && schemaFromCrd(crd, kind);
    }
    return this.call.request.answersSchemas ? this.askForPublished(key, kind) : undefined;
  }

  /** Dropping these while the graph's own schemas are fetched would cost a round afterwards. */
  repeatSchemasOfHeld(): void {
    if (!this.answered.some((key) => key.startsWith(HELD))) return;
    for (const kind of this.liveKinds()) this.schemaOfHeld(kind, false);
  }

  /**
   * Only an empty answer to a required schema shows that a kind is not served. A missing CRD does not, since its name is a
   * guess. And a kind that is live is served, even if its API publishes no schema.
   */
  isUnserved(kind: Kind): boolean {
    if (!this.canTellUnserved || this.schemaAnswers.get(kindKey(kind))?.kind !== "absent") return false;
    return !this.isKnownServed(kind);
  }

  private isKnownServed(kind: Kind): boolean {
    const key = kindKey(kind);
    return this.schemaAnswers.get(key)?.kind === "found" || this.liveKinds().some((live) => kindKey(live) === key);
  }

  /** From now on, `find` makes no new request for a kind whose schema is still on its way. */
  avoidKindsInDoubt(): void {
    this.avoidsKindsInDoubt = this.canTellUnserved;
  }

  private get canTellUnserved(): boolean {
    return this.call.inCluster && this.call.request.answersSchemas;
  }

  private liveKinds(): readonly Kind[] {
    this.knownLiveKinds ??= distinctKinds(
      [...this.call.live.values()].flatMap(({ resource }) => kindOf(resource) ?? []),
    );
    return this.knownLiveKinds;
  }

  /** Asks for a kind's CRD first. To answer a required schema, Crossplane parses the whole API group, and a CRD costs it next to nothing. */
  private askForSchema(kind: Kind): SchemaAnswer {
    const { answersSchemas, requiredSchemas } = this.call.request;
    const isBuiltIn = isBuiltInGroup(kind.apiVersion);
    const crds = isBuiltIn ? [] : this.ask(CRD + crdNameOf(kind), crdSelectorOf(kind), false);
    if (crds === undefined) return { kind: "asked" };
    const crd = this.canTellUnserved ? crds.find((crd) => serves(crd, kind)) : crds[0];
    const fromCrd = crd && schemaFromCrd(crd, kind);
    if (fromCrd) return { kind: "found", schema: fromCrd };
    if (!answersSchemas) return { kind: "absent", lasting: isBuiltIn };
    const key = SCHEMA + kindKey(kind);
    const schema = this.askForPublished(key, kind);
    if (schema) return { kind: "found", schema };
    return requiredSchemas.has(key) ? { kind: "absent", lasting: false } : { kind: "asked" };
  }

  find(query: Query): Found {
    const { apiVersion, kind, match, namespace: given } = query;
    const { request, composite, service } = this.call;
    if (this.isUnserved(query)) {
      return { kind: "unfetched", why: "is of a kind that the API server does not serve", isLasting: true };
    }
    // Crossplane never fills in the XR's namespace. For a selector, none means all.
    const namespace = given ?? ("name" in match ? namespaceOf(composite) || undefined : undefined);
    const by = "name" in match ? match.name : Object.fromEntries(match.labels);
    // Crossplane may prefetch the answer to an older selector, so the key follows the selector. A name may be secret.
    const key = `${REF}${kind}:${digestOf([apiVersion, namespace ?? "", by]).slice(0, 22)}`;
    const crdKey = `${key}:crd`;
    const needsProof = query.mayBeUninstalled && !isBuiltInGroup(apiVersion) && !this.isKnownServed(query);
    // Once a call of this loop has asked for the CRD, the others go on asking, or the loop would take a round more.
    if (this.answered.includes(crdKey) || (needsProof && !this.answered.includes(key))) {
      const crds = this.ask(crdKey, crdSelectorOf(query), false);
      if (needsProof && crds === undefined) return this.notFetchedYet();
      if (needsProof && !crds?.some((crd) => serves(crd, query))) return { kind: "found", objects: [] };
    }
    const isInDoubt = this.avoidsKindsInDoubt && this.schemaAnswers.get(kindKey(query))?.kind === "asked";
    if (isInDoubt && !this.answered.includes(key)) return this.notFetchedYet();
    const objects = this.ask(key, { apiVersion, kind, match, namespace }, service === "v1");
    if (objects === undefined) return this.notFetchedYet();
    // Crossplane 1.x ignores the namespace: by name it finds only cluster-scoped objects, and by labels it looks everywhere.
    const inScope = objects.filter(
      (object) => namespace === undefined || [namespace, ""].includes(namespaceOf(object)),
    );
    if ("name" in match && namespace !== undefined && inScope.length === 0 && !request.requiredResources.has(key)) {
      return {
        kind: "unfetched",
        why: "cannot be fetched by name from a namespace before Crossplane 2.0; use a selector",
        isLasting: true,
      };
    }
    return { kind: "found", objects: inScope };
  }

  private notFetchedYet(): Found {
    const isLasting = this.mayBeOnlyCall;
    const why = `has not been fetched${isLasting ? ", which takes Crossplane 1.15 or later" : ""}`;
    return { kind: "unfetched", why, isLasting };
  }

  private askForPublished(key: string, kind: Kind): JsonObject | undefined {
    const { requiredSchemas } = this.call.request;
    this.schemas.set(key, kind);
    this.unanswered ||= !requiredSchemas.has(key);
    return requiredSchemas.get(key);
  }

  /**
   * A release with no capabilities may be 1.x, which answers only the old field, or 2.0 or 2.1, which answer both.
   * Asking in both tells them apart, at the price of getting the answer twice.
   */
  private ask(key: string, selector: ResourceSelector, inBoth: boolean): readonly JsonObject[] | undefined {
    const { answersSchemas, extraResources, requiredResources } = this.call.request;
    if (answersSchemas || inBoth) this.resources.set(key, selector);
    if (!answersSchemas) this.extraResources.set(key, selector);
    const objects = requiredResources.get(key) ?? extraResources.get(key);
    this.unanswered ||= objects === undefined;
    return objects;
  }
}
