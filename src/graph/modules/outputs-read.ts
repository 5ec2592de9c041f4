// A module with `forEach` reads as a list, and `runtime.optional` of any module as an optional. An expression that reads one
// must still depend only on the outputs that it uses. This finds those from its text, and takes all where it cannot tell.
import { groupBy, reachable } from "../../basics";
import { partsOf, type Expr } from "../../cel";
import { isRuntimeCall, textOf } from "../expressions/syntax";

/** The macros whose first argument names each element. Those that give elements of the list again are in the second set. */
const OVER_ELEMENTS = new Set(["map", "all", "exists", "existsOne", "exists_one", "filter", "sortBy"]);
const KEEPING_ELEMENTS = new Set(["filter", "sortBy"]);
const UNWRAPPING = new Set(["value", "orValue"]);

/** The names of the outputs that `root` reads of the module `id`. Undefined means all of them. */
export function outputsRead(root: Expr, id: string, isList: boolean): Set<string> | undefined {
  const parents = new Map<Expr, Expr>();
  const all = [...reachable([root], partsOf)];
  for (const expr of all) for (const part of partsOf(expr)) parents.set(part, expr);
  const idents = groupBy(
    all.filter((expr) => expr.kind === "ident"),
    ({ name }) => name,
  );
  const names = new Set<string>();

  /** Each of these tells whether it has found all that is read of `expr`. */
  const followItem = (expr: Expr): boolean => {
    const parent = parents.get(expr);
    if (parent?.kind === "call") return followOptional(expr, followItem);
    const isIndexed = parent?.kind === "index" && parent.operand === expr;
    const key = isIndexed ? textOf(parent.index) : undefined;
    const name = parent?.kind === "select" ? parent.field : key;
    if (name !== undefined) names.add(name);
    return name !== undefined;
  };
  const followList = (expr: Expr): boolean => {
    const parent = parents.get(expr);
    if (parent?.kind === "index") return parent.operand === expr && followItem(parent);
    if (parent?.kind !== "call") return false;
    if (parent.name === "size" && (parent.target ?? parent.args[0]) === expr) return true;
    const [element] = parent.args;
    const hasOneVariable = parent.name === "map" || parent.args.length === 2;
    if (parent.target !== expr || !OVER_ELEMENTS.has(parent.name) || element?.kind !== "ident" || !hasOneVariable) {
      return followOptional(expr, followList);
    }
    const isInBody = ({ range }: Expr): boolean => range.start >= element.range.end && range.end <= parent.range.end;
    const isBodyKnown = (idents.get(element.name) ?? []).every(
      (use) => !isInBody(use) || isBinder(use) || followItem(use),
    );
    return isBodyKnown && (!KEEPING_ELEMENTS.has(parent.name) || followList(parent));
  };
  const followOptional = (expr: Expr, follow: (value: Expr) => boolean): boolean => {
    const parent = parents.get(expr);
    if (parent?.kind !== "call" || parent.target !== expr) return false;
    return parent.name === "hasValue" || (UNWRAPPING.has(parent.name) && follow(parent));
  };
  const isBinder = (ident: Expr): boolean => {
    const parent = parents.get(ident);
    return parent?.kind === "call" && OVER_ELEMENTS.has(parent.name) && parent.args[0] === ident && !!parent.target;
  };

  const isKnown = (idents.get(id) ?? []).every((ident) => {
    const parent = parents.get(ident);
    if (parent && isRuntimeCall(parent, "optional")) return isList ? followList(parent) : followItem(parent);
    // Without `forEach`, a plain read goes straight to the node of its output.
    return !isList || followList(ident);
  });
  return isKnown ? names : undefined;
}
