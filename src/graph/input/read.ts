import * as v from "valibot";
import { didYouMean } from "../../basics";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  listAt,
  objectAt,
  textAt,
  type Json,
  type JsonObject,
  type Path,
} from "../../json";
import { distinctKinds, kindOf, type Kind } from "../../kube";
import type { Diagnostic, Place } from "../diagnostic";
import { qualifiedId } from "../ids";
import type { ModuleUse } from "../plan";
import { MAX_GRAPH_DEPTH, MAX_GRAPH_SIZE, MAX_MISTAKES, MAX_MODULE_DEPTH } from "./limits";
import { inputSchema, moduleSchema, type Input } from "./schema";

/** A ResourceGraph, or a module that one imports, whose shape has been checked. */
export interface Graph {
  readonly written: JsonObject;
  /** The path to it from the root of the ResourceGraph. */
  readonly root: Path;
  /** The modules that it imports, by their position in `imports`. */
  readonly sources: ReadonlyMap<number, Graph>;
  /** Those of its modules are here too. */
  readonly diagnostics: readonly Diagnostic[];
  /** The parts that have the wrong shape, as `status` or `resources/2`. The others can still be compiled. */
  readonly broken: ReadonlySet<string>;
}

type ListSection = "imports" | "functions" | "validations" | "resources" | "patches";
type MapSection =
  | "inputs"
  | "output"
  | "outputs"
  | "options"
  | "status"
  | "context"
  | "connectionDetails"
  | "writeConnectionSecretToRef";
type SectionItem<Section extends ListSection> = NonNullable<Input[Section]>[number];

/** valibot cannot stop at a given number of issues, and a graph larger than this could have too many to list. */
const MAX_FULLY_CHECKED = 256 * 1024;

/** `imports`, a position and `source`. */
const STEPS_INTO_MODULE = 3;

export const GRAPH_TOO_LARGE: Diagnostic = {
  code: "graph-too-large",
  place: { path: [] },
  message: `It is larger than ${MAX_GRAPH_SIZE / 1024 / 1024} MiB. Split it into several steps.`,
};

/** The limit on size or depth that a graph is past, if any. */
export function excessOf(written: JsonObject): Diagnostic | undefined {
  return excessAt(sizeOf(written));
}

export function readGraph(written: JsonObject): Graph {
  const size = sizeOf(written);
  const excess = excessAt(size);
  return excess ? unreadable([excess]) : readFile(written, [], size > MAX_FULLY_CHECKED);
}

function unreadable(diagnostics: readonly Diagnostic[]): Graph {
  return { written: {}, root: [], sources: new Map(), diagnostics, broken: new Set() };
}

function readFile(written: JsonObject, root: Path, abortEarly: boolean): Graph {
  const { issues = [] } = v.safeParse(root.length === 0 ? inputSchema : moduleSchema, written, { abortEarly });
  const own = issues.slice(0, MAX_MISTAKES).map((issue) => diagnose(issue, written));
  const broken = own
    .filter(({ code }) => code !== "unknown-key")
    .map(({ place: { path } }) => path.slice(0, typeof path[1] === "number" ? 2 : 1).join("/"));
  const diagnostics = root.length === 0 ? own : own.map((diagnostic) => movedTo(root, diagnostic));
  const hasEnough = (): boolean => diagnostics.length >= (abortEarly ? 1 : MAX_MISTAKES);
  const sources = new Map<number, Graph>();
  for (const [position, entry] of listAt(written, "imports").entries()) {
    const source = objectAt(entry, "source");
    if (source === undefined || hasEnough()) continue;
    const path = [...root, "imports", position, "source"];
    if (path.length / STEPS_INTO_MODULE > MAX_MODULE_DEPTH) {
      const message = `Modules may nest ${MAX_MODULE_DEPTH} deep, and this one is deeper.`;
      diagnostics.push({ code: "graph-too-large", place: { path }, message });
      continue;
    }
    const module = readFile(source, path, abortEarly);
    sources.set(position, module);
    diagnostics.push(...module.diagnostics);
  }
  return hasEnough() ? unreadable(diagnostics) : { written, root, sources, diagnostics, broken: new Set(broken) };
}

/** A module's shape is checked once for all its uses, so the place has no id. */
function movedTo(root: Path, diagnostic: Diagnostic): Diagnostic {
  const { path, inKey } = diagnostic.place;
  return { ...diagnostic, place: { path: [...root, ...path], inKey } };
}

/** The well-formed entries of a list, each with its place. In a module, that names the `use`. */
export function itemsOfSection<Section extends ListSection>(
  graph: Graph,
  section: Section,
  use?: Pick<ModuleUse, "id">,
): [SectionItem<Section>, Place][] {
  return listAt(graph.written, section).flatMap((entry, index): [SectionItem<Section>, Place][] => {
    if (graph.broken.has(`${section}/${index}`)) return [];
    const { id, path } = placeIn(graph.written, [section, index]);
    const place = { id: id === undefined ? use?.id : qualifiedId(use, id), path: [...graph.root, ...path] };
    return [[entry as SectionItem<Section>, place]];
  });
}

/** A top-level map, if it is there and well formed. */
export function sectionOf(graph: Graph, section: MapSection): JsonObject | undefined {
  return graph.broken.has(section) ? undefined : objectAt(graph.written, section);
}

/** The nodes of the graph and of each module that it uses, as they are written. */
export function writtenNodes({ written, sources }: Graph): Json[] {
  const used = usedImports(written);
  const inModules = [...sources].flatMap(([position, module]) => (used.has(position) ? writtenNodes(module) : []));
  return [...listAt(written, "resources"), ...inModules];
}

/** The positions of the imports that a node uses. The others lend only their functions. */
export function usedImports(written: JsonObject): Set<number> {
  const names = new Set(listAt(written, "resources").map((node) => textAt(node, "module")));
  return new Set(listAt(written, "imports").flatMap((entry, at) => (names.has(textAt(entry, "name")) ? at : [])));
}

/** Each kind that the graph composes or reads, once. */
export function kindsIn(graph: Graph): Kind[] {
  const kinds = writtenNodes(graph).flatMap(
    (entry) => kindOf(objectAt(entry, "template") ?? objectAt(entry, "externalRef")) ?? [],
  );
  return distinctKinds(kinds);
}

function placeIn(written: JsonObject, path: Path): Place {
  const [section, index] = path;
  const isNode = section === "resources" && typeof index === "number";
  return { id: isNode ? textAt(listAt(written, section)[index], "id") || undefined : undefined, path };
}

export function diagnose(issue: v.BaseIssue<unknown>, written: JsonObject): Diagnostic {
  const path = (issue.path ?? []).map(({ key }) => key as string | number);
  const key = String(path.at(-1));
  if (issue.type === "never") {
    const known = issue.message.split(" ");
    const hint =
      path.length === 1 && key === "spec" && written.kind !== "ResourceGraphModule"
        ? "A ResourceGraph has no spec: write resources and status at the top level."
        : (didYouMean(key, known) ?? `The keys here are ${known.join(", ")}.`);
    const place = { ...placeIn(written, path), inKey: true };
    return { code: "unknown-key", place, message: "This key is not known.", hint };
  }
  if (issue.input === undefined) {
    return { code: "missing-key", place: placeIn(written, path.slice(0, -1)), message: `"${key}" is required.` };
  }
  return { code: "wrong-shape", place: placeIn(written, path), message: issue.message, hint: shapeHint(issue, path) };
}

function shapeHint({ type, input }: v.BaseIssue<unknown>, path: Path): string | undefined {
  if (type === "array") return 'Start each entry with "- ", even if there is only one.';
  if (type !== "string") return undefined;
  if (typeof input === "boolean" && (path[2] === "includeWhen" || path[2] === "readyWhen")) {
    return `Write \${${input}}.`;
  }
  return typeof input === "object" ? undefined : "Put it in quotes.";
}

/** Roughly its characters, counted only as far as the limit. Infinity when it nests too deep. */
function sizeOf(written: JsonObject): number {
  let size = 0;
  const fits = (value: Json | undefined, depth: number): boolean => {
    size += typeof value === "string" ? value.length + 2 : 8;
    if (depth > MAX_GRAPH_DEPTH || size > MAX_GRAPH_SIZE) return false;
    if (isJsonList(value)) return value.every((item) => fits(item, depth + 1));
    if (!isJsonObject(value)) return true;
    return Object.keys(value).every((key) => fits(key, depth) && fits(getOwn(value, key), depth + 1));
  };
  return fits(written, 0) || size > MAX_GRAPH_SIZE ? size : Infinity;
}

function excessAt(size: number): Diagnostic | undefined {
  if (size <= MAX_GRAPH_SIZE) return undefined;
  if (size < Infinity) return GRAPH_TOO_LARGE;
  return { ...GRAPH_TOO_LARGE, message: `Its maps and lists nest more than ${MAX_GRAPH_DEPTH} deep.` };
}
