import * as v from "valibot";
import { diagnose } from "../graph/input";
import { compileAssertion } from "./assertions";
import type { Written } from "./documents";
import { findingOf, type Finding } from "./findings";
import { testFileSchema } from "./test-schema";

export const TEST_KIND = "ResourceGraphTest";

export const isTestFile = ({ value }: Written): boolean => value.kind === TEST_KIND;

/** All that can be told without running it. */
export function mistakesInTestFile(file: Written): Finding[] {
  const parsed = v.safeParse(testFileSchema, file.value);
  if (!parsed.success) {
    return parsed.issues
      .map((issue) => findingOf(file, diagnose(issue, {})))
      .sort((a, b) => a.span.start - b.span.start);
  }
  return parsed.output.tests.flatMap(({ steps }, test) => {
    const mistake = (message: string, ...path: (string | number)[]): Finding[] => [
      findingOf(file, { code: "invalid-test", place: { path: ["tests", test, ...path], inKey: true }, message }),
    ];
    if (!steps.some(({ assert, fails, snapshot }) => assert?.length || fails || snapshot)) {
      return mistake("This test expects nothing. Give a step assert, fails or snapshot.", "steps");
    }
    return steps.flatMap(({ assert, fails, snapshot }, step) => {
      if (fails === "") return mistake("Give some of the message, or its code.", "steps", step, "fails");
      if (fails && (assert || snapshot))
        return mistake("A step that fails has no result for assert or snapshot.", "steps", step, "fails");
      return file.at("tests", test, "steps", step, "assert").items().flatMap(compileAssertion);
    });
  });
}
