import { DYN, listOf, mapOf, optionalOf } from "../../cel";
import { fn, macro, method, methodMacro, onlyHere, type Tables } from "../entry";

const LIST = [listOf(DYN)];
const LIST_OR_MAP = [...LIST, mapOf(DYN, DYN)];
const OPTIONAL = [optionalOf(DYN)];

/** CEL's own functions and macros, and optionals. */
export const CORE: Tables = {
  standard: [
    fn(
      "size(x)",
      "The number of code points, bytes, elements or entries.",
      '[size("né"), [1, 2, 3].size(), size({"a": 1})]',
      "[2, 3, 1]",
    ),
    method("x.size()", "The same as `size(x)`.", "[1, 2, 3].size()", "3"),
    method("s.contains(part)", "Whether the text holds `part`.", '"eu-west-1".contains("west")', "true"),
    method("s.startsWith(part)", "Whether the text starts with `part`.", '"eu-west-1".startsWith("eu-")', "true"),
    method("s.endsWith(part)", "Whether the text ends with `part`.", '"eu-west-1".endsWith("-2")', "false"),
    fn("int(x)", "Converts to an int, and cuts off a fraction.", '[int("42"), int(-2.9)]', "[42, -2]"),
    fn("uint(x)", "Converts to an unsigned int.", 'uint("7") + 1u', "8"),
    fn("double(x)", "Converts to a double.", 'double("1.5") + double(1)', "2.5"),
    fn(
      "string(x)",
      "Converts to text; a double of a million or more gets an exponent.",
      '[string(42), string(1000000.0), string(b"hi")]',
      '["42", "1e+06", "hi"]',
    ),
    fn("bool(s)", "Converts text to a bool.", 'bool("true")', "true"),
    fn("bytes(s)", "The UTF-8 of a text; bytes are written as base64.", 'bytes("hi")', '"aGk="'),
    fn(
      "type(x)",
      "The type of a value; names such as `string` are not in function-kro.",
      'type("a") == string',
      "true",
    ),
    fn("dyn(x)", "Leaves the type check of `x` to run time.", "dyn(1) == 1.0", "true"),
    fn("omit()", "Drops the entry or element that holds it.", '{"a": 1, "b": omit()}', '{"a": 1}'),
  ],
  macros: [
    macro("has(x.field)", "Whether the field is there.", 'has({"a": 1}.b)', "false"),
    methodMacro(
      LIST_OR_MAP,
      "c.all([k,] v, test)",
      "Whether `test` is true of every element.",
      "[1, 2].all(n, n > 0)",
      "true",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.exists([k,] v, test)",
      "Whether `test` is true of any element.",
      '{"a": 1}.exists(k, v, v == 1)',
      "true",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.exists_one([k,] v, test)",
      "Whether `test` is true of exactly one element.",
      "[1, 2].exists_one(n, n > 0)",
      "false",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.existsOne(k, v, test)",
      "The same as `exists_one` with two variables.",
      "[1, 2].existsOne(i, n, n > 1)",
      "true",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.filter(x, test)",
      "A list of the elements of which `test` is true.",
      "[1, 2, 3].filter(n, n != 2)",
      "[1, 3]",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.map(x, [test,] value)",
      "A list of `value` for each element that passes `test`.",
      "[1, 2, 3].map(n, n > 1, n * 10)",
      "[20, 30]",
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.transformList(k, v, [test,] value)",
      "A list of `value` for each pair that passes `test`.",
      '{"a": "1"}.transformList(k, v, k + "=" + v)',
      '["a=1"]',
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.transformMap(k, v, [test,] value)",
      "A map from each `k` that passes `test` to its `value`.",
      '{"a": 1}.transformMap(k, v, v + 1)',
      '{"a": 2}',
    ),
    methodMacro(
      LIST_OR_MAP,
      "c.transformMapEntry(k, v, [test,] entries)",
      "One map of all the `entries`; a repeated key is an error.",
      '["a", "b"].transformMapEntry(i, v, {v: i})',
      '{"a": 0, "b": 1}',
    ),
    methodMacro(
      LIST,
      "l.sortBy(x, key)",
      "Sorts by `key`; equal keys keep their order only up to 12 elements.",
      '["ccc", "a", "bb"].sortBy(s, size(s))',
      '["a", "bb", "ccc"]',
    ),
    onlyHere(
      methodMacro(
        LIST_OR_MAP,
        "c.reduce(acc, x, first, next)",
        "Folds into one value: `acc` is `first`, then each `next`.",
        "[1, 2, 3].reduce(product, n, 1, product * n)",
        "6",
      ),
    ),
    macro(
      "cel.bind(name, value, body)",
      "Gives `body`, in which `name` stands for `value`.",
      'cel.bind(p, "web-", [p + "a", p + "b"])',
      '["web-a", "web-b"]',
    ),
  ],
  optionals: [
    fn("optional.of(x)", "An optional that holds `x`.", "optional.of(1)", "1"),
    fn("optional.none()", "An empty optional.", '{"a": optional.none()}', "{}"),
    fn(
      "optional.ofNonZeroValue(x)",
      "An optional of `x`, empty if `x` is zero, false, null or empty.",
      'optional.ofNonZeroValue("").orValue("default")',
      '"default"',
    ),
    method("o.hasValue()", "Whether the optional holds a value.", "[1][?5].hasValue()", "false"),
    method("o.value()", "The value that the optional holds; an error when it is empty.", "[1][?0].value()", "1"),
    methodMacro(
      OPTIONAL,
      "o.or(other)",
      "This optional, or the optional `other` if it is empty.",
      "[1][?5].or(optional.of(2))",
      "2",
    ),
    methodMacro(
      OPTIONAL,
      "o.orValue(x)",
      "The value that the optional holds, or `x` if it is empty.",
      '{"a": 1}[?"b"].orValue(9)',
      "9",
    ),
    methodMacro(
      OPTIONAL,
      "o.optMap(x, value)",
      "An optional of `value`, in which `x` is what this one holds.",
      "optional.of(2).optMap(n, n * 2)",
      "4",
    ),
    methodMacro(
      OPTIONAL,
      "o.optFlatMap(x, optional)",
      "Like `optMap`, for an expression that gives an optional.",
      "optional.of([7]).optFlatMap(l, l[?0])",
      "7",
    ),
    method("l.first()", "An optional of the first element.", "[1, 2].first()", "1"),
    method("l.last()", "An optional of the last element.", "[1, 2].last()", "2"),
    fn(
      "optional.unwrap(l)",
      "The values that a list of optionals holds.",
      "optional.unwrap([optional.of(1), optional.none()])",
      "[1]",
    ),
    method(
      "l.unwrapOpt()",
      "The same as `optional.unwrap(l)`.",
      "[optional.of(1), optional.none()].unwrapOpt()",
      "[1]",
    ),
  ],
};
