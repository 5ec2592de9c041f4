import { within, type TemplateNode } from "../../graph";
import { objectAt, type JsonObject } from "../../json";
import { RunFrame } from "../expressions/frame";
import { renderValue, secretFields } from "../expressions/render-value";
import { withIndexLabel } from "../keys";
import type { FieldPattern } from "../outcome";
import { isUnresolved, type Unresolved } from "../unresolved";
import { inclusionOf } from "./inclusion";
import { membersOf, type Item } from "./items";
import { checkDependencies } from "./readiness";
import { fact, type NodeResolver } from "./resolver";

export interface RenderedMember extends Item {
  readonly resource: JsonObject;
  readonly secrets: readonly FieldPattern[];
}

/** All of a template's resources. One expression that waits withholds every item. */
export const renderingOf = fact((run, node: TemplateNode): readonly RenderedMember[] | Unresolved => {
  const inclusion = inclusionOf(run, node);
  const members = inclusion !== true ? inclusion : (checkDependencies(run, node.needs) ?? membersOf(run, node));
  if (isUnresolved(members)) return members;
  const rendered: RenderedMember[] = [];
  for (const [index, { key, secretKey, locals }] of members.entries()) {
    const frame = new RunFrame(run, locals);
    const object = renderValue(node.body, frame) as JsonObject | Unresolved;
    if (isUnresolved(object)) return object;
    const resource = node.many ? withIndexLabel(withTextLabels(run, node, object), String(index)) : object;
    rendered.push({ key, secretKey, locals, resource, secrets: secretFields(node.body, frame) });
  }
  return rendered;
});

/** function-kro reads an item's labels as text to add its own: a null is empty, and any other value loses them all. */
function withTextLabels(run: NodeResolver, node: TemplateNode, object: JsonObject): JsonObject {
  const metadata = objectAt(object, "metadata");
  const written = Object.entries(objectAt(metadata, "labels") ?? {});
  if (written.every(([, value]) => typeof value === "string")) return object;
  const labels = written.map(([key, value]) => [key, value ?? ""] as const);
  if (labels.every(([, value]) => typeof value === "string")) {
    return { ...object, metadata: { ...metadata, labels: Object.fromEntries(labels) } };
  }
  if (run.warnings.at(-1)?.place.id !== node.id) {
    const place = within(node.place, "template", "metadata", "labels");
    const message = "A label is not text, so the item gets none of its labels.";
    run.warnings.push({ code: "type-mismatch", place, message, hint: "Convert it with string(...)." });
  }
  return { ...object, metadata: { ...metadata, labels: {} } };
}
