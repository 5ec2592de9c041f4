import type { Handler } from "#crossplane";
import { replica } from "../support/pipeline";
import { decodeRequest, encodeRequest } from "../support/wire";
import { playHistories } from "./history";
import { seeded, type Random } from "./random";

function shuffled(value: unknown, random: Random): unknown {
  if (Array.isArray(value)) return value.map((item) => shuffled(item, random));
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) {
    entries.splice(random.between(0, entries.length), 0, [key, shuffled(inner, random)]);
  }
  return Object.fromEntries(entries);
}

test("shuffling the maps of a request leaves the response byte-equal", () => {
  const random = seeded(0);
  let compared = 0;
  const comparing =
    (handler: Handler): Handler =>
    (request, service) => {
      const other = encodeRequest(shuffled(decodeRequest(request), random) as object);
      const [plain, mixed] = [request, other].map((bytes) => replica()(bytes, service).response);
      expect(mixed.toString("latin1")).toBe(plain.toString("latin1"));
      if (!other.equals(request)) compared++;
      return handler(request, service);
    };
  for (let seed = 0; seed < Number(process.env.MODEL_SHUFFLES ?? 15); seed++) playHistories(seed, 2, {}, comparing);
  expect(compared).toBeGreaterThan(200);
});
