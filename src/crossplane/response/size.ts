import type { Request, Response } from "../messages";
import type { Answer } from "../run-function";
import { encodeIfAtMost, encodeResponse } from "../wire/encode";
import { encodedSize } from "../wire/write-struct";
import { fatalResponse } from "./respond";

const MIB = 1024 * 1024;

/** What Crossplane accepts. It has no flag to raise this, and its own error does not say which function or why. */
const MAX_RESPONSE_BYTES = 4 * MIB;

const LARGEST_SHOWN = 5;

/** The response as bytes, or in its place a fatal one that says why it is too large. */
export function encodeWithinLimit(request: Request, answer: Answer): { response: Response; encoded: Buffer } {
  const encoded = encodeIfAtMost(MAX_RESPONSE_BYTES, answer.response);
  if (typeof encoded !== "number") return { response: answer.response, encoded };
  const { desired, requirements, ttlSeconds } = answer.response;
  // In mid-loop we send back what is live, which may be larger than what is wanted.
  const response = answer.decision?.fetching.tracker.isResponseDiscarded
    ? { ...answer.response, desired: { ...desired, resources: new Map() } }
    : { ...fatalResponse(request, explain(encoded, answer)), ttlSeconds, requirements };
  return { response, encoded: encodeResponse(response) };
}

function explain(bytes: number, { response, call, decision }: Answer): string {
  const writes = decision?.kind === "operated" ? decision.evaluation.writes : undefined;
  const outcomes = decision?.kind === "evaluated" ? decision.evaluation.outcomes : writes;
  const sizes = new Map([
    ["the context", encodedSize(response.context ?? {})],
    ["the composite resource", encodedSize(response.desired.composite?.resource ?? {})],
  ]);
  for (const [key, { resource = {} }] of response.desired.resources) {
    const id = outcomes?.get(key)?.id;
    const name = id === undefined ? "other resources" : `"${id}"`;
    sizes.set(name, (sizes.get(name) ?? 0) + encodedSize(resource));
  }
  const largest = [...sizes]
    .sort(([a, sizeOfA], [b, sizeOfB]) => sizeOfB - sizeOfA || (a < b ? -1 : 1))
    .slice(0, LARGEST_SHOWN)
    .filter(([, size]) => size >= 1024)
    .map(([name, size]) => `${name} (${Math.round(size / 1024)} KiB)`);
  const size = `The response would be ${(bytes / MIB).toFixed(1)} MiB, and Crossplane accepts at most 4 MiB.`;
  return `${size} The largest parts are ${largest.join(", ")}. Split the graph over several ${call?.operation ? "Operations" : "composite resources"}.`;
}
