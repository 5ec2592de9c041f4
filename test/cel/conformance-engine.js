// Runs a conformance case on our engine.
const {
  Budget,
  BuiltMap,
  CelMap,
  Checker,
  compileExpression,
  Compiler,
  DYN,
  Fault,
  listOf,
  mapOf,
  optionalOf,
  parse,
  TypeValue,
  Uint,
} = require("#cel");
const { bindingsOf, isWanted, neutral } = require("./conformance-cases");

const ours = {
  uint: (value) => new Uint(value),
  type: (name) => new TypeValue(name),
  map: (pairs) => {
    const map = new BuiltMap();
    for (const [key, value] of pairs) map.set(key, value);
    return map;
  },
};

function toNeutral(value) {
  if (Array.isArray(value)) return value.map(toNeutral);
  if (value instanceof Uint8Array) return Uint8Array.from(value);
  if (value instanceof Uint) return neutral.uint(value.value);
  if (value instanceof TypeValue) return neutral.type(value.name);
  if (value instanceof CelMap) return neutral.map(value.keys().map((key) => [key, value.get(key)].map(toNeutral)));
  return value;
}

function toType({ primitive, listType, mapType, abstractType, ...other }) {
  if (primitive) return { kind: primitive.toLowerCase().replace("64", "") };
  if (listType) return listOf(toType(listType.elemType));
  if (mapType) return mapOf(toType(mapType.keyType), toType(mapType.valueType));
  if (abstractType) return optionalOf(toType(abstractType.parameterTypes[0]));
  return "null" in other ? { kind: "null" } : DYN;
}

function dottedName(expr) {
  return expr.kind === "select" ? `${dottedName(expr.operand)}.${expr.field}` : expr.kind === "ident" && expr.name;
}

/** The suite's variables may have dots in their names, and a case may look in a container first. */
function scopeOf(testCase) {
  const variables = new Map(
    bindingsOf(testCase, ours).map(([name, value]) => {
      const declared = testCase.typeEnv?.find((declaration) => declaration.name === name);
      return [
        name,
        { type: declared && !testCase.disableCheck ? toType(declared.ident.type) : DYN, read: () => value },
      ];
    }),
  );
  const find = (name) => variables.get(`${testCase.container}.${name}`) ?? variables.get(name);
  return {
    variable: find,
    names: () => [...variables.keys()],
    intercept: (expr) => (find(dottedName(expr)) ? { variable: find(dottedName(expr)) } : undefined),
  };
}

/** What `disableCheck` asks for, and a graph never gets: a part that the checker refuses fails only if it is run. */
function compileUnchecked(source, scope) {
  const evaluate = new Compiler().compile(new Checker(scope).check(parse(source)));
  return { kind: "compiled", run: (context, budget) => evaluate({ context, budget, slots: [] }) };
}

function passes(testCase) {
  const compiled = (testCase.disableCheck ? compileUnchecked : compileExpression)(testCase.expr, scopeOf(testCase));
  if (compiled.kind === "invalid") return isWanted(testCase, { error: true });
  const deduced = testCase.typedResult?.deducedType;
  if (deduced && JSON.stringify(toType(deduced)) !== JSON.stringify(compiled.type)) return false;
  if (testCase.checkOnly) return isWanted(testCase, { checked: true });
  const result = compiled.run(undefined, new Budget(1_000_000));
  return isWanted(testCase, result instanceof Fault ? { error: true } : { value: toNeutral(result) });
}

module.exports = { passes };
