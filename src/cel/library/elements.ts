import { Failure } from "../faults";
import { kindName } from "../type-of";
import { InvalidData, type Value } from "../values";

/** The failure for an element that a function cannot use. Invalid data keeps its own cause. */
export function wrongElement(name: string, wanted: string, element: Value): Failure {
  if (element instanceof InvalidData) return new Failure(element.cause);
  return new Failure(`${name}() needs ${wanted}, but the list holds a value of type ${kindName(element)}`);
}
