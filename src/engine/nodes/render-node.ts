import { within, type TemplateNode } from "../../graph";
import { objectAt, type JsonObject } from "../../json";
import { RunFrame } from "../expressions/frame";
import { renderValue } from "../expressions/render-value";
import { withIndexLabel } from "../keys";
import { fieldsFilledBy, type FieldPattern } from "../secrets/fields";
import { isUnresolved, type Unresolved } from "../unresolved";
import { checkDependencies } from "./dependencies";
import type { Item } from "./items";
import type { NodeResolver } from "./resolver";

export interface RenderedItem extends Item {
  readonly resource: JsonObject;
  readonly secrets: readonly FieldPattern[];
}

/** Renders all of a template's resources. If one expression of one item waits, every item waits. */
export function findRendered(resolver: NodeResolver, node: TemplateNode): readonly RenderedItem[] | Unresolved {
  const inclusion = resolver.inclusion.of(node);
  if (inclusion !== true) return inclusion;
  const items = checkDependencies(resolver, node.dependencies) ?? resolver.items.of(node);
  if (isUnresolved(items)) return items;
  const rendered: RenderedItem[] = [];
  for (const [index, { key, secretKey, locals }] of items.entries()) {
    const frame = new RunFrame(resolver, locals);
    const object = renderValue(node.body, frame) as JsonObject | Unresolved;
    if (isUnresolved(object)) return object;
    const resource = node.many ? withIndexLabel(withTextLabels(resolver, node, object), String(index)) : object;
    rendered.push({ key, secretKey, locals, resource, secrets: fieldsFilledBy(frame.secretExpressions, node.body) });
  }
  return rendered;
}

/** Treats an item's labels as function-kro does: a null becomes empty text, and any other value that is not text drops them all. */
function withTextLabels(resolver: NodeResolver, node: TemplateNode, object: JsonObject): JsonObject {
  const metadata = objectAt(object, "metadata");
  const written = Object.entries(objectAt(metadata, "labels") ?? {});
  if (written.every(([, value]) => typeof value === "string")) return object;
  const labels = written.map(([key, value]) => [key, value ?? ""] as const);
  if (labels.every(([, value]) => typeof value === "string")) {
    return { ...object, metadata: { ...metadata, labels: Object.fromEntries(labels) } };
  }
  if (resolver.warnings.at(-1)?.diagnostic.place.id !== node.id) {
    const place = within(node.place, "template", "metadata", "labels");
    const message = "A label is not text, so the item gets none of its labels.";
    const diagnostic = { code: "type-mismatch", place, message, hint: "Convert it with string(...)." } as const;
    resolver.warnings.push({ reason: "LabelsDropped", diagnostic });
  }
  return { ...object, metadata: { ...metadata, labels: {} } };
}
