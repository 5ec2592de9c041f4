import { reachable } from "../../basics";
import { expressionsIn, type Expression, type Node, type TemplateNode, type VariableRef } from "../../graph";
import { isSecret } from "../../kube";
import { fact, type NodeResolver } from "../nodes/resolver";

// A live resource that was not rendered has run no expression, so only the graph can say where its names came from.

export const hasSecretName = fact((run, { forEach, name, namespace }: TemplateNode): boolean =>
  mayReadSecret(run, [...forEach, ...expressionsIn(name), ...expressionsIn(namespace)]),
);

export const hasSecretKey = fact((run, node: TemplateNode): boolean =>
  node.key ? mayReadSecret(run, [...node.forEach, ...expressionsIn(node.key)]) : node.many && hasSecretName(run, node),
);

function mayReadSecret(run: NodeResolver, expressions: readonly Expression[]): boolean {
  const throughDefs = reachable(expressions, ({ needs, reads }) => {
    run.budget.spend(16 + 4 * reads.length);
    return needs.flatMap((index) => expressionsOfDef(run.node(index)));
  });
  return [...throughDefs].some(({ reads }) => reads.some((source) => isSecretSource(run, source)));
}

function expressionsOfDef(node: Node): Expression[] {
  if (node.kind === "def") return expressionsIn(node.value);
  return node.kind === "def-list" ? [...node.forEach, ...node.fields.flatMap(({ value }) => expressionsIn(value))] : [];
}

function isSecretSource(run: NodeResolver, source: VariableRef): boolean {
  if ("index" in source) {
    const node = run.node(source.index);
    return source.kind === "connection-details" || ("type" in node && isSecret(node.type));
  }
  if (source.kind !== "observed" && source.kind !== "desired") return false;
  const resources = source.kind === "observed" ? run.snapshot.live : run.snapshot.earlier.resources;
  run.budget.spend(resources.size);
  return [...resources.values()].some(({ resource }) => isSecret(resource));
}
