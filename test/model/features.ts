import type { Graph } from "./graph";
import { inputOf } from "./input";

/** How each feature of the language shows in the text of an input. */
export const FEATURES = {
  key: '"key":',
  def: '"def":',
  forEach: '"forEach":',
  externalRef: '"externalRef":',
  dependsOn: '"dependsOn":',
  hold: '"deletePolicy":"hold"',
  protect: '"deletePolicy":"protect"',
  functions: "wrap(",
  validations: '"expression":',
  patches: '"target":',
  "context, written": '"context":',
  "context, read": "context.a",
  connectionDetails: '"connectionDetails":{"',
  writeConnectionSecretToRef: '"writeConnectionSecretToRef":',
  "runtime.environment": "runtime.environment",
  "runtime.observed": "runtime.observed",
  "runtime.optional": "runtime.optional",
  "runtime.connectionDetails": "runtime.connectionDetails",
  autoReady: '"autoReady":true',
  orderedDeletion: '"orderedDeletion":true',
  "two steps": '"id":"b0"',
};

export function featuresOf(graphs: Graph[]): string[] {
  const text = JSON.stringify(graphs.map(inputOf));
  return Object.keys(FEATURES).filter((feature) => text.includes(FEATURES[feature]));
}
