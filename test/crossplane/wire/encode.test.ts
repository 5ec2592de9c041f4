import fc from "fast-check";
import { encodedSize, encodeResponse } from "#crossplane";
import { decodeResponse, encodeStruct } from "../../support/wire";
import { mapOf, maybe, object, ourState, SEEDED, state, text, toMap } from "./arbitraries";

const TARGETS = { composite: "TARGET_COMPOSITE", compositeAndClaim: "TARGET_COMPOSITE_AND_CLAIM" };
const EMPTY = { tag: "", desired: { composite: undefined, resources: new Map() }, results: [], conditions: [] };

const target = maybe(fc.constantFrom(...Object.keys(TARGETS)));
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 3 });
const selectors = mapOf(
  fc.record({ apiVersion: text, kind: text, namespace: maybe(text), match: fc.oneof(text, mapOf(text)) }),
);
const drawn = fc.record({
  tag: text,
  ttlSeconds: maybe(fc.nat()),
  desired: state,
  context: maybe(object),
  results: few(
    fc.record({ severity: fc.constantFrom("fatal", "warning", "normal"), message: text, reason: maybe(text), target }),
  ),
  conditions: few(
    fc.record({
      type: text,
      status: fc.constantFrom("True", "False", "Unknown"),
      reason: text,
      message: maybe(text),
      target,
    }),
  ),
  requirements: maybe(
    fc.record({
      extraResources: selectors,
      resources: selectors,
      schemas: mapOf(fc.record({ apiVersion: text, kind: text })),
    }),
  ),
});

function ours({ desired, requirements, ...rest }) {
  const selector = ({ match, ...fields }) => ({
    ...fields,
    match: typeof match === "string" ? { name: match } : { labels: toMap(match, String) },
  });
  return {
    ...rest,
    desired: ourState(desired),
    requirements: requirements && {
      extraResources: toMap(requirements.extraResources, selector),
      resources: toMap(requirements.resources, selector),
      schemas: toMap(requirements.schemas, (schema) => schema),
    },
  };
}

/** What protobufjs should read, in which an empty map or list is absent. */
function theirs({ tag, ttlSeconds, desired, context, results, conditions, requirements }) {
  const each = (items, change = (item) => item) => {
    if (Object.keys(items).length === 0) return undefined;
    return Array.isArray(items) ? items.map(change) : Object.fromEntries(toMap(items, change));
  };
  const resource = (item) => ({ ...item, connectionDetails: each(item.connectionDetails) });
  const selector = ({ match, ...fields }) =>
    typeof match === "string" ? { ...fields, matchName: match } : { ...fields, matchLabels: { labels: each(match) } };
  return {
    meta: { tag: tag || undefined, ttl: ttlSeconds === undefined ? undefined : { seconds: ttlSeconds } },
    desired: {
      composite: desired.composite && resource(desired.composite),
      resources: each(desired.resources, resource),
    },
    context,
    results: each(results, (result) => ({
      ...result,
      severity: `SEVERITY_${result.severity.toUpperCase()}`,
      target: TARGETS[result.target],
    })),
    conditions: each(conditions, (condition) => ({
      ...condition,
      status: `STATUS_CONDITION_${condition.status.toUpperCase()}`,
      target: TARGETS[condition.target],
    })),
    requirements: requirements && {
      extraResources: each(requirements.extraResources, selector),
      resources: each(requirements.resources, selector),
      schemas: each(requirements.schemas),
    },
  };
}

function withKeysReversed(value) {
  if (typeof value !== "object" || value === null || Buffer.isBuffer(value)) return value;
  if (Array.isArray(value)) return value.map(withKeysReversed);
  return Object.fromEntries([...toMap(value, withKeysReversed)].reverse());
}

test("protobufjs reads any response as it was meant", () => {
  fc.assert(
    fc.property(drawn, (response) => {
      expect(decodeResponse(encodeResponse(ours(response)))).toEqual(theirs(response));
    }),
    SEEDED,
  );
});

test("the order of keys makes no difference to the bytes", () => {
  fc.assert(
    fc.property(drawn, (response) =>
      encodeResponse(ours(response)).equals(encodeResponse(ours(withKeysReversed(response)))),
    ),
    SEEDED,
  );
});

test("an object's size is what protobufjs makes it", () => {
  fc.assert(
    fc.property(object, (content) => encodedSize(content) === encodeStruct(content).length),
    SEEDED,
  );
});

test("a response of several megabytes is whole, and the next one leaves it alone", () => {
  const context = Object.fromEntries(Array.from({ length: 3000 }, (_, i) => [`k${i}`, "é".repeat(i)]));
  const bytes = encodeResponse({ ...EMPTY, context });
  const small = encodeResponse({ ...EMPTY, context: { a: 1 } });
  const reversed = encodeResponse({ ...EMPTY, context: withKeysReversed(context) });
  expect(decodeResponse(bytes).context).toEqual(context);
  expect(decodeResponse(small).context).toEqual({ a: 1 });
  expect(reversed.equals(bytes)).toBe(true);
});

test("half a surrogate pair becomes a replacement character, since Go refuses text that is not UTF-8", () => {
  expect(encodeResponse({ ...EMPTY, tag: "a\uD800" })).toEqual(encodeResponse({ ...EMPTY, tag: "a\uFFFD" }));
});

test("a TTL keeps its fraction of a second", () => {
  expect(decodeResponse(encodeResponse({ ...EMPTY, ttlSeconds: 1.5 })).meta.ttl).toEqual({ seconds: 1, nanos: 5e8 });
});
