import { applicableCases } from "./conformance-cases";
import differences from "./conformance-differences.json";
import { passes } from "./conformance-engine";

const cases = applicableCases();
const listed = differences.flatMap((difference) => difference.cases);

test("the cases that fail are exactly those listed with a reason", () => {
  const failing = cases.filter((testCase) => !passes(testCase)).map(({ id }) => id);
  expect(failing.toSorted()).toStrictEqual(listed.toSorted());
});

test("at least 1,400 of the 1,421 applicable cases pass", () => {
  expect(cases).toHaveLength(1421);
  expect(cases.length - listed.length).toBeGreaterThanOrEqual(1400);
});
