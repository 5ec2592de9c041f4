import fc from "fast-check";

export const SEEDED = { seed: 20_240_607, numRuns: 200 };

export const text = fc.oneof(
  { weight: 4, arbitrary: fc.string() },
  { weight: 2, arbitrary: fc.string({ unit: "grapheme" }) },
  { weight: 2, arbitrary: fc.constantFrom("__proto__", "constructor", "metadata", "0", "10", "é", "\uFFFD", "\uFEFF") },
  { weight: 1, arbitrary: fc.string({ minLength: 60, maxLength: 140 }) },
);

export const mapOf = <T>(value: fc.Arbitrary<T>) =>
  fc.array(fc.tuple(text, value), { maxLength: 4 }).map((entries) => Object.fromEntries(entries));

export const { object } = fc.letrec<{ json: unknown; object: Record<string, unknown> }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.double(), fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie("json"), { maxLength: 4 }),
    tie("object"),
  ),
  object: mapOf(tie("json")),
}));

export const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });

const resource = fc.record({
  resource: maybe(object),
  connectionDetails: mapOf(fc.uint8Array().map((bytes) => Buffer.from(bytes))),
  ready: fc.constantFrom(undefined, "READY_TRUE", "READY_FALSE"),
});

/** A State in the form of test/support/wire.ts. */
export const state = fc.record({ composite: maybe(resource), resources: mapOf(resource) });

type Drawn<A> = A extends fc.Arbitrary<infer T> ? T : never;

export function toMap<T, U>(record: Record<string, T>, change: (value: T) => U) {
  return new Map(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** The same State in the form of src/crossplane/messages.ts. */
export function ourState({ composite, resources }: Drawn<typeof state>) {
  const ours = ({ resource: content, connectionDetails, ready }: Drawn<typeof resource>) => {
    const details = toMap(connectionDetails, (bytes) => new Uint8Array(bytes));
    return {
      resource: content,
      connectionDetails: details.size > 0 ? details : undefined,
      ready: ready && ready === "READY_TRUE",
    };
  };
  return { composite: composite && ours(composite), resources: toMap(resources, ours) };
}
