// Our CEL engine and the JavaScript libraries, behind one interface.
// `compile` does all that can be done without data. `variables` turns JSON into the engine's own form.
import * as buf from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import * as bachmann from "@marcbachmann/cel-js";
import { UnsignedInt } from "@marcbachmann/cel-js/evaluator";
import * as celJs from "cel-js";
import { require } from "./support.mjs";

const { bindingsOf, isWanted, neutral } = require("../test/cel/conformance-cases");
const { passes } = require("../test/cel/conformance-engine");
const { Budget, compileExpression, DYN } = require("#cel");
const { readValue, UNTYPED } = require("#schema");

function withBigInts(json) {
  if (typeof json !== "object") return typeof json === "number" ? BigInt(json) : json;
  if (Array.isArray(json)) return json.map(withBigInts);
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, withBigInts(value)]));
}

/** A library passes a case if it gives the value, or fails where the case wants an error. */
function judge({ make, run, toNeutral }) {
  return (testCase) => {
    try {
      const value = run(testCase, Object.fromEntries(bindingsOf(testCase, make)));
      return isWanted(testCase, { value: toNeutral(value, testCase) });
    } catch {
      return isWanted(testCase, { error: true });
    }
  };
}

function neutralOf(value, special) {
  const convert = (inner) => neutralOf(inner, special);
  if (typeof value !== "object" || value === null) return special(value, convert) ?? value;
  if (value instanceof Uint8Array) return Uint8Array.from(value);
  if (Array.isArray(value)) return value.map(convert);
  return (
    special(value, convert) ??
    neutral.map((value instanceof Map ? [...value] : Object.entries(value)).map((pair) => pair.map(convert)))
  );
}

const variable = { type: DYN, read: (schema) => schema };
const scope = { variable: (name) => (name === "schema" ? variable : undefined), names: () => [] };
const budget = new Budget(Number.MAX_SAFE_INTEGER);

const bachmannOptions = {
  unlistedVariablesAreDyn: true,
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
};
const bachmannEnvironment = new bachmann.Environment(bachmannOptions).registerVariable("schema", "dyn");
const bachmannOpen = new bachmann.Environment(bachmannOptions);
const bufEnvironment = buf.celEnv();

const bufNeutral = (value) =>
  neutralOf(value, (inner, convert) => {
    if (buf.isCelError(inner)) throw inner;
    if (buf.isCelUint(inner)) return neutral.uint(inner.value);
    if (buf.isCelType(inner)) return neutral.type(inner.name);
    if (buf.isCelList(inner)) return [...inner].map(convert);
    return buf.isCelMap(inner) ? convert(new Map(inner)) : undefined;
  });

export const ENGINES = [
  {
    name: "ours",
    variables: (json) => readValue(json, UNTYPED),
    compile(source) {
      const { run } = compileExpression(source, scope);
      return (schema) => run(schema, budget);
    },
    passes,
  },
  {
    name: "@marcbachmann/cel-js",
    variables: (json) => ({ schema: withBigInts(json) }),
    compile(source) {
      const run = bachmannEnvironment.parse(source);
      run.check();
      return run;
    },
    passes: judge({
      make: { uint: (value) => new UnsignedInt(value), map: (pairs) => new Map(pairs), type: (name) => name },
      run: ({ expr, checkOnly }, bindings) =>
        checkOnly ? bachmannOpen.parse(expr) && null : bachmannOpen.evaluate(expr, bindings),
      toNeutral: (value) =>
        neutralOf(value, (inner) => {
          if (inner instanceof UnsignedInt) return neutral.uint(inner.value);
          return inner?.constructor?.name === "Type" ? neutral.type(inner.name) : undefined;
        }),
    }),
  },
  {
    name: "@bufbuild/cel",
    variables: (json) => ({ schema: withBigInts(json) }),
    compile: (source) => buf.plan(bufEnvironment, buf.parse(source)),
    passes: judge({
      make: { uint: buf.celUint, map: (pairs) => new Map(pairs), type: (name) => name },
      run: ({ expr, container, checkOnly }, bindings) =>
        checkOnly ? buf.parse(expr) && null : buf.run(expr, bindings, { funcs: strings, namespace: container }),
      toNeutral: bufNeutral,
    }),
  },
  {
    name: "cel-js",
    variables: (json) => ({ schema: json }),
    compile(source) {
      const { cst } = celJs.parse(source);
      return (variables) => celJs.evaluate(cst, variables);
    },
    // It has one kind of number, so it is given the benefit of the doubt.
    passes: (testCase) => {
      const make = { uint: Number, map: Object.fromEntries, type: (name) => name };
      const asNumbers = (value) =>
        Array.isArray(value) ? value.map(asNumbers) : typeof value === "bigint" ? Number(value) : value;
      const run = ({ expr }, bindings) =>
        celJs.evaluate(
          expr,
          Object.fromEntries(Object.entries(bindings).map(([name, value]) => [name, asNumbers(value)])),
        );
      return [(n) => n, BigInt, (n) => neutral.uint(BigInt(n))].some((read) => {
        const toNeutral = (value) => neutralOf(value, (inner) => (Number.isInteger(inner) ? read(inner) : undefined));
        return judge({ make, run, toNeutral })(testCase);
      });
    },
  },
];
