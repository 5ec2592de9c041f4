// Times each CEL engine on expressions of the kinds that graphs hold, and counts the conformance cases that it passes.
import { ENGINES } from "./cel-engines.mjs";
import { range } from "./provider.mjs";
import { require } from "./support.mjs";

const { applicableCases } = require("../test/cel/conformance-cases");

const XR = {
  metadata: { name: "shop" },
  spec: { stage: "prod", replicas: 3, subnets: range(50).map((n) => ({ name: `net${n}`, size: 16 + (n % 12) })) },
  status: { conditions: ["Synced", "Ready"].map((type) => ({ type, status: "True" })) },
};

/** Only what all four engines can run. */
const EXPRESSIONS = {
  "a field": "schema.metadata.name",
  "a name": 'schema.metadata.name + "-" + schema.spec.stage',
  "a condition": 'schema.spec.replicas * 2 + 1 > 5 && schema.spec.stage == "prod"',
  "a readiness check": 'schema.status.conditions.exists(c, c.type == "Ready" && c.status == "True")',
  "a filter and map of 50": "schema.spec.subnets.filter(s, s.size > 20).map(s, s.name)",
};

const TURNS = 40;
const TURN_MS = 4;

function nanosPerCall(work) {
  const began = performance.now();
  let calls = 0;
  for (; performance.now() - began < TURN_MS; calls += 64) for (let i = 0; i < 64; i++) work();
  return ((performance.now() - began) * 1e6) / calls;
}

/** Rows of one figure for each engine. A time is the best of its turns, which all rows take in rotation. */
export function celRows() {
  const compileAll = (engine) => () => Object.values(EXPRESSIONS).forEach((source) => engine.compile(source));
  const evaluate = (source) => (engine) => {
    const [run, variables] = [engine.compile(source), engine.variables(XR)];
    return () => run(variables);
  };
  const rows = [
    ["compile all five", compileAll],
    ...Object.entries(EXPRESSIONS).map(([name, source]) => [`evaluate ${name}`, evaluate(source)]),
  ].map(([name, prepare]) => ({ name, works: ENGINES.map(prepare), values: ENGINES.map(() => Infinity) }));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const { works, values } of rows)
      works.forEach((work, index) => (values[index] = Math.min(values[index], nanosPerCall(work))));
  }
  const cases = applicableCases();
  return {
    engines: ENGINES.map(({ name }) => name),
    times: rows,
    cases: cases.length,
    passed: ENGINES.map(({ passes }) => cases.filter(passes).length),
  };
}
