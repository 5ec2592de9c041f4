import type { Diagnostic, Place, TemplateNode } from "../graph";
import type { JsonObject } from "../json";
import type { FieldPattern } from "./secrets/fields";
import type { Waiting } from "./unresolved";

/** What becomes of one resource. A live key with no outcome belongs to no node of the graph. */
export type Outcome = Rendered | WaitingResource | HeldByPolicy | Leaving | Unwanted;

interface Owned {
  /** Undefined for an earlier step's resource, a Usage, the connection Secret and a resource whose node is gone. */
  readonly id: string | undefined;
  /** The key was computed from a secret, so messages must not show it. */
  readonly secretKey?: boolean;
  /** It is held although it may be a later step's, so a later step that is sure of it may take it over. */
  readonly provisional?: boolean;
}

export interface Rendered extends Owned {
  readonly kind: "rendered";
  readonly resource: JsonObject;
  /** It is an earlier step's, and at most patched by this one. */
  readonly passedOn?: boolean;
  /** In an Operation, it is a live object that a patch reaches through the ref `id`, or through `schema`. */
  readonly isFetched?: boolean;
  /** Among files, the key of the item that described the same object, and that this one takes the place of. */
  readonly replaces?: string;
  /** The last patch that changed its `metadata`. */
  readonly metadataPatch?: Place;
  /** Undefined leaves readiness to another step. */
  readonly ready: boolean | undefined;
  /** The fields whose expressions read a secret. */
  readonly secrets: readonly FieldPattern[];
}

/** It cannot be rendered now. If it is live, it is held. */
export interface WaitingResource extends Owned {
  readonly kind: "waiting";
  readonly wait: Waiting;
  /** Shows which fields the graph sets, if that is known. Its values mean nothing. */
  readonly template: JsonObject | undefined;
  /** What messages call it, if not by its id or key. */
  readonly label?: string;
  readonly passedOn?: boolean;
  readonly ready: boolean | undefined;
}

/** It is live and no longer wanted, but `lifecycle.deletePolicy` holds it. */
interface HeldByPolicy extends Owned {
  readonly kind: "held-by-policy";
  /** `protect` also stands for the annotation that it leaves, which outlasts the policy and the node. */
  readonly policy: "hold" | "protect";
  readonly reason: UnwantedReason;
  readonly template: JsonObject | undefined;
}

/** It is live and no longer wanted, and a later reconcile will delete it. Deleting it now would be unsafe or out of order. */
export interface Leaving extends Owned {
  readonly kind: "leaving";
  readonly reason: UnwantedReason;
  readonly template: JsonObject | undefined;
  /** It stays until a resource that uses it is gone, and this is what that one is doing. If undefined, it stays only briefly. */
  readonly awaitsUser: "deleting" | "held" | undefined;
  /** Fields that must be set before it goes. */
  readonly edits?: JsonObject;
}

/** It is live and no longer wanted. */
interface Unwanted extends Owned {
  readonly kind: "unwanted";
  readonly reason: UnwantedReason;
}

export type UnwantedReason =
  | { readonly kind: "excluded"; readonly by: string; readonly condition: string }
  | { readonly kind: "item-gone" | "key-changed" | "node-gone" };

/** A node that could not be rendered in full. A resource that belongs to no node, such as a Usage, goes by its key. */
export interface WaitingNode {
  readonly name: string;
  readonly wait: Waiting;
  /** How many of its live resources are held. */
  readonly held: number;
}

export interface AuthoredCondition {
  readonly type: string;
  readonly status: "True" | "False" | "Unknown";
  readonly reason: string;
  readonly message: string;
}

/** A validation that does not pass. `name` is its place, such as `validations[0]`. */
export type ValidationResult =
  | { readonly kind: "failed"; readonly fatal: boolean; readonly diagnostic: Diagnostic }
  | {
      readonly kind: "waiting";
      readonly fatal: boolean;
      readonly name: string;
      readonly place: Place;
      readonly wait: Waiting;
      readonly awaitsEarlier: boolean;
    };

/** A mistake that does not stop the step. */
export interface Warning {
  readonly reason: "ReadinessFailed" | "ResourceStranded" | "NothingMatched";
  readonly diagnostic: Diagnostic;
}

/** A Fatal validation that waits. */
export interface Undecided {
  readonly name: string;
  readonly awaited: string;
  /** What it waits for may come only once an earlier step's resource has been created. */
  readonly awaitsEarlier: boolean;
}

export type NodeState = "rendered" | "waiting" | "excluded";

export interface Evaluated {
  readonly kind: "evaluated";
  /** By key. Earlier steps' resources are here too. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** The nodes that wait for something outside this list come first. */
  readonly waiting: readonly WaitingNode[];
  /** By id. */
  states(): ReadonlyMap<string, NodeState>;
  /** Whether the names of this template's resources may have come from a secret. */
  hasSecretName(node: TemplateNode): boolean;
  /** The fields of each resource that a secret may have been written to, even if it is held. Most keys have no entry. */
  readonly secretFields: ReadonlyMap<string, readonly FieldPattern[]>;
  /** The same for the XR's status, as paths from the XR's root. */
  secretStatusFields(): readonly FieldPattern[];
  readonly validationResults: readonly ValidationResult[];
  readonly warnings: readonly Warning[];
  readonly status: JsonObject | undefined;
  readonly conditions: readonly AuthoredCondition[];
  readonly context: JsonObject;
  /** A key was left out of the context, because it reads a composed resource that does not have the data yet. */
  readonly contextAwaitsResource: boolean;
  /** Earlier steps' details are here too. */
  readonly connectionDetails: ReadonlyMap<string, Uint8Array>;
  /** What a connection detail that was left out waits for. */
  readonly awaitedDetail: string | undefined;
  /** The objects, anywhere in the resources and the status, that lost all their fields to `omit()` or an empty optional. */
  readonly emptied: ReadonlySet<JsonObject>;
}

export interface EvaluationFailed {
  readonly kind: "failed";
  readonly diagnostics: readonly Diagnostic[];
}

/** What one step of an Operation comes to. */
export interface Operated {
  readonly kind: "operated";
  /** What Crossplane is to apply, by key, with each object once. Earlier steps' writes are here too. */
  readonly writes: ReadonlyMap<string, Rendered>;
  /** What is left out, because the live object has all of its values. */
  readonly unchanged: ReadonlyMap<string, Rendered>;
  /** By id. */
  states(): ReadonlyMap<string, NodeState>;
  readonly validationResults: readonly ValidationResult[];
  readonly warnings: readonly Warning[];
  readonly context: JsonObject;
  /** The keys of the context that hold a secret after this step. */
  readonly secretContext: readonly string[];
  readonly output: JsonObject | undefined;
}

/** Nothing can be said while objects that were asked for are `unfetched`. */
export type OperationEvaluation = Operated | EvaluationFailed | { readonly kind: "unfetched" };

export type Evaluation = Evaluated | EvaluationFailed;
