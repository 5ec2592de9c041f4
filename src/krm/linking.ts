// Finding a module takes I/O, which this folder leaves to its caller.
import { InputError } from "../basics";
import type { Diagnostic } from "../graph";
import type { JsonObject } from "../json";
import { fileOf, isModule, type ListItem } from "./items";
import { krmFailure } from "./results";

/** An object of the ResourceList, with the path of its file if kpt or kustomize has given that. */
export interface FiledObject {
  readonly object: JsonObject;
  readonly path: string | undefined;
}

export interface LinkedGraph {
  /** Each of its imports has a `source`. */
  readonly graph: JsonObject;
  /** Where a mistake is written, if that is in a module's own file. */
  placeInModule(diagnostic: Diagnostic): string | undefined;
}

/** `modules` are those among the items. Throws `InputError`. */
export type Link = (graph: FiledObject, modules: readonly FiledObject[]) => Promise<LinkedGraph>;

export async function linkedGraph(graph: ListItem, items: readonly ListItem[], link: Link): Promise<LinkedGraph> {
  const filed = (item: ListItem): FiledObject => ({ object: item.seen, path: fileOf(item)?.path });
  try {
    return await link(filed(graph), items.filter(isModule).map(filed));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // A result names the graph's own file by itself.
    throw krmFailure(error.place === fileOf(graph)?.path ? error.reason : error.message, graph);
  }
}
