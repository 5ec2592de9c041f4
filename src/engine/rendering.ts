import type { JsonObject } from "../cel/json";
import type { TemplateNode } from "../graph/plan";
import { RunFrame } from "./frame";
import { isHalt, type Halt } from "./halt";
import { inclusionOf } from "./inclusion";
import { membersOf, type Member } from "./members";
import { withIndexLabel } from "./objects";
import type { FieldPattern } from "./outcome";
import { gate } from "./readiness";
import { render, secretFields } from "./render";
import { fact } from "./run";

export interface RenderedMember extends Member {
  readonly resource: JsonObject;
  readonly secrets: readonly FieldPattern[];
}

/** All of a template's resources. One expression that waits withholds every item. */
export const renderingOf = fact((run, node: TemplateNode): readonly RenderedMember[] | Halt => {
  const inclusion = inclusionOf(run, node);
  const members = inclusion !== true ? inclusion : (gate(run, node.needs) ?? membersOf(run, node));
  if (isHalt(members)) return members;
  const rendered: RenderedMember[] = [];
  for (const [index, { key, secretKey, locals }] of members.entries()) {
    const frame = new RunFrame(run, locals);
    const object = render(node.body, frame) as JsonObject | Halt;
    if (isHalt(object)) return object;
    const resource = node.many ? withIndexLabel(object, String(index)) : object;
    rendered.push({ key, secretKey, locals, resource, secrets: secretFields(node.body, frame) });
  }
  return rendered;
});
