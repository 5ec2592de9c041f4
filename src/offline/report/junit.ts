import type { Paint } from "./findings";

/** The tests of one file. */
export interface Suite {
  readonly file: string;
  readonly cases: readonly {
    readonly name: string;
    readonly step?: string;
    /** Says why it failed, if it did. */
    readonly report?: (paint: Paint) => string;
  }[];
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  return text
    .toWellFormed()
    .replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function junitReport(suites: readonly Suite[]): string {
  const counts = (cases: Suite["cases"]): string =>
    `tests="${cases.length}" failures="${cases.filter(({ report }) => report).length}"`;
  const lines = suites.flatMap(({ file, cases }) => [
    `  <testsuite name="${escaped(file)}" ${counts(cases)}>`,
    ...cases.map(({ name, report }) => {
      const text = report?.((_, plain) => plain);
      const failure = text && `<failure message="${escaped(text.split("\n")[0] ?? "")}">${escaped(text)}</failure>`;
      return `    <testcase classname="${escaped(file)}" name="${escaped(name)}">${failure ?? ""}</testcase>`;
    }),
    "  </testsuite>",
  ]);
  const all = counts(suites.flatMap(({ cases }) => cases));
  return ['<?xml version="1.0" encoding="UTF-8"?>', `<testsuites ${all}>`, ...lines, "</testsuites>", ""].join("\n");
}
