import type { JsonObject } from "../json";
import type { Kind } from "../kube";
import type { Undecided } from "./outcome";
import type { FieldPattern } from "./secrets/fields";

/** The key of the context that `runtime.environment` reads. */
export const ENVIRONMENT_KEY = "apiextensions.crossplane.io/environment";

/** Everything outside the graph that an evaluation may read. */
export interface Snapshot {
  /** The XR or the watched object, which expressions read as `schema`. Without one, reading `schema` is an error. */
  readonly composite: JsonObject | undefined;
  readonly context: JsonObject;
  /** The keys of the context that earlier steps of an Operation computed from a secret. */
  readonly secretContext?: ReadonlySet<string>;
  /** The composed resources that exist, by key. */
  readonly live: ReadonlyMap<string, LiveResource>;
  /** What earlier steps left. */
  readonly earlier: {
    readonly composite: JsonObject | undefined;
    readonly connectionDetails: ReadonlyMap<string, Uint8Array>;
    /** What one of their connection details waits for. A Secret written now would lack that detail. */
    readonly awaitedDetail?: string;
    /** A Fatal validation of theirs that waits. This step then waits for it too. */
    readonly undecided?: Undecided;
    /** They left a key out of the context, because one of their resources does not have its data yet. */
    readonly contextAwaitsResource?: boolean;
    readonly resources: ReadonlyMap<string, EarlierResource>;
  };
  /** The step's credentials: by name, and then by key. */
  readonly credentials?: ReadonlyMap<string, ReadonlyMap<string, Uint8Array>>;
  /** What the step's own requirements found, by name. */
  readonly required?: ReadonlyMap<string, readonly JsonObject[]>;
  /** In an Operation, the time of the call in milliseconds since 1970. */
  readonly now?: number;
  /** Finds objects that the graph does not manage. It may return too many: the engine applies labels again. */
  find(query: Query): Found;
  /** Whether the API server is known not to serve a kind. */
  isUnserved?(kind: Kind): boolean;
  /** Whether a kind has a namespace, if that is known. */
  isNamespaced?(kind: Kind): boolean | undefined;
}

export interface LiveResource {
  readonly resource: JsonObject;
  readonly connectionDetails?: ReadonlyMap<string, Uint8Array>;
}

export interface EarlierResource {
  readonly resource: JsonObject;
  /** Whether patches and validations may select it. By default they may. */
  readonly targeted?: "never" | "by-name";
  /** Its key was computed from a secret. */
  readonly secretKey?: boolean;
  /** The fields that a secret may have been written to, if there are any. */
  readonly secrets?: readonly FieldPattern[];
  /** The earlier step does not know whose it is, and holds it only in case no later step claims it. */
  readonly provisional?: boolean;
}

export interface Query extends Kind {
  readonly match: { readonly name: string } | { readonly labels: ReadonlyMap<string, string> };
  /** As the ref gives it. */
  readonly namespace: string | undefined;
  /** It is for the user of a Usage, and not for a ref. */
  readonly isUser?: boolean;
  /** Nothing shows that the kind is still installed. If it is not, nothing is found. */
  readonly mayBeUninstalled?: boolean;
}

export type Found =
  | { readonly kind: "found"; readonly objects: readonly JsonObject[] }
  /** Nobody has looked, so nothing may be concluded. `why` completes the sentence "It ...". */
  | {
      readonly kind: "unfetched";
      readonly why: string;
      /** This release of Crossplane may never fetch it. */
      readonly isLasting?: boolean;
    };

/** For a key that is known to be live. Any other gives an empty object. */
export function liveObjectAt({ live }: Pick<Snapshot, "live">, key: string): JsonObject {
  return live.get(key)?.resource ?? {};
}

/** Whether an earlier step has made this key its own. */
export function isTakenEarlier({ earlier }: Snapshot, key: string): boolean {
  const resource = earlier.resources.get(key);
  return resource !== undefined && !resource.provisional;
}
