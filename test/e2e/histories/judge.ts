// Compares the cluster with the oracle's forecast, event by event.
import { isDeepStrictEqual } from "node:util";
import { conditionOf } from "../harness/kube";
import { contains, IN_USE, isTerminating, keyIn, ownedBy, withValuesIn } from "./objects";
import { forecast, isOrdered, keysOf, type Forecast } from "./oracle";
import type { Site } from "./site";

const CROSSPLANE = "apiextensions.crossplane.io/composed";
/** The manager that the harness applies as. */
const OTHER_MANAGER = "author";

/** The XR's values that an edit can take away again. */
const REMOVABLE_VALUE = /(zone|tag|note)-\w/g;

/** The labels and annotations with which deletions are ordered. They come and go even on a held resource. */
const MARKS = [IN_USE, "usage.crossplane.io/deletion-attempt-with-policy", "kro.fn.crossplane.io/leaving"];

export function noCounts() {
  return {
    events: 0,
    holds: 0,
    holdsByPolicy: 0,
    holdsByRule: 0,
    releases: 0,
    deletions: 0,
    orderedDeletions: 0,
    refusals: 0,
    lateInitialisations: 0,
    restarts: 0,
  };
}

export class Judge {
  readonly counts = noCounts();
  forecast: Forecast = { rule: "passes", fates: new Map() };
  #site: Site;
  /** The resources when the last event had settled, by key. */
  #before = new Map();
  /** By uid, what the oracle last had Crossplane apply. */
  #lastApplied = new Map();
  /** By uid, what the other manager set and then owned. */
  #lateFields = new Map();
  /** The uids of the resources that are held. */
  #held = new Set();
  /** The resources that a Usage should tie together, as of the last event. */
  #uses = [];
  /** Those of them that have become unwanted together, and so must go in order. */
  #orders = [];

  constructor(site: Site) {
    this.#site = site;
  }

  isLateInitialised({ metadata }) {
    return this.#lateFields.has(metadata.uid);
  }

  /** `object` is the API server's answer to the other manager, and from now on the values to compare with. */
  noteLateFields(object, fields: object) {
    this.#lateFields.set(object.metadata.uid, { fields, owned: ownedBy(OTHER_MANAGER, object) });
    this.#before.set(keyIn(object), object);
    this.counts.lateInitialisations++;
  }

  /** Works out what should follow from the inputs as they are now. */
  beginEvent() {
    const { graph, inputs } = this.#site;
    this.forecast = forecast(graph, inputs, [...this.#before.values()]);
    if (this.forecast.rule !== "passes") return;
    const goes = (object) => this.forecast.fates.get(keyIn(object))?.kind === "deleted";
    const newOrders = this.#uses.filter(({ user, used }) => goes(user) && goes(used) && !this.#waitsAtFirst(user));
    this.#orders = [
      ...this.#orders.filter(({ user, used }) => goes(used) && (goes(user) || !this.#now(user))),
      ...newOrders,
    ];
    this.counts.orderedDeletions += newOrders.length;
  }

  /** What has gone wrong for good, however long the test waits. */
  *harms(): Generator<string> {
    const { deletions } = this.#site.mirror;
    for (const [key, object] of this.#before) {
      const isKept = this.forecast.fates.get(key).kind !== "deleted" && !isTerminating(object);
      if (isKept && deletions.has(object.metadata.uid)) yield `${key} was deleted.`;
    }
    for (const object of this.#site.resources()) {
      const key = keyIn(object);
      const isNew = this.#before.get(key)?.metadata.uid !== object.metadata.uid;
      if (isNew && this.forecast.fates.get(key)?.kind !== "rendered") yield `${key} was created.`;
      if (isNew && isTerminating(object)) yield `${key} was created and then deleted.`;
    }
  }

  /** What is not as it should be once the event has settled. */
  *differences(): Generator<string> {
    const resources = new Map(this.#site.resources().map((object) => [keyIn(object), object]));
    for (const [key, fate] of this.forecast.fates) {
      const object = resources.get(key);
      if (!object && fate.kind === "rendered") yield `${key} was not created.`;
      if (!object) continue;
      if (fate.kind === "rendered") yield* this.#checkRendered(object, fate.applied);
      else if (isTerminating(object)) continue;
      else if (fate.kind === "held") yield* this.#checkHeld(object);
      else if (!this.#isAwaitingUser(object)) yield `${key} was not deleted.`;
      yield* this.#checkLateFields(object);
    }
    yield* this.#checkOrders();
    if (this.forecast.rule === "passes") yield* this.#checkUsages();
  }

  /** Takes the settled state as the one to compare the next event's with. */
  endEvent() {
    const { counts } = this;
    const { fates, rule } = this.forecast;
    counts.events++;
    for (const { metadata } of [...this.#before.values()].filter((object) => !isTerminating(object))) {
      if (this.#site.mirror.deletions.has(metadata.uid)) counts.deletions++;
    }
    this.#before = new Map(this.#site.resources().map((object) => [keyIn(object), object]));
    for (const [key, object] of this.#before) {
      const { uid } = object.metadata;
      const fate = fates.get(key);
      if (fate.kind === "rendered") {
        this.#lastApplied.set(uid, fate.applied);
        if (this.#held.delete(uid)) counts.releases++;
      } else if (fate.kind === "held" && !this.#held.has(uid) && !isTerminating(object)) {
        this.#held.add(uid);
        counts[{ waiting: "holds", policy: "holdsByPolicy", rule: "holdsByRule" }[fate.why]]++;
      }
    }
    if (rule === "passes") this.#uses = this.#wantedUses();
  }

  *#checkRendered(object, applied) {
    const removableIn = ({ spec }) => new Set(JSON.stringify(spec).match(REMOVABLE_VALUE));
    if (!contains(object, applied) || !isDeepStrictEqual(removableIn(object), removableIn(applied))) {
      yield mismatch(`${keyIn(object)} lacks an edit.`, applied, valuesOf(object));
    } else if (isDeepStrictEqual(applied, this.#lastApplied.get(object.metadata.uid)) && !isTerminating(object)) {
      yield* this.#checkUnchanged(object, "with no edit");
    }
  }

  *#checkHeld(object) {
    // A resource that is being deleted can be read until it waits, so its reader may take an edit before it is held.
    const { reads } = this.#site.nodeOf(object);
    const readsTerminating = [...this.#before.values()].some(
      (other) => isTerminating(other) && reads.includes(this.#site.nodeOf(other)),
    );
    if (readsTerminating) this.#lastApplied.delete(object.metadata.uid);
    else yield* this.#checkUnchanged(object, "while held");
  }

  *#checkUnchanged(object, when: string) {
    const key = keyIn(object);
    const before = this.#before.get(key);
    const aspects = {
      values: valuesOf,
      ownership: (version) => withValuesIn(valuesOf(version), ownedBy(CROSSPLANE, version)),
      // This shows a change that was undone again before the event had settled.
      generation: (version) => version.metadata.generation,
    };
    for (const [name, read] of Object.entries(aspects)) {
      if (isDeepStrictEqual(read(before), read(object))) continue;
      yield mismatch(`The ${name} of ${key} changed ${when}.`, read(before), read(object));
    }
  }

  *#checkLateFields(object) {
    const late = this.#lateFields.get(object.metadata.uid);
    if (!late) return;
    const owned = ownedBy(OTHER_MANAGER, object);
    if (!contains(object, late.fields) || !isDeepStrictEqual(owned, late.owned)) {
      yield mismatch(`The other manager lost fields of ${keyIn(object)}.`, late.owned, owned);
    }
  }

  *#checkOrders() {
    const { deletions } = this.#site.mirror;
    for (const { user, used } of this.#orders) {
      const userEnded = deletions.get(user.metadata.uid)?.ended ?? Infinity;
      const usedBegan = deletions.get(used.metadata.uid)?.began ?? Infinity;
      if (usedBegan < userEnded) yield `${keyIn(used)} was deleted before ${keyIn(user)}, which uses it, was gone.`;
    }
  }

  *#checkUsages() {
    for (const { user, used } of this.#wantedUses()) {
      if (!used.metadata.labels[IN_USE]) yield `No Usage protects ${keyIn(used)}, which ${keyIn(user)} uses.`;
    }
    for (const usage of this.#site.usages()) {
      const hasEnds = this.#site.endOf(usage, "of") && this.#site.endOf(usage, "by");
      if (!hasEnds) yield `${keyIn(usage)} has outlived one of its resources.`;
      else if (conditionOf(usage, "Ready")?.status !== "True") yield `${keyIn(usage)} is not ready.`;
    }
  }

  #wantedUses() {
    const site = this.#site;
    const wanted = site.resources().filter((object) => {
      const fate = this.forecast.fates.get(keyIn(object));
      const isWanted = fate?.kind === "rendered" || (fate?.kind === "held" && fate.why === "waiting");
      return isWanted && !isTerminating(object) && keysOf(fate.node, site.inputs).includes(keyIn(object));
    });
    const pairs = wanted.flatMap((user) => wanted.map((used) => ({ user, used })));
    return pairs.filter(({ user, used }) => isOrdered(site.graph, site.nodeOf(user), site.nodeOf(used)));
  }

  /** Whether a Usage ties an unwanted resource to an unwanted user that is still there. */
  #isAwaitingUser(object) {
    const site = this.#site;
    return site.usages().some((usage) => {
      const user = site.endOf(usage, "by");
      if (site.endOf(usage, "of") !== object || !user) return false;
      const fate = this.forecast.fates.get(keyIn(user));
      return isTerminating(user) || fate?.kind === "deleted" || (fate?.kind === "held" && fate.why === "policy");
    });
  }

  /** A collection that reads a resource which is yet to be made waits, and holds its former items until it renders. */
  #waitsAtFirst(object) {
    const { reads, isCollection } = this.#site.nodeOf(object);
    if (!isCollection) return false;
    const isNew = (key: string) => !this.#before.has(key) || isTerminating(this.#before.get(key));
    return [...this.forecast.fates].some(
      ([key, { kind, node }]) => kind === "rendered" && reads.includes(node) && isNew(key),
    );
  }

  #now(object) {
    return this.#site.resources().find(({ metadata }) => metadata.uid === object.metadata.uid);
  }
}

function valuesOf({ metadata, spec }) {
  const unmarked = (map = {}) => Object.fromEntries(Object.entries(map).filter(([name]) => !MARKS.includes(name)));
  return { metadata: { labels: unmarked(metadata.labels), annotations: unmarked(metadata.annotations) }, spec };
}

function mismatch(what: string, want: unknown, got: unknown) {
  return `${what}\n  want ${JSON.stringify(want)}\n  got  ${JSON.stringify(got)}`;
}
