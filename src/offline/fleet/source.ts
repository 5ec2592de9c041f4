// What `planFleet` is fed with. A dump and a cluster each give the same two things: the XRs, one at a time, and a
// `FleetSource` that answers what the pipelines ask for on the way.
//
// A method or a `load` that throws `InputError` fails that one XR, and the others are still planned. An error of the
// iterable itself ends the run. Hand over Secrets and error texts as they are: `planFleet` masks them.
import type { LiveResource } from "../../engine";
import type { JsonObject } from "../../json";
import type { Composition } from "../files/composition";
import type { Located } from "../files/documents";
import type { Fetcher } from "../pipeline/fetcher";

export type FleetEntry = XrToPlan | ListedXr;

export interface XrToPlan {
  readonly kind: "to-plan";
  /** Only its kind, name and namespace are read, to name it in the report even if `load` fails. */
  readonly xr: JsonObject;
  /** Called once, when this XR's turn comes. Nothing that it gives is kept after that. */
  load(): Promise<LoadedXr>;
}

/** An XR that the change does not reach. The report lists it, and it fails no gate. */
export interface ListedXr {
  readonly kind: "listed";
  readonly xr: JsonObject;
  readonly why: "pinned" | "paused" | "deleting" | "other-composition";
  /** The revision that it is pinned to, or the Composition that it names. */
  readonly detail?: string;
}

export interface LoadedXr {
  /** The XR as it is to be. `withoutText` wraps one that is in no file. What the cluster adds is copied from `liveXr`. */
  readonly xr: Located;
  /** The claim that `xr` was made of, if that is what the user wrote. */
  readonly claim?: Located;
  /** The XR as it is stored. Undefined for one that does not exist yet. */
  readonly liveXr: JsonObject | undefined;
  /** It gives the XR its defaults and its schema, and counts for more than `schemaDocumentsOf`. */
  readonly xrd: JsonObject | undefined;
  /** With its modules linked. Give the same object for all the XRs that use it, so that it is compiled once. */
  readonly composition: Composition;
  /** The composed resources, by key. Connection details that are not given here are read from `secrets`. */
  readonly live: ReadonlyMap<string, LiveResource>;
  /** The Secrets that hold the connection details of the XR and of its resources. Their data is masked by value. */
  readonly secrets: readonly JsonObject[];
  /**
   * The live keys that steps of ours made, if that is known. `ownKeysUnder` works them out from the live revision. It
   * matters only where another function's step is skipped: one of these that is gone is deleted, and not "not judged".
   */
  readonly ownKeys?: ReadonlySet<string>;
}

export type Observed = Pick<LoadedXr, "live" | "secrets">;

/** `Fetcher` has the methods for required resources, credentials and schemas. */
export interface FleetSource extends Fetcher {
  /** A real API server answers, so a kind with no schema is one that it does not serve. */
  readonly isCluster?: boolean;
  /** Secrets to mask in every XR's plan, beside those that are loaded and fetched. */
  readonly secrets?: readonly JsonObject[];
  /**
   * Is asked about each composed resource that the reconcile applies, and gives undefined unless it is an XR to follow.
   * `xr` is what that XR would be afterwards: give it back as `LoadedXr.xr`. An XR that is both nested and among the
   * entries is reported once, as nested.
   */
  nested(xr: JsonObject, liveXr: JsonObject | undefined): Promise<FleetEntry | undefined>;
  /** Is asked about each composed resource that the reconcile deletes, and gives undefined unless it is an XR to follow. */
  resourcesOf?(xr: JsonObject): Promise<Observed | undefined>;
  /** With it, changes are those between the live object and what this gives, and our own verdicts on resources are left out. */
  dryRun?(apply: DryRunApply): Promise<DryRunResult>;
}

/** One forced server-side apply. It is asked for each resource that the reconcile applies, held ones too. */
export interface DryRunApply {
  /** With the name, labels, annotation and owner that Crossplane adds. */
  readonly applied: JsonObject;
  readonly live: JsonObject | undefined;
  readonly fieldManager: string;
  /** All that the same reconcile applies. */
  readonly alongside: readonly JsonObject[];
}

export type DryRunResult =
  /** `before` is the live object with the fields of the applied version, if that is another. */
  | { readonly kind: "stored"; readonly object: JsonObject; readonly before?: JsonObject }
  /** The resource is reported as refused, and its XR as failed. */
  | { readonly kind: "refused"; readonly message: string }
  /** The server cannot tell, as when the same reconcile creates the object's namespace. Our own diff is used. */
  | { readonly kind: "unknown" };
