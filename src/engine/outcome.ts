import type { JsonObject } from "../cel/json";
import type { Diagnostic } from "../graph/diagnostic";
import type { TemplateNode } from "../graph/plan";
import type { Waiting } from "./halt";

/** The path of a field; undefined stands for any key or index. */
export type FieldPattern = readonly (string | undefined)[];

/** What becomes of one resource. A live key with no outcome belongs to no node of the graph. */
export type Outcome = Rendered | Pending | Retained | Unwanted;

interface Owned {
  /** Undefined for an earlier step's resource, a Usage and the connection Secret. */
  readonly id: string | undefined;
  /** The key was computed from a secret, so messages must not show it. */
  readonly secretKey?: boolean;
}

export interface Rendered extends Owned {
  readonly kind: "rendered";
  readonly resource: JsonObject;
  /** It is an earlier step's, and at most patched by this one. */
  readonly passedOn?: boolean;
  /** With no cluster, the key of the earlier resource that described the same object before any patch. */
  readonly replaces?: string;
  /** Undefined leaves readiness to another step. */
  readonly ready: boolean | undefined;
  /** The fields whose expressions read a secret. */
  readonly secrets: readonly FieldPattern[];
}

/** It cannot be rendered now. If it is live, it must be kept as it is. */
export interface Pending extends Owned {
  readonly kind: "waiting";
  readonly wait: Waiting;
  /** Shows which fields the graph sets. Its values mean nothing. */
  readonly template: JsonObject;
  readonly passedOn?: boolean;
  readonly ready: boolean | undefined;
}

/** It is live and no longer wanted, but `lifecycle.deletePolicy` keeps it. */
interface Retained extends Owned {
  readonly kind: "retained";
  readonly reason: Reason;
  readonly template: JsonObject;
}

/** It is live and no longer wanted. */
interface Unwanted extends Owned {
  readonly kind: "unwanted";
  readonly reason: Reason;
}

export type Reason =
  { readonly kind: "excluded"; readonly by: string; readonly condition: string } | { readonly kind: "item-gone" };

/** A node, or one of the resources that no node stands for, that could not be rendered in full. */
export interface Stalled {
  readonly name: string;
  readonly wait: Waiting;
  /** How many live resources are held on its account. */
  readonly held: number;
}

export interface AuthoredCondition {
  readonly type: string;
  readonly status: "True" | "False" | "Unknown";
  readonly reason: string;
  readonly message: string;
}

/** A rule that does not pass. */
export type Verdict =
  | { readonly kind: "failed"; readonly fatal: boolean; readonly diagnostic: Diagnostic }
  | { readonly kind: "waiting"; readonly fatal: boolean; readonly rule: string; readonly wait: Waiting };

export type NodeState = "rendered" | "waiting" | "excluded";

export interface Evaluated {
  readonly kind: "evaluated";
  /** By key. Earlier steps' resources are here too. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** Root causes first. */
  readonly stalled: readonly Stalled[];
  /** By id. */
  states(): ReadonlyMap<string, NodeState>;
  /** Whether the names of this template's resources may have come from a secret. */
  hasSecretName(node: TemplateNode): boolean;
  readonly verdicts: readonly Verdict[];
  readonly warnings: readonly Diagnostic[];
  readonly status: JsonObject | undefined;
  readonly conditions: readonly AuthoredCondition[];
  readonly context: JsonObject;
  /** Earlier steps' details are here too. */
  readonly connectionDetails: ReadonlyMap<string, Uint8Array>;
  /** What a connection detail that was left out waits for. */
  readonly awaitedDetail: string | undefined;
  /** The objects, anywhere in the resources and the status, that lost all their fields to `omit()` or an empty optional. */
  readonly emptied: ReadonlySet<JsonObject>;
}

export interface Aborted {
  readonly kind: "failed";
  readonly diagnostics: readonly Diagnostic[];
}

export type Evaluation = Evaluated | Aborted;
