// The CEL conformance suite in a form that no one engine owns, so that any library can be run against it.
const { isDeepStrictEqual } = require("node:util");
const { tests } = require("@bufbuild/cel-spec/testdata/conformance.js");

const FILES_LEFT_OUT = /^(proto2.*|proto3|enums|wrappers|dynamic|math_ext|block_ext)$/;
const USES_A_MESSAGE = /objectValue|messageType|TestAllTypes|[A-Za-z]\{/;

function isApplicable(test) {
  return !USES_A_MESSAGE.test(JSON.stringify(test)) && !test.typeEnv?.some((declaration) => declaration.function);
}

/**
 * The cases that need no protobuf message and declare no function. Each is the suite's own record (`expr`, `typeEnv`,
 * `bindings`, `disableCheck`, `checkOnly`, `container`, and `value`, `evalError` or `typedResult`) with a unique `id`.
 */
function applicableCases() {
  const seen = new Map();
  return tests.suites
    .filter((file) => !FILES_LEFT_OUT.test(file.name))
    .flatMap((file) =>
      (file.suites ?? []).flatMap((section) =>
        (section.tests ?? []).map(({ original }) => {
          const name = `${file.name}/${section.name}/${original.name}`;
          seen.set(name, (seen.get(name) ?? 0) + 1);
          return { ...original, id: seen.get(name) === 1 ? name : `${name}#${seen.get(name)}` };
        }),
      ),
    )
    .filter(isApplicable);
}

/**
 * One of the suite's values as an engine's own. Null, bool, string, double (a number), int (a bigint), bytes (a
 * Uint8Array) and list (an array) are plain; `make` builds the rest: `uint(bigint)`, `map(pairs)` and `type(name)`.
 */
function convertValue(value, make) {
  const [[kind, content]] = Object.entries(value);
  const convert = (inner) => convertValue(inner, make);
  switch (kind) {
    case "nullValue":
      return null;
    case "int64Value":
      return BigInt(content);
    case "uint64Value":
      return make.uint(BigInt(content));
    case "doubleValue":
      return Number(content);
    case "bytesValue":
      return Uint8Array.from(Buffer.from(content, "base64"));
    case "listValue":
      return (content.values ?? []).map(convert);
    case "mapValue":
      return make.map((content.entries ?? []).map((entry) => [convert(entry.key), convert(entry.value)]));
    case "typeValue":
      return make.type(content);
    default:
      return content;
  }
}

/** A case's variables as pairs of name and value. */
function bindingsOf(testCase, make) {
  return Object.entries(testCase.bindings ?? {}).map(([name, { value }]) => [name, convertValue(value, make)]);
}

const keyText = ([key]) => `${typeof key} ${key?.uint ?? key}`;

/** Builds the form in which results are compared. An engine's adapter turns its own values into it. */
const neutral = {
  uint: (value) => ({ uint: value }),
  map: (pairs) => ({ map: pairs.toSorted((a, b) => (keyText(a) < keyText(b) ? -1 : 1)) }),
  type: (name) => ({ type: name }),
};

/** Whether an outcome is what a case wants: `{ value }` in neutral form, `{ error: true }`, or `{ checked: true }`. */
function isWanted(testCase, outcome) {
  if (testCase.evalError) return outcome.error === true;
  if (testCase.checkOnly) return outcome.error !== true;
  const wanted = testCase.value ?? testCase.typedResult?.result ?? { boolValue: true };
  return "value" in outcome && isDeepStrictEqual(outcome.value, convertValue(wanted, neutral));
}

module.exports = { applicableCases, bindingsOf, isWanted, neutral };
