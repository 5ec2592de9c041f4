/* eslint-disable @typescript-eslint/explicit-function-return-type -- The types of the input are inferred from these builders. */
import * as v from "valibot";
import { isJsonObject } from "../../json";

// The one description of the input. The CRD and the JSON Schema for editors are generated from it.

/** valibot would take a list for an object. */
const map = <Schema extends v.GenericSchema>(schema: Schema): v.GenericSchema<unknown, v.InferOutput<Schema>> =>
  v.pipe(
    v.custom<unknown>(isJsonObject, "This must be a map."),
    schema as v.GenericSchema<unknown, v.InferOutput<Schema>>,
  );
export const text = v.string("This must be text.");
export const flag = v.boolean("This must be true or false.");

export const sequenceOf = <Item extends v.GenericSchema>(item: Item) => v.array(item, "This must be a list.");
export const mappingOf = <Item extends v.GenericSchema>(item: Item) => map(v.record(v.string(), item));
export const oneOf = <const Options extends string[]>(...options: Options) =>
  v.picklist(options, `This must be one of: ${options.join(", ")}.`);

/** A map with fixed keys. The issue for any other key carries the known ones as its message, for "did you mean". */
export const fields = <Entries extends v.ObjectEntries>(entries: Entries) =>
  map(v.objectWithRest(entries, v.never(Object.keys(entries).join(" "))));

export const required = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description));
/** A YAML key with nothing after it is null, which counts as absent. */
export const optional = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.nullish(required(schema, description));

export const anyMap = mappingOf(v.unknown());

export const NOT_A_LIST = "This must be a list, or an expression that gives one.";

const selector = fields({
  matchLabels: optional(mappingOf(v.nullable(text)), "Labels that an object must all have."),
  matchExpressions: optional(
    sequenceOf(
      fields({
        key: required(text, "The label's key."),
        operator: required(text, "In, NotIn, Exists or DoesNotExist."),
        values: optional(sequenceOf(text), "The values for In and NotIn."),
      }),
    ),
    "Requirements on labels that must all hold.",
  ),
});

const objectSelector = fields({
  name: optional(text, "The object's name."),
  namespace: optional(text, "The object's namespace."),
  selector: optional(selector, "Selects objects by their labels."),
});

const resource = fields({
  id: required(text, "The name by which expressions read this node, in lower camel case."),
  template: optional(anyMap, "The Kubernetes object to compose. Any text in it may hold ${...} expressions."),
  externalRef: optional(
    fields({
      apiVersion: required(text, "The API version of the object to read."),
      kind: required(text, "The kind of the object to read."),
      metadata: optional(objectSelector, "Which object to read. With a selector, the id is a list."),
    }),
    "Reads an object that this graph does not manage.",
  ),
  def: optional(
    v.unknown(),
    "Named values, read as ${id.field}, or any one value, read as ${id}. Nothing is composed.",
  ),
  module: optional(text, "The name of an import, whose nodes are added to the graph. The id reads as its outputs."),
  inputs: optional(
    v.union([text, anyMap], "This must be a map, or an expression that gives one."),
    "The module's inputs: a map, or one expression.",
  ),
  keyPrefix: optional(text, "Goes before the keys of the module's resources; by default the id and a hyphen."),
  includeWhen: optional(
    sequenceOf(text),
    "Conditions that must all hold for this node, and its readers, to be included.",
  ),
  readyWhen: optional(sequenceOf(text), "Conditions on the live object that must all hold before its readers render."),
  forEach: optional(
    sequenceOf(v.nullable(mappingOf(v.union([text, sequenceOf(v.unknown())], NOT_A_LIST)))),
    "Makes a collection: each entry names an iterator and its list, which may read the iterators before it.",
  ),
  key: optional(
    text,
    "The exact composed resource name. Changing it deletes what lives under the old one, unless a deletePolicy holds that.",
  ),
  dependsOn: optional(sequenceOf(text), "Ids that must be healthy before this resource is created."),
  lifecycle: optional(
    fields({
      deletePolicy: optional(
        oneOf("delete", "hold", "protect"),
        "hold keeps a live resource that is excluded, no longer listed or under an old key. protect also keeps it when its node is gone.",
      ),
    }),
    "What happens to the resource when the graph no longer wants it.",
  ),
});

const target = fields({
  ids: optional(
    sequenceOf(text),
    "Only the resources of these nodes. In an Operation, a patch may also name refs and schema.",
  ),
  keys: optional(sequenceOf(text), "Only the resources with exactly these keys, which may hold expressions."),
  apiVersion: optional(text, "Only resources of this API version."),
  kind: optional(text, "Only resources of this kind."),
  metadata: optional(objectSelector, "Only resources with this name, namespace or labels."),
  where: optional(text, "A condition on self. Reading an absent field of self makes it false."),
});

const patch = fields({
  target: optional(target, "Which resources to patch. With none, all of them."),
  body: optional(anyMap, "A JSON merge patch, applied before set."),
  set: optional(
    sequenceOf(
      fields({
        path: required(text, "A field path, such as spec.containers.[name=app].image."),
        value: required(v.unknown(), "The new value. each is the one being replaced."),
      }),
    ),
    "Fields to set.",
  ),
});

const validation = fields({
  expression: required(text, "The condition that must hold."),
  message: required(text, "What to report when it does not. It may hold expressions."),
  severity: optional(oneOf("Fatal", "Warning"), "Fatal, the default, stops the step; Warning only reports."),
  target: optional(target, "Runs the rule once for each matching resource, as self."),
});

const userFunction = fields({
  name: required(text, "The name by which expressions call it."),
  params: optional(sequenceOf(text), "The names of its parameters."),
  body: required(v.unknown(), "Any value with expressions, which see only the parameters and other functions."),
});

const anImport = fields({
  name: required(text, "The name by which module nodes use it, and expressions call its functions."),
  from: optional(text, "Where the module is: a path, an oci:// address or a git+ address."),
  source: optional(anyMap, "The module itself, which is what runs. resourcegraph bundle fills it in."),
});

const imports = optional(sequenceOf(anImport), "Modules whose functions and nodes may be used here.");

export const moduleSchema = fields({
  apiVersion: optional(text, "kro.fn.crossplane.io/v1alpha1."),
  kind: optional(oneOf("ResourceGraphModule"), "ResourceGraphModule."),
  metadata: optional(anyMap, "Standard object metadata."),
  imports,
  inputs: optional(anyMap, "An OpenAPI schema, as in an XRD, of what a use gives. Expressions read that as inputs."),
  functions: optional(sequenceOf(userFunction), "Functions that the module and its importers may call."),
  validations: optional(sequenceOf(validation), "Rules that the inputs, or the module's resources, must meet."),
  resources: optional(sequenceOf(resource), "The nodes of the module, in any order."),
  patches: optional(sequenceOf(patch), "Edits to the module's own resources, applied before the importer's."),
  outputs: optional(anyMap, "The values that the id of a use reads as."),
});

export const inputSchema = fields({
  apiVersion: optional(text, "kro.fn.crossplane.io/v1alpha1 or kro.fn.crossplane.io/v1beta1."),
  kind: optional(text, "ResourceGraph."),
  metadata: optional(anyMap, "Standard object metadata."),
  options: optional(
    fields({
      autoReady: optional(flag, "Marks each resource ready when it is healthy, so no auto-ready step is needed."),
      orderedDeletion: optional(flag, "Composes Usages, so that a resource outlives those that depend on it."),
      pruneEmpty: optional(flag, "Leaves out a template's written map or list when everything in it is omitted."),
    }),
    "Behaviour of the whole graph.",
  ),
  imports,
  functions: optional(sequenceOf(userFunction), "Functions that expressions may call."),
  validations: optional(sequenceOf(validation), "Rules that the composite resource, or the output, must meet."),
  resources: optional(sequenceOf(resource), "The nodes of the graph, in any order."),
  patches: optional(sequenceOf(patch), "Edits applied last, in order, to everything that this step outputs."),
  status: optional(anyMap, "Fields to write to the composite resource's status."),
  context: optional(anyMap, "Keys to write to the pipeline's context."),
  output: optional(anyMap, "In an Operation, values to report in its status."),
  connectionDetails: optional(mappingOf(text), "The composite resource's connection details."),
  writeConnectionSecretToRef: optional(
    fields({
      name: required(text, "The Secret's name."),
      namespace: optional(text, "The Secret's namespace; by default the composite resource's."),
      key: optional(text, "The Secret's composed resource name; by default connection-secret."),
    }),
    "Also composes the connection details as a Secret.",
  ),
});

export type Input = v.InferOutput<typeof inputSchema>;
export type ResourceInput = v.InferOutput<typeof resource>;
export type TargetInput = v.InferOutput<typeof target>;
export type PatchInput = v.InferOutput<typeof patch>;
export type ValidationInput = v.InferOutput<typeof validation>;
export type FunctionInput = v.InferOutput<typeof userFunction>;
