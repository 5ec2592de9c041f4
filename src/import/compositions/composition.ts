// Converts the steps of one Composition, or its `mode: Resources`.
import { textAt } from "../../json";
import { isNativeComposition, patchStepsOf, type Located } from "../../offline";
import { FUNCTION_NAME } from "../graph-step";
import { draftOf, listOf, mapOf, withComments, type Draft, type MapDraft } from "./drafts/draft";
import type { Findings, Place } from "./findings";
import type { Surroundings } from "./graph/conversion";
import { convert } from "./graph/convert";
import { readOriginal, type Original } from "./input/original";
import { Reader } from "./input/reader";
import type { Edit } from "./text/edit";
import type { Layout } from "./text/layout";
import { freeName } from "./values/names";

export interface Importing extends Pick<Surroundings, "schemas" | "xr" | "isLegacyXr"> {
  readonly layout: Layout;
  readonly findings: Findings;
}

const functionOf = (step: Place): string => textAt(step.value, "functionRef", "name") ?? "";
const isAutoReady = (step: Place): boolean => /auto-?ready/i.test(functionOf(step));

/** These neither compose nor write to the XR's status. */
const isBystander = (step: Place): boolean =>
  isAutoReady(step) ||
  /^(environmentconfigs|sequencer|extra-resources)\.fn\.crossplane\.io\//.test(
    textAt(step.value, "input", "apiVersion") ?? "",
  );

export function editsOf(composition: Located, importing: Importing): Edit[] {
  const spec = composition.at("spec");
  if (isNativeComposition(composition)) return nativeEdits(spec, importing);
  return pipelineEdits(spec, patchStepsOf(composition), importing);
}

const stepOf = (name: string, functionName: string, input?: Draft): MapDraft =>
  mapOf({ step: draftOf(name), functionRef: mapOf({ name: draftOf(functionName) }), input });

/** The comments that belong to nothing in the graph go above its `resources`. */
function withLastComments(graph: Draft, comments: readonly string[]): Draft {
  const { entries } = graph as MapDraft;
  const key = entries.has("resources") ? "resources" : "kind";
  return {
    ...(graph as MapDraft),
    entries: new Map(entries).set(key, withComments(entries.get(key) as Draft, comments)),
  };
}

const removal = (at: Place): Edit => ({ at, entries: mapOf({}) });

function nativeEdits(spec: Place, importing: Importing): Edit[] {
  const { layout, findings } = importing;
  if (spec.at("pipeline").items().length > 0) {
    findings.note(
      spec.at("pipeline"),
      "no-effect",
      "With mode: Resources these steps never ran, so they are left out.",
    );
  }
  // `resources` is last, so that the new `mode` and `pipeline` come once the old ones are gone.
  const replaced = ["mode", "pipeline", "environment", "patchSets", "resources"]
    .map((key) => spec.at(key))
    .filter((at) => layout.entryOf(at));
  for (const at of replaced) layout.releaseEntry(at);
  const read = new Reader(true, findings);
  const original = readOriginal(read, spec);
  const alone = { earlier: [], isPreceded: false, isFollowed: false, isFollowedByAutoReady: false };
  const before = environmentStep(spec, importing);
  const { graph } = convert(original, { ...importing, ...alone }, read, layout);
  const step = withComments(
    stepOf("resources", FUNCTION_NAME, withLastComments(graph, layout.takeRest(...before, graph))),
    namingStep(original, findings),
  );
  const entries = mapOf({ mode: draftOf("Pipeline"), pipeline: listOf([...before, step]) });
  return replaced.map((at) => (at.path.at(-1) === "resources" ? { at, entries } : removal(at)));
}

/** Crossplane knows unnamed resources by their position, which a pipeline cannot. */
function namingStep({ resources }: Original, findings: Findings): string[] {
  const unnamed = resources.filter(({ isNamed }) => !isNamed);
  const [first] = unnamed;
  if (!first) return [];
  const names =
    unnamed.length > 3 && unnamed.length === resources.length
      ? `resource-0 to ${unnamed.at(-1)?.key}`
      : unnamed.map(({ key }) => key).join(", ");
  const step = `name the resources of the old Composition ${names}, in their order. Apply that, and let every XR reconcile once.`;
  return asComment(
    findings.beforeSwitch(
      first.at,
      "This resource has no name, and a pipeline fails on a live resource that has none.",
      step,
    ),
  );
}

const asComment = (text: string): string[] => (text.match(/\S.{0,95}(?=\s|$)|\S+/g) ?? []).map((line) => `# ${line}`);

/** Crossplane 1.18 dropped `spec.environment`, and a function now selects the EnvironmentConfigs. */
function environmentStep(spec: Place, { layout, findings }: Importing): Draft[] {
  const environment = spec.at("environment");
  const field = (...path: string[]): Draft | undefined =>
    environment.at(...path).value === null ? undefined : layout.draftOf(environment.at(...path));
  const environmentConfigs = field("environmentConfigs");
  const defaultData = field("defaultData");
  if (!environmentConfigs && !defaultData) return [];
  const resolution = field("policy", "resolution");
  const input = mapOf({
    apiVersion: draftOf("environmentconfigs.fn.crossplane.io/v1beta1"),
    kind: draftOf("Input"),
    spec: mapOf({ defaultData, environmentConfigs, policy: resolution && mapOf({ resolution }) }),
  });
  const message =
    "Crossplane 1.18 has no spec.environment, so it has become a step, which selects anew in every reconcile.";
  const comment = findings.beforeSwitch(environment, message, "install function-environment-configs.");
  return [withComments(stepOf("environment-configs", "function-environment-configs", input), asComment(comment))];
}

function ourFunctionRef(at: Place, layout: Layout): Draft {
  layout.releaseEntry(at);
  const origin = layout.takeAround(at);
  return { ...mapOf({ name: { ...draftOf(FUNCTION_NAME), ...layout.takeAround(at.at("name")) } }), ...origin };
}

function pipelineEdits(spec: Place, converted: readonly Place[], importing: Importing): Edit[] {
  const { layout, findings } = importing;
  const steps = spec.at("pipeline").items();
  const read = new Reader(false, findings);
  const earlier: Original[] = [];
  const edits: Edit[] = [];
  let unjudged: Place | undefined;
  for (const step of converted) {
    const index = Number(step.path.at(-1));
    const input = step.at("input");
    layout.releaseEntry(input);
    const functionRef = ourFunctionRef(step.at("functionRef"), layout);
    const original = readOriginal(read, input);
    const neighbours = {
      earlier: [...earlier],
      isPreceded: !steps.slice(0, index).every(isBystander),
      isFollowed: !steps.slice(index + 1).every(isBystander),
      isFollowedByAutoReady: steps.slice(index + 1).some(isAutoReady),
    };
    const result = convert(original, { ...importing, ...neighbours }, read, layout);
    earlier.push(original);
    unjudged ??= result.unjudged;
    const environment = spec.at("environment");
    const comments =
      environment.value === null
        ? []
        : asComment(findings.beforeSwitch(environment, "Crossplane 1.18 has no spec.environment.", MOVE_ENVIRONMENT));
    const rest = layout.takeRest(functionRef, result.graph);
    edits.push(
      { at: step.at("functionRef"), entries: mapOf({ functionRef }) },
      { at: input, entries: mapOf({ input: withLastComments(result.graph, [...rest, ...comments]) }) },
    );
  }
  if (!unjudged) return edits;
  const message =
    "This step marked an earlier step's resource as ready, which a graph cannot. An auto-ready step now does.";
  const comment = asComment(findings.beforeSwitch(unjudged, message, "install function-auto-ready."));
  const name = freeName(["auto-ready"], (name) => steps.every((step) => step.at("step").value !== name));
  const entries = listOf([withComments(stepOf(name, "function-auto-ready"), comment)]);
  return [...edits, { at: steps.at(-1) as Place, entries, isAfter: true }];
}

const MOVE_ENVIRONMENT = "move spec.environment to a first step that runs function-environment-configs.";
