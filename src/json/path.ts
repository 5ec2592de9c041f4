import { isJsonList, valueAt, type Json } from "./json";

export type Path = readonly (string | number)[];

/** Like `valueAt`, but the path may lead through lists too. */
export function fieldAt(root: Json, path: Path): Json | undefined {
  let value: Json | undefined = root;
  for (const step of path) value = isJsonList(value) ? value[Number(step)] : valueAt(value, String(step));
  return value;
}
