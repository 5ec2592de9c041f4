import type { Budget, Destination, Fault, Result, Type, Value } from "../cel";
import type { Json, JsonObject } from "../json";
import type { Kind, PathStep } from "../kube";
import type { Shape } from "../schema";
import type { Place } from "./diagnostic";
import type { Limits } from "./input/limits";

/** A compiled graph. It holds nothing of any one request, so one plan serves them all. */
export interface Plan {
  /** Every node comes after those that it needs; otherwise they are in written order. */
  readonly order: readonly Node[];
  /** By `Node.index`. */
  readonly nodes: readonly Node[];
  readonly runsIn: RunsIn;
  /** The shape of the XR, or of the watched object. */
  readonly composite: Shape;
  /** The graph's own functions by name, and those of its imports as `import.name`. */
  readonly functions: ReadonlyMap<string, GraphFunction>;
  /** Each comes after the uses inside it. */
  readonly uses: readonly ModuleUse[];
  /** Those of modules come first, from the inside out. So do their patches. */
  readonly validations: readonly Validation[];
  readonly patches: readonly Patch[];
  readonly status: ValueTemplate | undefined;
  /** Undefined unless `status` may write a time. */
  readonly statusDestination: Destination | undefined;
  /** The entries of `status.conditions`, when they make conditions and not a plain field. */
  readonly conditions: readonly Expression[];
  readonly context: ReadonlyMap<string, ValueTemplate>;
  readonly connectionDetails: ReadonlyMap<string, ValueTemplate>;
  readonly connectionSecret: ConnectionSecret | undefined;
  /** What an Operation reports in its status. */
  readonly output: ValueTemplate | undefined;
  readonly autoReady: boolean;
  readonly orderedDeletion: boolean;
  /** The kinds that have no schema. Their values get their types from the JSON itself. */
  readonly untyped: readonly Kind[];
  /** The most refs that must be fetched one after another. */
  readonly refDepth: number;
  /** Each comes after the circles that it reads. */
  readonly circles: readonly Circle[];
  readonly limits: Limits;
  /** By `Node.index`: the node's number among those with the same `ModuleUse.repetition`. */
  readonly slots: readonly number[];
  /** What compiling it took from the budget, which is in proportion to its size. */
  readonly cost: number;
}

/** What a graph is compiled for. Over files it is compiled as for a Composition. */
export type RunsIn = "composition" | "operation" | "watch-operation";

/** A `module` node. What it stands for is in the plan as nodes: the module's own, and defs that have a `role`. */
export interface ModuleUse {
  /** With the ids of the uses around it, as in `web/files`. */
  readonly id: string;
  /** The name of its import. */
  readonly module: string;
  readonly place: Place;
  readonly parent: ModuleUse | undefined;
  /** The node with the `includeWhen` and `forEach` of this use, or of the nearest one around it that has any. */
  readonly gate: number | undefined;
  /** This use if it has `forEach`, or else the nearest one around it that has. The nodes exist once for each of its instances. */
  readonly repetition: ModuleUse | undefined;
  /** The nodes of its own iterators. */
  readonly iterators: Dependencies;
  /** As it is written, after the prefixes of the uses around it. */
  readonly keyPrefix: readonly TextPart[];
  /** Gives the prefix, unless that is plain text. */
  readonly computedPrefix: Expression | undefined;
  /** Whether it has `forEach`, or an expression in its own `keyPrefix`. */
  readonly variesKeys: boolean;
  /** Its own `dependsOn`, and that of the uses around it. */
  readonly dependsOn: Dependencies;
  /** Its templates, at any depth. */
  readonly templates: Dependencies;
}

/** What a def does for a use of a module. */
export type Role =
  /** Holds `includeWhen`. With `forEach`, it lists the iterators' values for each instance. */
  | "gate"
  | "iterator"
  | "prefix"
  /** One input, or all of them. */
  | "input"
  | "output"
  /** What the id of a use without `forEach` reads as. It waits and is excluded with any output. */
  | "all-outputs"
  /** Some outputs, less those that are excluded. With `forEach`, it is a list with an item for each instance. */
  | "gathered-outputs";

/** Where an expression is written, which decides what its names mean. */
export interface Home {
  readonly use: ModuleUse | undefined;
  /** As `Plan.functions`, for the graph or the module. */
  readonly functions: ReadonlyMap<string, GraphFunction>;
}

/** The Secret that holds the connection details. */
export interface ConnectionSecret {
  readonly metadata: ValueTemplate;
  readonly key: ValueTemplate | undefined;
}

export interface GraphFunction {
  readonly params: readonly string[];
  /** Its locals are the parameters. */
  readonly body: ValueTemplate;
}

/** Nodes whose inclusion or keys depend on each other through `runtime.optional`. */
export interface Circle {
  /** The indexes of the templates and refs that are read that way. */
  readonly members: readonly number[];
  /** The ids along one way round it, from the first back to the first. It is the same in any written order. */
  readonly ids: readonly string[];
  /** The indexes of the nodes that have to be worked out again when a member's answer changes. */
  readonly affected: readonly number[];
  /** The circle is there once in each instance of this use. */
  readonly repetition: ModuleUse | undefined;
}

/** The indexes of the nodes that something reads, in any branch. */
export type Dependencies = readonly number[];

export type Node = TemplateNode | RefNode | DefNode | DefListNode;

export type ObjectNode = TemplateNode | RefNode;

export function isDef(node: Node | undefined): node is DefNode | DefListNode {
  return node?.kind === "def" || node?.kind === "def-list";
}

interface NodeBase {
  readonly index: number;
  /** In a module, it starts with the ids of the uses around it, as in `net/vpc`. */
  readonly id: string;
  /** The id, or `id.field` for one field of a def. */
  readonly label: string;
  readonly place: Place;
  readonly dependencies: Dependencies;
  readonly includeWhen: readonly Expression[];
  /** The innermost use of a module that it is part of. */
  readonly use: ModuleUse | undefined;
  /** Only on a def that the compiler added. */
  readonly role?: Role;
}

/** A node that stands for Kubernetes objects. */
interface ObjectNodeBase extends NodeBase {
  readonly type: Kind;
  readonly shape: Shape;
  /** Whether the id reads as a list: a template with `forEach`, or a ref by selector. */
  readonly many: boolean;
  /** Its locals are one object and then, for a ref by selector, the whole list. */
  readonly readyWhen: readonly Expression[];
}

export interface TemplateNode extends ObjectNodeBase {
  readonly kind: "template";
  /** The template as the author wrote it. */
  readonly written: JsonObject;
  /** Its locals, and those of `key`, `name` and `namespace`, are the iterators. */
  readonly body: ValueTemplate;
  /** Undefined unless `body` may write a time. */
  readonly destination: Destination | undefined;
  readonly forEach: readonly Dimension[];
  readonly key: ValueTemplate | undefined;
  readonly name: ValueTemplate | undefined;
  readonly namespace: ValueTemplate | undefined;
  readonly dependsOn: Dependencies;
  /** What happens to a live resource that the template no longer wants. With none written, it is deleted. */
  readonly deletePolicy: "delete" | "hold" | "protect" | undefined;
}

export interface RefNode extends ObjectNodeBase {
  readonly kind: "ref";
  readonly metadata: ValueTemplate;
}

/** One field of a def, or the whole def. A whole def that is written as a map reads all of its fields. */
export interface DefNode extends NodeBase {
  readonly kind: "def";
  readonly value: ValueTemplate;
  /** For an input: the schema that `value` must meet, and the shape by which it is then read. */
  readonly input?: { readonly schema: JsonObject; readonly shape: Shape };
  /** For gathered outputs: the use that they are of. */
  readonly gathers?: ModuleUse;
}

/** A def with `forEach`. Its fields are in the order in which they read each other, and become locals after the iterators. */
export interface DefListNode extends NodeBase {
  readonly kind: "def-list";
  readonly forEach: readonly Dimension[];
  readonly fields: readonly { readonly name: string; readonly value: ValueTemplate }[];
  /** Each item as a whole, if the def is not written as a map. It then has no fields. */
  readonly item: ValueTemplate | undefined;
  /** For a gate: the use whose instances it lists. */
  readonly repeats?: ModuleUse;
}

/** One iterator of a `forEach`, and its list. */
export interface Dimension {
  readonly name: string;
  /** One expression, or a written list. Its locals are the iterators before it. */
  readonly list: ValueTemplate;
  /** If so, the list is evaluated again for each combination of their values. */
  readonly readsIterators: boolean;
}

/** Picks the resources of a patch or a validation. In both, and in `where`, the first local is `self`. */
export interface Target {
  readonly place: Place;
  readonly ids: ReadonlySet<string> | undefined;
  /** The refs among `ids`. Only a patch in an Operation has any, and only its `ids` may hold `WATCHED_ID`. */
  readonly refs: Dependencies;
  readonly keys: readonly ValueTemplate[] | undefined;
  readonly apiVersion: ValueTemplate | undefined;
  readonly kind: ValueTemplate | undefined;
  readonly metadata: ValueTemplate | undefined;
  readonly where: Expression | undefined;
  readonly dependencies: Dependencies;
}

export interface Patch {
  readonly place: Place;
  /** The use whose resources alone it reaches. */
  readonly use: ModuleUse | undefined;
  readonly target: Target;
  readonly body: ValueTemplate | undefined;
  readonly set: readonly FieldToSet[];
  /** Gives the destination of a target. Undefined unless the patch may write a time. */
  readonly destinationOf: DestinationOfKind | undefined;
  readonly dependencies: Dependencies;
  /** The ids of the templates that it reads, directly or not. Patching one would make it wait for itself. */
  readonly exemptIds: ReadonlySet<string>;
}

export type DestinationOfKind = (kind: Kind) => Destination | undefined;

export interface FieldToSet {
  readonly path: readonly PathStep[];
  readonly pathPlace: Place;
  /** Its locals are `self`, and then `each`, which is the value being replaced. */
  readonly value: ValueTemplate;
}

export interface Validation {
  readonly place: Place;
  readonly use: ModuleUse | undefined;
  readonly fatal: boolean;
  /** It is in a module, and reads an input that comes from a template. If it stopped the step, that could never change. */
  readonly readsComposed: boolean;
  readonly test: Expression;
  readonly message: readonly TextPart[];
  readonly target: Target | undefined;
}

/**
 * A value as written in a graph, with its expressions compiled. A list or map that `isPrunable` is left out when all that
 * is in it has been.
 */
export type ValueTemplate = { readonly place: Place; readonly dependencies: Dependencies } & (
  | { readonly kind: "literal"; readonly value: Json; readonly cost: number }
  | { readonly kind: "expression"; readonly expression: Expression }
  | { readonly kind: "text"; readonly parts: readonly TextPart[] }
  | {
      readonly kind: "list";
      readonly items: readonly ValueTemplate[];
      readonly isPrunable?: boolean;
      /** Whether even its CEL value lacks what is omitted, and holds the values of its optionals. */
      readonly dropsOmitted?: boolean;
    }
  | { readonly kind: "map"; readonly entries: readonly MapField[]; readonly isPrunable?: boolean }
);

export type TextPart = string | Expression;

export interface MapField {
  readonly key: string | readonly TextPart[];
  readonly value: ValueTemplate;
}

export interface Expression {
  readonly place: Place;
  /** Without its `${}`. */
  readonly source: string;
  /** Where `source` starts in the text at `place`. */
  readonly start: number;
  readonly type: Type;
  readonly dependencies: Dependencies;
  readonly reads: readonly VariableRef[];
  /** Undefined for an expression that the compiler added. */
  readonly home?: Home;
  /** Whether it calls `omit()`. */
  readonly omits?: boolean;
  /** Whether it is part of a name, a key or a selector. Leaving such text out would mean another object. */
  readonly isInIdentity?: boolean;
  run(frame: Frame, budget: Budget): Result;
}

/** What a name in an expression stands for. */
export type VariableRef =
  | { readonly kind: "local"; readonly slot: number }
  | { readonly kind: "node" | "optional" | "connection-details"; readonly index: number }
  | { readonly kind: "schema" | "composite" | "context" | "environment" | "observed" | "desired" }
  | { readonly kind: "credentials" | "required" | "now" }
  /** Which instance of a module is being evaluated, as a number from 0. */
  | { readonly kind: "position" }
  /** Is read by a call of `random.password`, or of a function that may call it. */
  | { readonly kind: "made-secret" }
  /** The compiler puts these around a part of an expression that can be masked. The second is true if it must be. */
  | { readonly kind: "enter-masked-part" | "leave-masked-part" };

/** What an expression runs against. */
export interface Frame {
  readonly budget: Budget;
  read(variable: VariableRef): Result;
  /** Runs an expression and passes its value through `finish`. A fault comes back tied to the expression. */
  evaluate<T>(expression: Expression, finish: (value: Value) => T | Fault): T | Fault;
  fail(place: Place, message: string): Fault;
}
