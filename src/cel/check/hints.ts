import { nearest } from "../../basics";
import { FUNCTIONS, METHODS, NAMESPACES } from "../library";
import type { Overload } from "../library/declare";
import { typeName, type Type } from "../types";

/** What people who know another language write, and how it is spelled here. */
const FOREIGN_NAME_HINTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "size(x)": ["len", "length", "count"],
    "string(x)": ["toString", "str"],
    "x.upperAscii()": ["toUpperCase", "toUpper", "upper"],
    "x.lowerAscii()": ["toLowerCase", "toLower", "lower"],
    'text.contains("a"), or "a" in list': ["includes"],
    "map.map(key, key)": ["keys"],
    "map.transformList(key, value, value)": ["values"],
    '"%s".format([x])': ["printf", "sprintf"],
    "a.?b.orValue(default)": ["default", "coalesce"],
  }).flatMap(([here, names]) => names.map((name) => [name, `Write ${here}.`] as const)),
);

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const near = nearest(word, candidates);
  return near === undefined ? undefined : `Did you mean "${near}"?`;
}

export function nameHint(name: string, known: readonly string[]): string | undefined {
  return (
    didYouMean(name, [...known, "true", "false", "null"]) ??
    'Text needs quotes, and so does a key with "-" or "/" in it, as in labels["a/b"].'
  );
}

const MAX_FIELDS_LISTED = 8;

function knownFields(type: Type): readonly string[] | undefined {
  if (type.kind === "object") return type.fieldNames();
  return type.kind === "map" && type.fields ? [...type.fields.keys()] : undefined;
}

export function fieldHint(holder: Type, field: string): string | undefined {
  const fields = knownFields(holder);
  if (fields) {
    const isShort = fields.length > 0 && fields.length <= MAX_FIELDS_LISTED;
    return didYouMean(field, fields) ?? (isShort ? `Its fields are ${fields.toSorted().join(", ")}.` : undefined);
  }
  if (METHODS.has(field)) return `To call the method, write .${field}().`;
  const ofEach = holder.kind === "list" ? `Pick an element with [0], or use .map(x, x.field).` : undefined;
  return FOREIGN_NAME_HINTS.get(field) ?? ofEach;
}

export function functionHint(name: string, macros: readonly string[]): string | undefined {
  if (METHODS.has(name) || macros.includes(name)) return `It is a method: write x.${name}(...).`;
  return qualifiedHint(name) ?? FOREIGN_NAME_HINTS.get(name) ?? didYouMean(name, [...FUNCTIONS.keys(), "has"]);
}

export function methodHint(name: string, macros: readonly string[]): string | undefined {
  if (FUNCTIONS.has(name) || name === "has") return `It is a function: write ${name}(x).`;
  return qualifiedHint(name) ?? FOREIGN_NAME_HINTS.get(name) ?? didYouMean(name, [...macros, ...METHODS.keys()]);
}

function qualifiedHint(name: string): string | undefined {
  const [prefix] = [...NAMESPACES].find(([, functions]) => functions.has(name)) ?? [];
  return prefix && `Write ${prefix}.${name}(...).`;
}

const UNWRAP = "Take the value out of the optional first, with .orValue(default).";
const NUMBERS: readonly string[] = ["int", "uint", "double"];

/** How to mend operands whose types do not fit an operator. The operator "?" stands for the branches of `a ? b : c`. */
export function mismatchHint(operator: string, types: readonly Type[]): string | undefined {
  const kinds = types.map(({ kind }) => kind);
  const [left, right] = kinds;
  if (kinds.includes("optional") && left !== right) return UNWRAP;
  if (operator === "in") return right === "string" ? "To search text, use text.contains(part)." : undefined;
  if (left !== right && types.length === 2 && kinds.every((kind) => NUMBERS.includes(kind))) {
    return "Numbers are not converted on their own: use double(x) or int(x), or write 1.0 for 1.";
  }
  if (operator === "?") {
    return kinds.includes("null") ? "Write dyn(null), or omit() for no value." : "Wrap one in dyn().";
  }
  if (kinds.includes("null")) return "To test whether a field is set, use has(a.b).";
  if (operator === "+" && left === "map" && right === "map") return "To join maps, use a.merge(b).";
  if (left === right && (left === "list" || left === "object")) return "If the mix is meant, wrap one in dyn().";
  if (kinds.includes("timestamp") && kinds.includes("int")) {
    return 'Time is counted in durations, as in duration("1h").';
  }
  const isText = operator === "+" || operator === "==" || operator === "!=";
  return isText && kinds.includes("string") ? "Convert the other side with string(x)." : undefined;
}

const MAX_SIGNATURES_LISTED = 8;

export function overloadHint(family: readonly Overload[], given: readonly Type[]): string {
  const takesOptional = family.some(({ params }) => params.some(({ kind }) => kind === "optional"));
  if (!takesOptional && given.some(({ kind }) => kind === "optional")) return UNWRAP;
  const signatures = [...new Set(family.map(signatureOf))];
  const more = signatures.length > MAX_SIGNATURES_LISTED ? " and more" : "";
  return `It takes ${signatures.slice(0, MAX_SIGNATURES_LISTED).join(", ")}${more}.`;
}

function signatureOf({ name, style, params, variadic }: Overload): string {
  const names = params.map(typeName);
  const receiver = style === "method" ? `${names.shift()}.` : "";
  return `${receiver}${name}(${names.join(", ")}${variadic ? ", ..." : ""})`;
}
