import { fn, method, on, onlyHere, type Tables } from "../entry";

/** Functions of quantities, versions and plain numbers. */
export const NUMBERS: Tables = {
  quantities: [
    fn(
      "quantity(s)",
      "Reads a Kubernetes amount, such as `500m` or `2Gi`.",
      'quantity("1Ki") == quantity("1024")',
      "true",
    ),
    fn("isQuantity(s)", "Whether the text is a quantity.", 'isQuantity("2GB")', "false"),
    onlyHere(
      on(
        "kubernetes.Quantity",
        fn(
          "string(q)",
          "A quantity's canonical form; a sum has the kind of suffix of its first part that is not 0.",
          '["1.5Gi", "0.5", "2000k"].map(s, string(quantity(s)))',
          '["1536Mi", "500m", "2M"]',
        ),
      ),
    ),
    method(
      "q.isInteger()",
      "Whether it is an int; as in Kubernetes, that goes by the spelling too.",
      '["2Gi", "1.5Gi", "1000m"].map(s, quantity(s).isInteger())',
      "[true, false, false]",
    ),
    method(
      "q.asInteger()",
      "The quantity as an int; an error unless `isInteger()`.",
      'quantity("2Ki").asInteger()',
      "2048",
    ),
    method("q.asApproximateFloat()", "The quantity as a double.", 'quantity("500m").asApproximateFloat()', "0.5"),
    method("q.add(x)", "Adds a quantity or an int.", 'quantity("1k").add(quantity("1Ki")).asInteger()', "2024"),
    method("q.sub(x)", "Subtracts a quantity or an int.", 'quantity("1Ki").sub(24).asInteger()', "1000"),
    fn("sign(q)", "-1, 0 or 1, as the quantity is negative, zero or positive.", 'sign(quantity("-1m"))', "-1"),
    on(
      "kubernetes.Quantity",
      method(
        "q.compareTo(other)",
        "-1, 0 or 1, as it is less than, equal to or more than `other`.",
        'quantity("1Gi").compareTo(quantity("1G"))',
        "1",
      ),
    ),
    on(
      "kubernetes.Quantity",
      method(
        "q.isLessThan(other)",
        "Whether it is less than `other`.",
        'quantity("999m").isLessThan(quantity("1"))',
        "true",
      ),
    ),
    on(
      "kubernetes.Quantity",
      method(
        "q.isGreaterThan(other)",
        "Whether it is more than `other`.",
        'quantity("1Gi").isGreaterThan(quantity("1G"))',
        "true",
      ),
    ),
  ],
  semver: [
    fn(
      "semver(s, [lenient])",
      "Reads a semantic version; `lenient` accepts the likes of `v1.2`.",
      'semver("v1.2", true) == semver("1.2.0+build")',
      "true",
    ),
    fn(
      "isSemver(s, [lenient])",
      "Whether the text is a semantic version.",
      '[isSemver("v1.2"), isSemver("v1.2", true)]',
      "[false, true]",
    ),
    method("v.major()", "The first number of the version.", 'semver("1.34.2").major()', "1"),
    method("v.minor()", "The second number of the version.", 'semver("1.34.2").minor()', "34"),
    method("v.patch()", "The third number of the version.", 'semver("1.34.2").patch()', "2"),
    on(
      "kubernetes.Semver",
      method(
        "v.compareTo(other)",
        "-1, 0 or 1, as it comes before, with or after `other`.",
        'semver("1.10.0").compareTo(semver("1.9.0"))',
        "1",
      ),
    ),
    on(
      "kubernetes.Semver",
      method(
        "v.isLessThan(other)",
        "Whether it comes before `other`.",
        'semver("1.9.0").isLessThan(semver("1.10.0"))',
        "true",
      ),
    ),
    on(
      "kubernetes.Semver",
      method(
        "v.isGreaterThan(other)",
        "Whether it comes after `other`.",
        'semver("2.0.0-rc.1").isGreaterThan(semver("2.0.0"))',
        "false",
      ),
    ),
  ].map(onlyHere),
  math: [
    fn("math.least(x, ...)", "The least of some numbers, or of one list.", "math.least(7, 3, 5)", "3"),
    fn("math.greatest(x, ...)", "The greatest of some numbers, or of one list.", "math.greatest([1, 2.5])", "2.5"),
    fn("math.ceil(x)", "Rounds a double up.", "math.ceil(1.2)", "2"),
    fn("math.floor(x)", "Rounds a double down.", "math.floor(-1.2)", "-2"),
    fn("math.round(x)", "Rounds a double, and a half away from zero.", "math.round(-2.5)", "-3"),
    fn("math.trunc(x)", "Rounds a double towards zero.", "math.trunc(2.9)", "2"),
    fn("math.abs(x)", "The number without its sign.", "math.abs(-4)", "4"),
    fn("math.sign(x)", "-1, 0 or 1, as the number is negative, zero or positive.", "math.sign(-4)", "-1"),
    fn("math.sqrt(x)", "The square root, as a double.", "math.sqrt(81)", "9"),
    fn("math.isNaN(x)", "Whether a double is not a number.", "math.isNaN(0.0 / 0.0)", "true"),
    fn("math.isInf(x)", "Whether a double is infinite.", "math.isInf(1.0)", "false"),
    fn("math.isFinite(x)", "Whether a double is a number and not infinite.", "math.isFinite(1.0)", "true"),
    fn("math.bitAnd(a, b)", "The bits that are set in both.", "math.bitAnd(12, 10)", "8"),
    fn("math.bitOr(a, b)", "The bits that are set in either.", "math.bitOr(12, 10)", "14"),
    fn("math.bitXor(a, b)", "The bits that are set in only one.", "math.bitXor(12, 10)", "6"),
    fn("math.bitNot(x)", "Flips every bit.", "math.bitNot(5)", "-6"),
    fn("math.bitShiftLeft(x, n)", "Shifts left by `n` bits, and fills with zeros.", "math.bitShiftLeft(1, 10)", "1024"),
    fn(
      "math.bitShiftRight(x, n)",
      "Shifts right by `n` bits, and fills with zeros.",
      "math.bitShiftRight(-8, 60)",
      "15",
    ),
  ].map(onlyHere),
};
