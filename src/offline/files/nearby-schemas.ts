// The schemas that a graph is checked against, where no XR and no cluster says which.
import { dirname, resolve, sep } from "node:path";
import { objectAt, type JsonObject } from "../../json";
import { chooseSchemas, isXrd, type ChosenSchemas } from "../../schema";
import { compositionOf, isModule, type Composition } from "./composition";
import type { Located } from "./documents";
import { pulledSchemas } from "./pulled";

/** `found` lie among the user's files. `given` are those that flags name, and win. */
export function nearbySchemas(
  { document, operation, compositeKind }: Composition,
  found: readonly Located[],
  given: readonly JsonObject[],
): ChosenSchemas {
  // Two folders may describe one kind differently. The nearer wins, and an XRD over what was made from it.
  const nearest = (runsOverFiles(document) ? [] : found)
    .map(({ source, value }) => ({
      value,
      folder: dirname(source.name),
      nearness: sharedFolders(source.name, document.source.name) + (isXrd(value) ? 0.5 : 0),
    }))
    .sort((a, b) => a.nearness - b.nearness);
  const beside = nearest.filter(({ folder }) => folder === dirname(document.source.name));
  return chooseSchemas({
    xrKind: compositeKind ?? operation?.watchedKind,
    found: [...pulledSchemas(document.source), ...nearest.map(({ value }) => value)],
    given,
    // A module serves any kind of XR, and an Operation has none.
    guessKindFrom: isModule(document) || operation ? [] : [given, beside.map(({ value }) => value)],
  });
}

/** A KRM function sees no schemas but the pulled ones and those of its flag. */
export function isForKrm({ value }: Located): boolean {
  const annotations = Object.keys(objectAt(value, "metadata", "annotations") ?? {});
  return annotations.some((key) => key.startsWith("config.kubernetes.io/"));
}

/** Whether it is a bare graph that kustomize or kpt will run. */
export function runsOverFiles(document: Located): boolean {
  return isForKrm(document) && compositionOf(document)?.steps[0]?.input === document;
}

function sharedFolders(a: string, b: string): number {
  const first = resolve(dirname(a)).split(sep);
  const second = resolve(dirname(b)).split(sep);
  const differing = first.findIndex((folder, at) => folder !== second[at]);
  return differing < 0 ? first.length : differing;
}
