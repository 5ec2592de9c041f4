// The live objects that an Operation's patches reach through a ref or through `schema`.
import { WATCHED_ID, type Patch, type Place, type RefNode } from "../../graph";
import { getOwn, valueAt, type JsonObject } from "../../json";
import { nameOf, namespaceOf } from "../../kube";
import { checkDependencies } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import type { Rendered } from "../outcome";
import type { Outcomes } from "../resources/outcomes";
import { Failed, isUnresolved, Waiting, type OnWait } from "../unresolved";
import type { EarlierWrites } from "./earlier";
import { cannotApply, checkSameVersion, freeKey, objectIdOf } from "./identity";
import { overlaid } from "./overlay";

const IDENTITY = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"], ["metadata", "uid"]];

interface FetchedObject {
  readonly key: string;
  readonly objectId: string;
  readonly live: JsonObject;
  /** The whole object, as earlier steps and the patches so far have left it. */
  state: Rendered;
  /** The last patch that reached it, if any has. */
  patchPlace?: Place;
}

export class FetchedObjects {
  private readonly byObjectId = new Map<string, FetchedObject>();
  private readonly byKey = new Map<string, FetchedObject>();
  /** By key, each object as the running patch names it, which may be in another API version. */
  private readonly namedAs = new Map<string, JsonObject>();

  constructor(
    private readonly root: NodeResolver,
    private readonly outcomes: Outcomes,
    readonly earlier: EarlierWrites,
    private readonly onWait: OnWait,
  ) {}

  /** The objects that the patch's `ids` name, each once. */
  namedBy(resolver: NodeResolver, { target, place }: Patch): [string, Rendered][] | Failed {
    const named = new Map<string, Rendered>();
    const add = (id: string, wantedKey: string, object: JsonObject): void => {
      const fetched = this.entryOf(wantedKey, object);
      this.namedAs.set(fetched.key, object);
      named.set(fetched.key, { ...this.refreshed(fetched), id, isFetched: true });
    };
    const watched = resolver.snapshot.composite;
    if (watched && target.ids?.has(WATCHED_ID)) add(WATCHED_ID, WATCHED_ID, watched);
    for (const index of target.refs) {
      const ref = resolver.node(index) as RefNode;
      const objects = checkDependencies(resolver, [index]) ?? resolver.refObjects.of(ref);
      if (objects instanceof Failed) return objects;
      if (objects instanceof Waiting) this.onWait(objects, place);
      for (const object of isUnresolved(objects) ? [] : objects) add(ref.id, keyOf(ref, object), object);
    }
    return [...named];
  }

  /** Keeps what a patch has made of an object. */
  set(key: string, patched: Rendered, { place }: Patch): Failed | undefined {
    const fetched = this.byKey.get(key) as FetchedObject;
    const { live, state } = fetched;
    const earlier = this.earlier.received.get(key)?.resource ?? live;
    const clash =
      checkSameVersion(live, this.namedAs.get(key) ?? live, place) ?? checkSameVersion(live, earlier, place);
    if (clash) return clash;
    // A patch copies what it writes to, so this finds a write of the same value too.
    if (getOwn(patched.resource, "status") !== getOwn(state.resource, "status")) {
      return cannotApply(place, "This writes status, which an Operation cannot do.", "Report values with output.");
    }
    const changed = IDENTITY.find((path) => valueAt(patched.resource, ...path) !== valueAt(state.resource, ...path));
    if (changed) return cannotApply(place, `This changes ${changed.join(".")}, which would mean another object.`);
    fetched.state = patched;
    fetched.patchPlace = place;
    // What an earlier step writes stays in reach of the patches that name no ids.
    if (this.earlier.received.has(key)) this.outcomes.set(key, { ...patched, id: undefined, isFetched: false });
    return undefined;
  }

  /** The objects that a patch has reached. */
  patched(): (FetchedObject & { readonly patchPlace: Place })[] {
    return [...this.byKey.values()].flatMap((fetched) => {
      const { patchPlace } = fetched;
      return patchPlace ? { ...fetched, state: this.refreshed(fetched), patchPlace } : [];
    });
  }

  private entryOf(wantedKey: string, live: JsonObject): FetchedObject {
    const objectId = objectIdOf(this.root, live) ?? wantedKey;
    const known = this.byObjectId.get(objectId);
    if (known) return known;
    // Many instances of a module have the same id, and counting up from the start would take long.
    const start = this.byKey.has(wantedKey) ? `${wantedKey}-${this.byKey.size}` : wantedKey;
    const key =
      this.earlier.keys.get(objectId) ?? freeKey(start, (key) => this.outcomes.byKey.has(key) || this.byKey.has(key));
    const state: Rendered = { kind: "rendered", id: undefined, resource: live, ready: undefined, secrets: [] };
    const fetched = { key, objectId, live, state };
    this.byObjectId.set(objectId, fetched);
    this.byKey.set(key, fetched);
    return fetched;
  }

  /** Brings in what an earlier step writes to the object, which other patches may have changed meanwhile. */
  private refreshed(fetched: FetchedObject): Rendered {
    const { key, live, patchPlace } = fetched;
    const write = this.earlier.received.has(key) ? this.outcomes.byKey.get(key) : undefined;
    if (write?.kind === "rendered") {
      fetched.state = patchPlace ? write : { ...write, resource: overlaid(this.root, live, write.resource) };
    }
    return fetched.state;
  }
}

/** The name that a ref asks for may be secret, so only what a selector finds goes by its name. */
function keyOf({ id, many }: RefNode, object: JsonObject): string {
  return many ? [id, namespaceOf(object), nameOf(object)].filter(Boolean).join("-") : id;
}
