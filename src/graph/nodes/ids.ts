import { excerpt, within, type Place } from "../diagnostic";
import type { Scope } from "../expressions/scope";
import type { Dependencies } from "../plan";

/** The indexes of the nodes with these ids. */
export function resolveIds(
  { compilation }: Scope,
  ids: readonly string[] | null | undefined,
  place: Place,
): Dependencies {
  return (ids ?? []).flatMap((id, position) => {
    const node = compilation.declared.get(id);
    if (node !== undefined) return node.index;
    const message = `No resource has the id "${excerpt(id)}".`;
    const hint = id.includes("${")
      ? "Write the id alone, without ${}."
      : compilation.didYouMean(id, compilation.declared.keys());
    compilation.report({ code: "unknown-name", place: within(place, position), message, hint });
    return [];
  });
}
