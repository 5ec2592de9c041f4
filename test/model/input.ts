// Spells a model graph as a ResourceGraph.
import type { Message } from "../support/wire";
import { templatesOf, type Condition, type Graph, type Node, type Ref, type Template, type Term } from "./graph";

export const typeOf = (kind: string) => ({ apiVersion: kind === "ConfigMap" ? "v1" : "example.org/v1", kind });

export const numbered = <T>(prefix: string, values: T[]) =>
  Object.fromEntries(values.map((value, index) => [`${prefix}${index}`, value]));

/** The one shape that every template has: a keyed list, an atomic list, an atomic map, and two maps that are applied empty. */
export function objectOf(
  kind: string,
  name: string | undefined,
  values: string[],
  extra: Message | undefined,
): Message {
  const metadata = name === undefined ? {} : { name };
  if (kind === "ConfigMap") {
    return { ...typeOf(kind), metadata: { ...metadata, namespace: "default" }, data: numbered("v", values) };
  }
  const ports = [{ name: "main", target: values[0] }];
  const maps = { tags: numbered("v", values), selector: { app: values[0] }, options: {}, backup: {} };
  const spec = { ...maps, args: values, ports, ...(extra && { extra }) };
  return { ...typeOf(kind), metadata, spec };
}

function cel(part: Term | Condition): string {
  switch (part.is) {
    case "literal":
      return '"plain"';
    case "text":
      return "schema.spec.text";
    case "environment":
      return "runtime.environment.stage";
    case "context":
      return "context.a";
    case "status":
      return part.node.forEach ? `${part.node.id}.map(x, x.status.id).join("-")` : `${part.node.id}.status.id`;
    case "name":
      return part.node.forEach ? `${part.node.id}.map(x, x.metadata.name).join("-")` : `${part.node.id}.metadata.name`;
    case "password":
      return `runtime.connectionDetails(${part.node.id}).password`;
    case "optional":
      return `runtime.optional(${part.node.id}).?status.?id.orValue("none")`;
    case "observed":
      return `string("${part.node.id}" in runtime.observed.resources)`;
    case "ref":
      if (part.node.finds === "profiles") return `string(size(${part.node.id}))`;
      return part.node.finds === "secret" ? `string(${part.node.id}.data.password)` : `${part.node.id}.status.id`;
    case "def":
      return `${part.node.id}.f${part.field}`;
    case "call":
      return `wrap(${cel(part.of)})`;
    case "risky":
      return `(schema.spec.broken ? string(int("x" + ${cel(part.of)})) : "safe" + ${cel(part.of)})`;
    case "flag":
      return `schema.spec.${part.name}`;
    case "enabled":
      return `${part.node.id}.status.enabled`;
    case "on":
      return `${cel(part.of)} != "off"`;
  }
}

const whole = (part: Term | Condition) => `\${${cel(part)}}`;

function templateOf({ id, kind, values, forEach, key, readyWhen, dependsOn, policy }: Template): Message {
  const list = typeof forEach === "object" ? `${forEach.id}.map(x, x.metadata.name)` : `schema.spec.${forEach}`;
  return {
    // With a fixed name, a changed key would name the same object again, and this model has an object for each key.
    template: objectOf(kind, forEach && !key ? `${id}-\${it}` : undefined, values.map(whole), {
      note: "${schema.spec.?note}",
    }),
    ...(forEach && { forEach: [{ it: `\${${list}}` }] }),
    ...(key && { key: `key.${id}.${whole(key)}${forEach ? ".${it}" : ""}` }),
    ...(readyWhen && { readyWhen: [`\${${forEach ? "each" : id}.status.ok}`] }),
    ...(dependsOn.length > 0 && { dependsOn: dependsOn.map((node) => node.id) }),
    ...(policy && { lifecycle: { deletePolicy: policy } }),
  };
}

function refOf({ id, finds, after, readyWhen }: Ref): Message {
  const name = after ? `\${${cel(after)} == "never" ? "none" : "main"}` : "main";
  const externalRef = {
    profile: { ...typeOf("Profile"), metadata: { name } },
    profiles: { ...typeOf("Profile"), metadata: { selector: { matchLabels: { group: name } } } },
    secret: { apiVersion: "v1", kind: "Secret", metadata: { name, namespace: "default" } },
  }[finds];
  return { externalRef, ...(readyWhen && { readyWhen: [`\${${id}.status.ok}`] }) };
}

function nodeOf(node: Node): Message {
  const common = { id: node.id, includeWhen: node.includeWhen.map(whole) };
  if (node.type === "def") return { ...common, def: numbered("f", node.fields.map(whole)) };
  return { ...common, ...(node.type === "ref" ? refOf(node) : templateOf(node)) };
}

export function inputOf(graph: Graph): Message {
  const { name, nodes, rules, patches, context, details, writesSecret, autoReady, orderedDeletion } = graph;
  const reported = templatesOf(nodes).filter(({ kind, forEach }) => kind !== "ConfigMap" && !forEach);
  return {
    apiVersion: "kro.fn.crossplane.io/v1alpha1",
    kind: "ResourceGraph",
    options: { autoReady, orderedDeletion },
    functions: [{ name: "wrap", params: ["inner"], body: "w${inner}w" }],
    resources: nodes.map(nodeOf),
    status: Object.fromEntries(reported.map((node) => [node.id, whole({ is: "status", node })])),
    validations: rules.map(({ severity, of }) => ({
      severity,
      expression: `\${${cel(of)} != "bad"${severity === "Warning" ? " && !schema.spec.broken" : ""}}`,
      message: `${whole(of)} will not do`,
    })),
    patches: patches.map(({ kind, form, value }, index) => ({
      target: { kind },
      ...(form === "body"
        ? { body: { metadata: { annotations: { [`${name}${index}`]: whole(value) } } } }
        : { set: [{ path: `metadata.annotations.${name}${index}`, value: whole(value) }] }),
    })),
    ...(context && { context: { [name]: whole(context) } }),
    connectionDetails: numbered(name, details.map(whole)),
    ...(writesSecret && { writeConnectionSecretToRef: { name: "connection", namespace: "default" } }),
  };
}
