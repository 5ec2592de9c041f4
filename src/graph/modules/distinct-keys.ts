// The checks that prefixes tell the resources of modules apart, as far as that can be seen when compiling.
import { reachable } from "../../basics";
import { jsonEquals } from "../../json";
import { dependenciesOfAll, type Compilation } from "../compilation";
import { COMPILE_COST } from "../costs";
import { excerpt } from "../diagnostic";
import { localId, usesAround } from "../ids";
import { isDef, type ModuleUse, type TemplateNode } from "../plan";

/** Checks the keys of the modules' templates, once all nodes are compiled. */
export function checkKeysDiffer(compilation: Compilation, templates: readonly TemplateNode[]): void {
  checkInstancesDiffer(compilation, templates);
  checkCollectionsDiffer(compilation, templates);
}

function checkInstancesDiffer(compilation: Compilation, templates: readonly TemplateNode[]): void {
  const reported = new Set<number>();
  for (const template of templates) {
    if (template.use?.repetition === undefined) continue;
    const read = defsReadBy(compilation, dependenciesOfAll([template.use.computedPrefix, template.key]));
    for (const use of usesAround(template.use)) {
      if (isReportedToLackPrefix(compilation, use)) continue;
      const gate = compilation.nodes[use.gate ?? -1];
      use.iterators.forEach((index, slot) => {
        const dimension = gate?.kind === "def-list" ? gate.forEach[slot] : undefined;
        if (read.has(index) || reported.has(index) || dimension === undefined) return;
        reported.add(index);
        const message = `The iterator "${dimension.name}" must appear in keyPrefix, or reach the key of "${template.id}". Otherwise two instances could have the same resource.`;
        compilation.report({ code: "unused-iterator", place: { ...dimension.list.place, inKey: true }, message });
      });
    }
  }
}

function isReportedToLackPrefix({ diagnostics }: Compilation, use: ModuleUse): boolean {
  return diagnostics.some(({ code, place }) => code === "missing-key" && jsonEquals(place.path, use.place.path));
}

function defsReadBy(compilation: Compilation, dependencies: readonly number[]): Set<number> {
  return reachable(dependencies, (index) => {
    const node = compilation.nodes[index];
    const next = isDef(node) ? node.dependencies : [];
    compilation.budget.spend(COMPILE_COST.ancestor + COMPILE_COST.edge * next.length);
    return next;
  });
}

/** A collection knows its live items by how their keys start, so two that start alike would take each other's. */
function checkCollectionsDiffer(compilation: Compilation, templates: readonly TemplateNode[]): void {
  const byStem = new Map<string, TemplateNode>();
  for (const template of templates) {
    const { id, many, key, use } = template;
    if (!many || key || use?.computedPrefix) continue;
    const stem = `${use?.keyPrefix.join("") ?? ""}${localId(id)}`;
    compilation.budget.spend(stem.length);
    const other = byStem.get(stem);
    if (other === undefined) {
      byStem.set(stem, template);
      continue;
    }
    const place = (use ?? other.use)?.place ?? template.place;
    compilation.report({ code: "invalid-key", place, message: sameStem(other, template, `"${excerpt(stem)}-"`) });
  }
}

export function sameStem(first: TemplateNode, second: TemplateNode, shown: string): string {
  const both = first === second ? `Two instances of "${first.id}"` : `"${first.id}" and "${second.id}"`;
  return `${both} are collections whose keys all start with ${shown}. Give each a keyPrefix of its own.`;
}
