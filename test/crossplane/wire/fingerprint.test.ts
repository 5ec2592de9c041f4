import fc from "fast-check";
import { decodeRequest } from "#crossplane";
import { jsonEquals } from "#json";
import { encodeRequest } from "../../support/wire";

const decoded = (schema) =>
  decodeRequest(encodeRequest({ requiredSchemas: { s: { openapiV3: schema } } })).requiredSchemas.get("s");

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([key, inner]) => [key, reversed(inner)]),
  );
}

// Few keys and values, so that many schemas differ only in where things stand.
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("a", "b", "ab", "", 0, 1, true, null),
    tie("object"),
    fc.array(tie("value"), { maxLength: 3 }),
  ),
  object: fc.dictionary(fc.constantFrom("a", "b", "ab", ""), tie("value"), { maxKeys: 4, noNullPrototype: true }),
}));

test("a schema is shared with its equals in any key order, and with no other", () => {
  fc.assert(
    fc.property(object, (schema) => {
      const first = decoded(schema);
      expect(jsonEquals(first, schema as never)).toBe(true);
      expect(decoded(reversed(schema))).toBe(first);
    }),
    { seed: 7, numRuns: 5000 },
  );
});
