import { Failure } from "../faults";
import { kindName } from "../type-of";
import { InvalidData, type Value } from "../values";

/** The failure for an element that a function cannot use. One that contradicts its schema says so itself. */
export function wrongElement(name: string, wanted: string, element: Value): Failure {
  if (element instanceof InvalidData) return new Failure(element.cause);
  return new Failure(`${name}() needs ${wanted}, but the list holds a value of type ${kindName(element)}`);
}
