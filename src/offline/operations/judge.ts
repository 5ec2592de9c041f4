// What the API server would refuse in an Operation's writes.
import type { Span } from "../../basics";
import { WATCHED_ID, type TemplateNode } from "../../graph";
import { fieldAt, type JsonObject } from "../../json";
import { identityOfObjection, judgeObject, unnamedInOperation, type KindFacts, type Objection } from "../../judge";
import { kindOf } from "../../kube";
import { nameText, objectNameOf } from "../diff/actions";
import { SecretData } from "../diff/secret-data";
import { spanInPatches, spanInResource } from "../judging/places";
import { findingFor, firstOf, oncePerPlace } from "../judging/wording";
import { otherStepAfter } from "../last-step";
import type { Finding } from "../report/findings";
import type { Operated, OperationRun, Write } from "./run";

export function judgeOperated({ inputs, run, writes }: Operated): Finding[] {
  const data = new SecretData(inputs);
  const mask = (text: string): string => data.maskedWithin(text);
  const found = writes.flatMap((write) => {
    const kind = kindOf(write.sent);
    const position = run.steps.findIndex(({ evaluation }) => {
      const own = evaluation.writes.get(write.key);
      return own !== undefined && !own.passedOn;
    });
    const steps = run.steps.slice(position);
    const [first] = steps;
    if (!kind || position < 0 || !first) return [];
    const objections = objectionsTo(write, inputs.kindFacts(kind)).filter(
      ({ wantsField }) => !wantsField || !otherStepAfter(inputs.composition, first.step),
    );
    const subject = nameText(objectNameOf(write.sent, write.hidesName, data));
    return firstOf(objections).map((objection) => {
      const span = spanOf(objection, write, steps) ?? first.step.input.span();
      return { objection, finding: findingFor(subject, objection, span, { fields: write.secretFields, mask }) };
    });
  });
  return oncePerPlace(found);
}

/** A live object that is written by hand may lack much, so what was wrong with it before is left out. */
function objectionsTo({ sent, live, stored }: Write, facts: KindFacts): Objection[] {
  const judge = (object: JsonObject): Objection[] => judgeObject({ object, old: live, via: "apply" }, facts);
  if (!live) return [...unnamedInOperation(sent, facts), ...judge(sent)];
  const isSent = ({ path }: Objection): boolean => fieldAt(stored, path) !== fieldAt(live, path);
  const known = new Set(judge(live).map(identityOfObjection));
  return judge(stored).filter(
    (objection) =>
      !known.has(identityOfObjection(objection)) || (objection.code === "refused-value" && isSent(objection)),
  );
}

/** `steps` starts with the first that writes the object. */
function spanOf(objection: Objection, { key }: Write, steps: OperationRun["steps"]): Span | undefined {
  const { id, isFetched } = steps[0]?.evaluation.writes.get(key) ?? {};
  const node = steps[0]?.plan.nodes.find((node): node is TemplateNode => node.id === id && node.kind === "template");
  if (node && !isFetched) return spanInResource(objection, node, steps);
  const patches = steps.flatMap(({ step, plan, evaluation }) => {
    const through = evaluation.writes.get(key)?.id ?? WATCHED_ID;
    return plan.patches.flatMap((patch) => (patch.target.ids?.has(through) ? { step, patch } : []));
  });
  return spanInPatches(objection, patches);
}
