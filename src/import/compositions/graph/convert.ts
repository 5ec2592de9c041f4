// Turns one patch-and-transform input into a graph.
import { GRAPH_KIND } from "../../graph-step";
import { draftOf, leaf, listOf, mapOf, unlessEmpty, withComments, type Draft } from "../drafts/draft";
import { keepingWritten, needsPruning, withEscapes } from "../drafts/finish";
import { write } from "../drafts/write";
import { unsupported, type Place } from "../findings";
import type { Original } from "../input/original";
import type { Reader } from "../input/reader";
import type { Layout } from "../text/layout";
import { jsonOf } from "../text/print";
import { constant, test } from "../values/expression";
import { HELPERS } from "../values/helpers";
import { compiled } from "./compiled";
import { connectionDetailsOf, connectionSecretOf } from "./connection";
import { nodesOf, type Conversion, type Node, type Surroundings } from "./conversion";
import { Definitions } from "./definitions";
import { sharedPatch, sharedPatchesOf, targetOf } from "./patch-sets";
import { Patching } from "./patching";
import { hasDefaultCheck, readinessOf } from "./readiness";
import { withoutRepeats } from "./repeats";
import { linksOf } from "./status-links";
import { patchOfEarlier, templateNode, templateOf } from "./templates";

export interface Converted {
  readonly graph: Draft;
  /** A resource of another function whose readiness this step judged. A graph judges only its own. */
  readonly unjudged: Place | undefined;
}

export function convert(original: Original, surroundings: Surroundings, read: Reader, layout: Layout): Converted {
  const { findings } = read;
  const definitions = new Definitions();
  const nodes = nodesOf(original, definitions, surroundings.schemas);
  const conversion: Conversion = { ...surroundings, original, read, findings, layout, definitions, nodes };
  const all = [...nodes.values()];
  const own = all.filter(({ id }) => id !== undefined);
  const ofEarlier = all.filter(({ id }) => id === undefined);
  const headings = new Map(own.map((node) => [node, headingOf(node, layout)]));

  const readiness = new Map(all.map((node) => [node, findings.attempt(() => readinessOf(node, conversion))]));
  const holdsReaders = (node: Node): boolean => readiness.get(node)?.holdsReaders === true;
  const shared = sharedPatchesOf(conversion);
  const sharedPatches = shared.flatMap((each) => findings.attempt(() => sharedPatch(each, conversion)) ?? []);
  const patching = new Patching(conversion, linksOf(conversion, holdsReaders), shared);
  const draftFor = (node: Node): Draft => patching.drafts.get(node) as Draft;
  const rendered = new Map(all.map((node) => [node, { draft: draftFor(node), holdsReaders: holdsReaders(node) }]));
  const connectionDetails = connectionDetailsOf(conversion, rendered);
  const secret =
    connectionDetails && !surroundings.isLegacyXr
      ? findings.attempt(() => connectionSecretOf(connectionDetails, conversion))
      : undefined;

  const { templates, restoring, prunes } = templatesOf(own, draftFor);
  const resources = withoutRepeats(templates, definitions).map((template, at): Draft => {
    const node = own[at] as Node;
    const parts = { template, readyWhen: readiness.get(node)?.readyWhen, awaited: patching.awaited.get(node) ?? [] };
    const entry = templateNode(node, parts, conversion);
    return { ...entry, above: [...(headings.get(node) ?? []), ...(entry.above ?? [])] };
  });
  const edits = ofEarlier.flatMap((node) => patchOfEarlier(node, draftFor(node), conversion) ?? []);
  const rules = patching.rules.map(({ condition, message }) =>
    mapOf({ expression: leaf(test(condition)), message: draftOf(message) }),
  );
  if (secret?.gate) resources.push(secret.gate);
  const sections = {
    validations: unlessEmpty(listOf(rules)),
    resources: listOf(resources),
    patches: unlessEmpty(listOf([...restoring, ...sharedPatches, ...edits])),
    status: findings.attempt(() => patching.status.finish()),
    context: surroundings.isFollowed ? patching.environment.context() : undefined,
    connectionDetails,
    writeConnectionSecretToRef: secret?.reference,
  };
  const defs = definitions.nodes(JSON.stringify(jsonOf(mapOf(sections))));
  const body = { ...sections, resources: unlessEmpty(listOf([...defs, ...resources])) };
  const isLeftToHealth = !surroundings.isFollowedByAutoReady && own.some((node) => !readiness.get(node)?.readyWhen);
  const isOn = (flag: boolean): Draft | undefined => (flag ? draftOf(true) : undefined);
  const graph = mapOf({
    apiVersion: draftOf(GRAPH_KIND.apiVersion),
    kind: draftOf(GRAPH_KIND.kind),
    options: unlessEmpty(mapOf({ autoReady: isOn(isLeftToHealth), pruneEmpty: isOn(prunes) })),
    functions: helpersIn(JSON.stringify(jsonOf(mapOf(body)))),
    ...body,
  });
  const unjudged = ofEarlier.filter((node) => findings.attempt(() => isUnjudged(node, conversion)));
  return {
    graph: findings.hasErrors ? graph : compiled(withEscapes(graph), conversion),
    unjudged: unjudged[0]?.last.at,
  };
}

/** What stands above a resource stays above its node. */
function headingOf({ resources: [first] }: Node, layout: Layout): string[] {
  if (!first) return [];
  const blank = layout.followsBlankLine(first.at) ? [""] : [];
  return [...blank, ...layout.takeHeading(first.at)];
}

function templatesOf(
  nodes: readonly Node[],
  draftFor: (node: Node) => Draft,
): { templates: Draft[]; restoring: Draft[]; prunes: boolean } {
  const templates = nodes.map((node) => templateOf(draftFor(node)));
  if (!templates.some(needsPruning)) return { templates, restoring: [], prunes: false };
  const restoring: Draft[] = [];
  const kept = nodes.map((node, at) => {
    let body: Draft | undefined;
    const template = keepingWritten(templates[at] as Draft, (path) => {
      body = write(body, { at: node.last.at, path, value: constant({}) });
    });
    if (body) {
      restoring.push(withComments(mapOf({ target: targetOf([node]), body }), ["# This stays even if it is empty."]));
    }
    return template;
  });
  return { templates: kept, restoring, prunes: true };
}

function helpersIn(graphText: string): Draft | undefined {
  const called = Object.entries(HELPERS).filter(([name]) => new RegExp(`(?<![.\\w])${name}\\(`).test(graphText));
  const functions = called.map(([name, { about, params, body }]) =>
    withComments(
      mapOf({ name: draftOf(name), params: { ...listOf(params.map(draftOf)), isFlow: true }, body: leaf(test(body)) }),
      [`# ${about}`],
    ),
  );
  return unlessEmpty(listOf(functions));
}

/** A resource with no base has its readiness judged anew. That changes nothing if the same check has judged it before. */
function isUnjudged({ key, last }: Node, { earlier, isFollowedByAutoReady }: Conversion): boolean {
  const before = earlier.flatMap(({ resources }) => resources).findLast((resource) => resource.key === key);
  const checksOf = ({ at }: typeof last): string => JSON.stringify(at.at("readinessChecks").value);
  if (before && checksOf(before) === checksOf(last)) return false;
  if (hasDefaultCheck(last) && (!before || hasDefaultCheck(before))) return !before && !isFollowedByAutoReady;
  const hint = "Give the step that has the resource's base the same readinessChecks as this one.";
  throw unsupported(last.at, "A graph cannot judge anew whether an earlier step's resource is ready.", hint);
}
