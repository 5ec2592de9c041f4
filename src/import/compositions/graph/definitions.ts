import { NAMESPACES } from "../../../cel";
import { compileInput } from "../../../graph";
import { jsonEquals, type JsonObject } from "../../../json";
import { GRAPH_KIND } from "../../graph-step";
import { draftOf, leaf, mapOf, withComments, type Draft } from "../drafts/draft";
import { lastKey, type FieldPath } from "../input/field-path";
import { isIdentifier, type Expression } from "../values/expression";
import { camelCase, capitalized, freeName } from "../values/names";
import { written } from "../values/text";

/** An id with one of these names would hide what expressions mean by it. */
const TYPE_NAMES = ["string", "list", "map", "type", "int", "double", "bool", "bytes"];

function isId(id: string): boolean {
  if (TYPE_NAMES.includes(id) || NAMESPACES.has(id)) return false;
  const graph = { ...GRAPH_KIND, resources: [{ id, def: 0 }] };
  return compileInput(graph, { composite: undefined, schemaOf: () => undefined }).kind === "compiled";
}

/** The ids of one graph, and its defs. */
export class Definitions {
  private readonly ids = new Set<string>();
  private readonly tables: { readonly id: string; readonly entries: JsonObject; readonly draft: Draft }[] = [];
  private readonly values = new Map<string, { readonly name: string; readonly draft: Draft }>();
  private valuesId: string | undefined;

  /** Takes the first of these ids that is valid and free. */
  claim(...wanted: string[]): string {
    const id = freeName(wanted, (id) => !this.ids.has(id) && isId(id));
    this.ids.add(id);
    return id;
  }

  /** The id of a def that holds a lookup table. Equal tables share one. */
  table(entries: JsonObject, target: FieldPath, input: Expression, draft = draftOf(entries)): string {
    const known = this.tables.find((table) => jsonEquals(table.entries, entries));
    if (known) return known.id;
    const gives = wordFor(target);
    const takes = camelCase(input.name ?? "value");
    const id = this.claim(gives === takes ? `${gives}Table` : `${gives}By${capitalized(takes)}`);
    this.tables.push({ id, entries, draft });
    return id;
  }

  /** Names a value, and gives the expression that reads it. */
  named(value: Expression, target: FieldPath): Expression {
    this.valuesId ??= this.claim("common", "shared");
    const source = written(value);
    const names = [...this.values.values()].map(({ name }) => name);
    const word = wordFor(target);
    const longer = camelCase(`${lastKey(target.slice(0, -1))} ${word}`);
    const isFree = (name: string): boolean => !names.includes(name) && isIdentifier(name);
    const entry = this.values.get(source) ?? { name: freeName([word, longer], isFree), draft: leaf(value) };
    this.values.set(source, entry);
    const { shape, isDyn, isOptional } = value;
    return { cel: `${this.valuesId}.${entry.name}`, shape, isDyn, isOptional, isRead: true };
  }

  /** The named values are fields of one def, so none of them can read another. */
  canName({ cel }: Expression): boolean {
    return ![...this.values.values()].some(({ name }) => cel.includes(`${this.valuesId}.${name}`));
  }

  /** The defs that the rest of the graph reads. A patch that a later one has overwritten may leave one unread. */
  nodes(graphText: string): Draft[] {
    const isRead = (name: string, within: string): boolean => new RegExp(`\\b${name}\\b`).test(within);
    const values = [...this.values].filter(([, { name }]) => isRead(`${this.valuesId}\\.${name}`, graphText));
    const allText = graphText + values.map(([source]) => source).join();
    const node = (id: string, def: Draft): Draft =>
      withComments(mapOf({ id: draftOf(id), def: { ...def, above: [] } }), def.above ?? []);
    const fields = mapOf(Object.fromEntries(values.map(([, { name, draft }]) => [name, draft])));
    return [
      ...this.tables.filter(({ id }) => isRead(id, allText)).map(({ id, draft }) => node(id, draft)),
      ...(this.valuesId && values.length > 0 ? [node(this.valuesId, fields)] : []),
    ];
  }
}

/** `metadata.annotations[crossplane.io/external-name]` gives `externalName`, and `secretRef.name` gives `secretName`. */
function wordFor(target: FieldPath): string {
  const [last = "value", parent = ""] = target.filter((step) => typeof step === "string").toReversed();
  const word = last.split("/").at(-1) ?? last;
  if (!["name", "namespace", "key", "id"].includes(word) || parent === "metadata") return camelCase(word);
  return camelCase(`${parent.replace(/^write|(To)?Ref$|^forProvider$|^spec$/g, "")} ${word}`);
}
