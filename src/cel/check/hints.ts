import { didYouMean } from "../../basics";
import { FUNCTIONS, METHODS, NAMESPACES } from "../library";
import type { Overload } from "../library/declare";
import { typeName, type Type } from "../types";
import { isUnknown, resultOf } from "./type-rules";

/** What people who know another language write, and how it is spelled here. */
const FOREIGN_NAME_HINTS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "size(x)": ["len", "length", "count"],
    "string(x)": ["toString", "str"],
    "x.upper()": ["toUpperCase", "toUpper"],
    "x.lower()": ["toLowerCase", "toLower"],
    'text.contains("a"), or "a" in list': ["includes"],
    "map.map(key, key)": ["keys"],
    "map.transformList(key, value, value)": ["values"],
    '"%s".format([x])': ["printf", "sprintf"],
    "yaml.marshal(x)": ["toYaml"],
    "yaml.unmarshal(text)": ["fromYaml"],
    "cidr(range).subnet(newBits, n)": ["cidrsubnet"],
    "cidr(range).subnets([newBits, ...])": ["cidrsubnets"],
    "cidr(range).host(n)": ["cidrhost"],
    "a.?b.orValue(default)": ["default", "coalesce"],
  }).flatMap(([here, names]) => names.map((name) => [name, `Write ${here}.`] as const)),
);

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

/** `args` are the types of the call's arguments. A function that could not take them is not what the author meant. */
export function functionHint(name: string, args: readonly Type[], macros: readonly string[]): string | undefined {
  if (methodsFor(args[0], macros).includes(name)) return `It is a method: write x.${name}(...).`;
  const hint = qualifiedHint(name, args) ?? FOREIGN_NAME_HINTS.get(name);
  return hint ?? didYouMean(name, [...namesTaking(args[0], FUNCTIONS), "has"]);
}

/** The first of `args` is the receiver. */
export function methodHint(name: string, args: readonly Type[], macros: readonly string[]): string | undefined {
  if (name === "has" || namesTaking(args[0], FUNCTIONS).includes(name)) return `It is a function: write ${name}(x).`;
  return qualifiedHint(name, args) ?? FOREIGN_NAME_HINTS.get(name) ?? didYouMean(name, methodsFor(args[0], macros));
}

function qualifiedHint(name: string, args: readonly Type[]): string | undefined {
  const fitting = [...NAMESPACES].filter(([, functions]) => functions.get(name)?.some((one) => resultOf(one, args)));
  return fitting.length > 0 ? `Write ${fitting.map(([prefix]) => `${prefix}.${name}(...)`).join(" or ")}.` : undefined;
}

function methodsFor(receiver: Type | undefined, macros: readonly string[]): string[] {
  const isScalar = receiver && !isUnknown(receiver) && !["list", "map", "object", "optional"].includes(receiver.kind);
  // A default for a plain value is a mistake, but one with a message of its own.
  return [...macros.filter((macro) => !isScalar || macro === "orValue"), ...namesTaking(receiver, METHODS)];
}

/** The names whose first parameter can be of this type, or of the type in this optional. */
function namesTaking(first: Type | undefined, families: ReadonlyMap<string, readonly Overload[]>): string[] {
  const types = first?.kind === "optional" ? [first, first.value] : [first];
  const takes = (overload: Overload): boolean =>
    types.some(
      (type) => !type || resultOf({ ...overload, params: overload.params.slice(0, 1), variadic: undefined }, [type]),
    );
  return [...families].flatMap(([name, family]) => (family.some(takes) ? name : []));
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

export function signatureOf({ name, style, params, variadic }: Overload): string {
  const names = params.map(typeName);
  const receiver = style === "method" ? `${names.shift()}.` : "";
  return `${receiver}${name}(${names.join(", ")}${variadic ? ", ..." : ""})`;
}
