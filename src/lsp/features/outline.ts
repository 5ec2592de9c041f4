import { SymbolKind, type DocumentSymbol } from "vscode-languageserver";
import type { Range } from "../../basics";
import { listAt, textAt, type Json } from "../../json";
import { compositionOrOperationOf, isModule, isTestFile, type Located } from "../../offline";
import { kindOfNode } from "../subjects/compiled-graph";
import { rangeIn } from "../text/places";
import type { YamlFile } from "../text/yaml-file";

/** The imports, functions and nodes of a file, or its tests. With several graphs, each is under its step's name. */
export function outlineOf(file: YamlFile): DocumentSymbol[] {
  const graphs = file.objects.flatMap((object) => {
    const isWhole = isModule(object) || isTestFile(object);
    const name = textAt(object.value, "metadata", "name") ?? String(object.value.kind);
    const steps = isWhole ? [{ name, input: object }] : (compositionOrOperationOf(object)?.steps ?? []);
    return steps.map(({ name, input }) => ({ name, ...symbolsOf(file, object, input) }));
  });
  if (graphs.length === 1) return graphs.flatMap(({ children }) => children);
  return graphs.map((graph) => ({ ...graph, name: graph.name.trim() || "graph", kind: SymbolKind.Namespace }));
}

function symbolsOf(
  file: YamlFile,
  object: Located,
  graph: Located,
): Pick<DocumentSymbol, "range" | "selectionRange"> & { children: DocumentSymbol[] } {
  const { source } = file;
  const extentOf = ({ path }: Located<Json>): Range => {
    const { start = 0, end = 0 } = file.nodeAt(object, path) ?? {};
    return { start, end: start + source.text.slice(start, end).trimEnd().length };
  };
  const symbolsIn = (
    section: string,
    key: string,
    describe: (entry: Located<Json>) => [SymbolKind, string?],
  ): DocumentSymbol[] =>
    graph
      .at(section)
      .items()
      .flatMap((entry) => {
        const name = textAt(entry.value, key);
        if (!name?.trim()) return [];
        const [kind, detail] = describe(entry);
        const whole = extentOf(entry);
        const named = extentOf(entry.at(key));
        // The protocol wants the name inside the whole, and through an alias it is written elsewhere.
        const isInside = whole.start <= named.start && named.end <= whole.end;
        return {
          name,
          kind,
          detail,
          range: rangeIn(source, whole),
          selectionRange: rangeIn(source, isInside ? named : whole),
        };
      });
  const children = [
    ...symbolsIn("imports", "name", ({ value }) => [SymbolKind.Package, textAt(value, "from")]),
    ...symbolsIn("functions", "name", ({ value }) => [SymbolKind.Function, `(${listAt(value, "params").join(", ")})`]),
    ...symbolsIn("resources", "id", describeNode),
    ...symbolsIn("tests", "name", () => [SymbolKind.Method]),
  ];
  const { start, end } = extentOf(graph);
  return { range: rangeIn(source, { start, end }), selectionRange: rangeIn(source, { start, end: start }), children };
}

function describeNode(node: Located<Json>): [SymbolKind, string?] {
  const module = textAt(node.value, "module");
  if (module !== undefined) return [SymbolKind.Module, module];
  if (node.at("def").value !== null) return [SymbolKind.Variable, "def"];
  return [node.at("template").value === null ? SymbolKind.Interface : SymbolKind.Object, kindOfNode(node)?.kind];
}
