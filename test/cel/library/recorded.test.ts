import { readFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate } from "./evaluate";

/** A row has `ours` and `why` where we differ from the recorded answer. */
function readRows(file) {
  const lines = readFileSync(join(__dirname, "fixtures", file), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

function outcome(expr) {
  const answer = evaluate(expr);
  // Through JSON, as the recorded answers came: it has one zero.
  return "refused" in answer || "failed" in answer ? { fatal: true } : JSON.parse(JSON.stringify(answer));
}

describe.each([
  { source: "function-kro", file: "recorded.jsonl" },
  { source: "cel-go 0.29 and Kubernetes 1.36, for what function-kro lacks", file: "upstream.jsonl" },
])("answers recorded from $source", ({ file }) => {
  test.each(readRows(file).map((row) => [row.expr, row.ours ?? row.recorded]))("%s", (expr, want) => {
    expect(outcome(expr)).toEqual(want);
  });
});
