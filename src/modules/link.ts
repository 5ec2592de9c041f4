// Gives each import its `source`, all the way down, and remembers which file each one came from.
import { InputError, remembered, type Span } from "../basics";
import { MAX_GRAPH_SIZE, MAX_MODULE_DEPTH } from "../graph";
import { isJsonList, isJsonObject, listAt, objectAt, textAt, type Json, type JsonObject } from "../json";
import { placeOf, printable, type Located } from "../offline";
import { withoutLogin } from "./git/address";
import type { Loader, ModuleFile, Origin } from "./loader";
import type { Lock } from "./lock";
import { SourceError } from "./source-error";

/** Which counts in an import that has both. `source` is what runs; bundling goes by `from`. */
export type Preference = "source" | "from";

/** The imports that led to a graph or a module, from the outermost. */
type Way = readonly { readonly at: Located<Json>; readonly file: ModuleFile | undefined }[];

const NO_MODULE = "This import needs a from, which is text, or a source, which is a map.";
const TOO_DEEP = `Modules nest more than ${MAX_MODULE_DEPTH} deep.`;
const TOO_LARGE =
  `With it, the imports add up to more than ${MAX_GRAPH_SIZE / 2 ** 20} MiB, which no graph may have. ` +
  "A module counts once for each import that leads to it.";

export class Linking {
  /** A module that is imported many times is one object, so imports that multiply cost nothing until they are refused. */
  private readonly linked = new Map<ModuleFile, Located>();

  constructor(
    private readonly loader: Loader,
    private readonly lock: Lock,
    private readonly preference: Preference,
    /** If it is given, an import that fails is noted here and stays as it is written. */
    private readonly failures?: InputError[],
  ) {}

  /** Except in bundling, an import of the wrong shape is left for the compiler to report. Throws `InputError`. */
  async link(importer: Located, origin: Origin, way: Way = []): Promise<Located> {
    const entries = importer.at("imports").items();
    const modules: (Located | undefined)[] = [];
    let size = 0;
    for (const entry of entries) {
      const module = await this.moduleOf(entry, origin, way).catch((error) => this.noteFailure(error));
      size += sizeOf(module?.value ?? null);
      if (module && size > MAX_GRAPH_SIZE) {
        this.noteFailure(refusal(entry, way, TOO_LARGE));
        break;
      }
      modules.push(module);
    }
    return modules.some(Boolean) ? withImported(importer, entries, modules) : importer;
  }

  /** Undefined if the import stays as it is written. */
  async moduleOf(entry: Located<Json>, origin: Origin, way: Way = []): Promise<Located | undefined> {
    const from = textAt(entry.value, "from");
    const source = entry.at("source");
    // What a pushed module has in it is final: its paths meant files of its author's.
    const goesByFrom = source.value === null || (this.preference === "from" && origin.kind !== "oci");
    if (from && goesByFrom) return this.imported(from, entry, origin, way);
    if (!source.isObject()) {
      // Nothing compiles what is bundled, so the cluster would be the first to tell.
      if (this.preference === "from") throw errorAlong(importsOn(way), placeOf(entry.span()), NO_MODULE);
      return undefined;
    }
    const linked = await this.link(source, origin, [...way, { at: entry, file: undefined }]);
    return linked === source ? undefined : linked;
  }

  /** Throws it, unless failures are noted. */
  private noteFailure(error: unknown): undefined {
    if (!this.failures || !(error instanceof InputError)) throw error;
    this.failures.push(error);
    return undefined;
  }

  private async imported(from: string, entry: Located<Json>, origin: Origin, way: Way): Promise<Located> {
    if (way.length >= MAX_MODULE_DEPTH) throw refusal(entry, way, TOO_DEEP);
    const file = await this.loader.load(from, origin, this.lock).catch((error) => {
      if (error instanceof SourceError) throw refusal(entry, way, error.message);
      if (!(error instanceof InputError)) throw error;
      throw errorAlong([...importsOn(way), entry], error.place, error.reason);
    });
    const earlier = way.findIndex((step) => step.file === file);
    if (earlier >= 0) {
      const names = [...way.slice(earlier), { file }].flatMap((step) => step.file?.module.source.name ?? []);
      throw refusal(entry, way, `The imports form a cycle: ${names.join(" -> ")}.`);
    }
    const module = this.linked.get(file) ?? (await this.link(file.module, file.origin, [...way, { at: entry, file }]));
    this.linked.set(file, module);
    if (way.length + nestingOf(module.value) > MAX_MODULE_DEPTH) throw refusal(entry, way, TOO_DEEP);
    return module.replacedBy(module.value, (pointer) => importedAt(module.span(pointer), entry.at("from").span()));
  }
}

function withImported(
  importer: Located,
  entries: readonly Located<Json>[],
  modules: readonly (Located | undefined)[],
): Located {
  const imports = entries.map(({ value }, index) => {
    const module = modules[index];
    return module ? { ...(value as JsonObject), source: module.value } : value;
  });
  return importer.replacedBy({ ...importer.value, imports }, (pointer) => {
    const [section, index, key, ...path] = pointer.path;
    return section === "imports" && key === "source" ? modules[Number(index)]?.span({ ...pointer, path }) : undefined;
  });
}

export function importedAt(span: Span, from: Span): Span {
  return { ...span, importedAt: [...(span.importedAt ?? []), from] };
}

function refusal(entry: Located<Json>, way: Way, cause: string): InputError {
  const from = textAt(entry.value, "from");
  const reason = from === undefined ? cause : `Cannot import ${withoutLogin(from)}. ${cause}`;
  return errorAlong(importsOn(way), placeOf(entry.at("from").span()), reason);
}

/** Those that lead into another file. */
const importsOn = (way: Way): Located<Json>[] => way.flatMap(({ at, file }) => (file ? at : []));

/** The text may quote a stranger's module, so its control characters are replaced. */
function errorAlong(imports: readonly Located<Json>[], place: string, reason: string): InputError {
  const places = imports.map((entry) => placeOf(entry.at("from").span())).reverse();
  const trail = places.length > 0 ? ` Imported at ${places.join(", from ")}.` : "";
  return new InputError(printable(place), printable(reason + trail));
}

const sizes = new WeakMap<object, number>();
const nestings = new WeakMap<object, number>();

/** About the characters of its JSON. A part that is there many times counts each time, and is measured once. */
function sizeOf(value: Json): number {
  if (!isJsonList(value) && !isJsonObject(value)) return String(value).length + 2;
  return remembered(sizes, value, () => {
    const parts = isJsonList(value) ? value : [...Object.keys(value), ...Object.values(value)];
    return parts.reduce((size: number, part) => size + sizeOf(part), 2);
  });
}

/** A module that imports nothing has 1. */
function nestingOf(module: JsonObject): number {
  return remembered(nestings, module, () => {
    const inner = listAt(module, "imports").map((entry) => objectAt(entry, "source"));
    return 1 + inner.reduce((deepest, source) => Math.max(deepest, source ? nestingOf(source) : 0), 0);
  });
}
