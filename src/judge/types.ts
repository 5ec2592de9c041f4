import { listAt, textAt, type Json, type Path } from "../json";
import { JSON_TYPES, type Shape } from "../schema";
import type { Objection } from "./objection";

/** The largest int64, which the API server takes, becomes 2^63 when it is read as a double. */
const isInteger = (value: Json): boolean => Number.isInteger(value) && Math.abs(value as number) <= 2 ** 63;

const TYPES = new Map(JSON_TYPES).set("integer", ["an integer", isInteger]);

export function typeObjection(value: Json, shape: Shape, path: Path): Objection | undefined {
  if (value === null && shape.node.nullable === true) return undefined;
  const types = typeNamesOf(shape).flatMap((name) => (TYPES.has(name) ? [TYPES.get(name)!] : []));
  if (types.length === 0 || types.some(([, fits]) => fits(value))) return undefined;
  return { code: "wrong-type", path, cause: `must be ${types.map(([words]) => words).join(" or ")}`, value };
}

function typeNamesOf({ kind, node }: Shape): (string | undefined)[] {
  if (kind === "int-or-string") return ["integer", "string"];
  // Kubernetes publishes a quantity as one of two types.
  return kind === "any" ? listAt(node, "oneOf").map((choice) => textAt(choice, "type")) : [textAt(node, "type")];
}
