import { typeName } from "#cel";
import { FAILS, WAITS, compiled, evaluate, run, textAt } from "./host";

const BROKEN = "1 / any.zero > 0";

describe("values", () => {
  test.each([
    ["a minus sign joins the least int", "string(-9223372036854775808)", "-9223372036854775808"],
    ["ints are exact past 2^53", "string(3037000499 * 3037000499)", "9223372030926249001"],
    ["overflow fails", "9223372036854775807 + count", FAILS],
    ["the least int has no remainder by -1", "-9223372036854775808 % -1", FAILS],
    ["doubles print as in Go", "[1e6, 999999.0, 0.00001, -0.0].map(x, string(x))", ["1e+06", "999999", "1e-05", "-0"]],
    ["double() reads Go's forms", '["1_0", "0x1p4", "5."].map(s, double(s))', [10, 16, 5]],
    ["int() takes no blanks", 'int(" 1")', FAILS],
    ["string() keeps a byte order mark", String.raw`size(string(b"\xef\xbb\xbfa"))`, 2],
    ["triple quotes read CR LF as LF", '"""a\r\nb"""', "a\nb"],
    ["a comment ends with its line", "1 + // one\n2", 3],
    ["backticks quote a field", '{"a-b/c": 1}.`a-b/c`', 1],
    ["a reserved word may be a field", '{"if": 1}.if', 1],
    ["text is ordered by code point", String.raw`"\uFF5E" < "🚀"`, true],
    ["text is counted in code points", 'size("a🚀")', 2],
    ["NaN has no order", "0.0 / 0.0 < 1.0", FAILS],
    ["numbers are equal across types", "[any.zero == 0.0, any.zero == 0u, any.zero == false]", [true, true, false]],
    ["a whole double finds an int key", '{1: "a"}[dyn(1.0)]', "a"],
    ["a repeated key keeps its last value", '[{"a": 1, "a": count}, {name: 1, "web": 2}]', [{ a: 3 }, { web: 2 }]],
    ["maps are gone through in key order", '{10: 0, "a": 0, 9: 0, true: 0}.map(k, k)', [true, 9, 10, "a"]],
    ["type names are values", "[type(name) == string, type(duration('1s')) == google.protobuf.Duration]", [true, true]],
    ["dyn data picks its own overload", "(dyn([1.5]) + [1]).map(x, x + x)", [3, 2]],
    ["data that belies its static type fails", '(dyn(["a"]) + [1])[0] + 1', FAILS],
    ["omit() in a list is unlike any value", '"a" in [omit()]', false],
  ])("%s", (_, source, want) => expect(evaluate(source)).toEqual(want));
});

describe("waiting and failing", () => {
  test.each([
    ["an unset field waits", "db.user", WAITS],
    ["an index out of bounds waits", "zones[-1]", WAITS],
    ["selecting into null waits", "any.nothing.child", WAITS],
    ["selecting into a list fails, even under has()", "has(any.nums.child)", FAILS],
    ["null as a key fails", "tags[any.nothing]", FAILS],
    ["a fraction as an index fails", "any.nums[dyn(0.5)]", FAILS],
    ["an inherited name is no key", "tags.constructor", WAITS],
    ["a deciding operand absorbs faults on both sides", `any.gone || true || ${BROKEN}`, true],
    ["of a wait and a failure the left stands", `any.gone && ${BROKEN}`, WAITS],
    ["of a failure and a wait the left stands", `${BROKEN} && any.gone`, FAILS],
    ["a deciding round absorbs the faults of others", "[0, 5].all(n, 10 / n > 5)", false],
    ["map() keeps its first fault", `[1, 2].map(n, n == 1 ? any.gone : ${BROKEN})`, WAITS],
    ["filter() keeps its last fault", `[1, 2].filter(n, n == 1 ? any.gone : ${BROKEN})`, FAILS],
    ["exists_one() absorbs nothing", "[1, 0].exists_one(n, 10 / n > 5)", FAILS],
    ["an unread binding's fault does not count", "cel.bind(x, any.gone, 1)", 1],
    ["a condition that is no bool fails", "any.text ? 1 : 2", FAILS],
    ["a flawed element spares its siblings", "holed[0]", "x"],
    ["a flawed element fails when indexed", "holed[1]", FAILS],
    ["a flawed element fails when iterated", 'holed.all(x, x != "")', FAILS],
    ["a flawed element fails when compared", 'holed == ["x", "y"]', FAILS],
    ["a flawed element fails when written", "holed", FAILS],
    ["a flawed element fails when taken last", "holed.last().hasValue()", FAILS],
  ])("%s", (_, source, want) => expect(evaluate(source)).toEqual(want));

  test.each([
    ["a wait names its chain up to the absent key", "size(any.gone.deeper)", "any.gone", "gone", "any"],
    ["an index is part of the chain", "any.nums[7] + 1", "any.nums[7]", 7n, "any"],
    ["a macro's variable is no root", "[any].map(x, x.gone)", "x.gone", "gone", undefined],
  ])("%s", (_, source, at, key, root) => {
    const missing = run(source);
    expect([textAt(source, missing.at), missing.key, missing.root]).toEqual([at, key, root]);
  });

  test("a failure points at the call and does not quote the value", () => {
    const source = "1 + int(name)";
    const failure = run(source);
    expect(textAt(source, failure.at)).toBe("int(name)");
    expect(failure.cause).not.toContain("web");
  });
});

describe("optionals and macros", () => {
  test.each([
    ["every step after .? is optional", 'any.?gone.a[0].b.orValue("d")', "d"],
    ["an index after an empty optional is not evaluated", "any.?gone[any.lost].hasValue()", false],
    ["null counts as present", 'any.?nothing.orValue("d")', null],
    ["has() on a scalar is false", "has(any.text.child)", false],
    ["has() looks through an optional", "[has(any.?gone.a), has(optional.of(db).host)]", [false, true]],
    ["a default is evaluated only when needed", "db.?port.orValue(1 / any.zero)", 5432],
    ["or() takes the first that is set", 'db.?user.or(tags[?"team"]).value()', "x"],
    ["marked items drop out", '[[?db.?user, ?db.?host], {?"u": db.?user}]', [["h"], {}]],
    ["optMap and optFlatMap chain", "db.?port.optMap(p, p + 1).optFlatMap(p, optional.of(p * 2))", 10866],
    ["an inner variable shadows an outer", "[1, 2].map(x, [x * 10].map(x, x + 1) + [x])[1]", [21, 2]],
    ["a binding sees the name that it shadows", "cel.bind(x, 1, cel.bind(x, x + 1, x * 10) + x)", 21],
    ["a leading dot looks past a macro's variable", "[1].map(name, .name)", ["web"]],
    ["two variables take index and element", "zones.transformList(i, z, i > 0, z + string(i))", ["a1"]],
    ["two variables take key and value", "tags.transformMap(k, v, k + v)", { env: "envdev", team: "teamx" }],
    ["entries merge", "zones.transformMapEntry(i, z, {z: i})", { a: 1, b: 0 }],
    ["an entry given twice fails", 'zones.transformMapEntry(i, z, {"k": i})', FAILS],
    ["sortBy orders by key", '["ccc", "b", "aa"].sortBy(s, size(s))', ["b", "aa", "ccc"]],
    ["sortBy takes keys of one type", '[dyn(1), "a"].sortBy(x, x)', FAILS],
  ])("%s", (_, source, want) => expect(evaluate(source)).toEqual(want));
});

describe("Kubernetes' list types", () => {
  test.each([
    ["only on the left does a set ignore order", '[set == ["a", "c"], ["a", "c"] == set]', [true, false]],
    ["adding to a set is a union, and gives a set", 'set + ["z", "a", "z"] + ["c"]', ["c", "a", "z"]],
    ["a map list ignores order", "ports == [ports[1], ports[0]]", true],
    ["a map list compares whole elements", 'ports == [ports[1], {"name": "http", "port": 1}]', false],
    [
      "adding to a map list replaces by key, in place",
      '(ports + [{"name": "new", "port": 1}, {"name": "http", "port": 2}]).map(p, p.port)',
      [2, 90, 1],
    ],
  ])("%s", (_, source, want) => expect(evaluate(source)).toEqual(want));
});

describe("static types", () => {
  test.each([
    ["an empty list takes on the type that it meets", "[] + [1]", "list(int)"],
    ["what stays open is dyn", "[]", "list(dyn)"],
    ["a mixed literal holds dyn", '{"a": 1, "b": "x"}', "map(string, dyn)"],
    ["one fitting overload gives its type", "any + 1", "int"],
    ["overloads that disagree give dyn", "any + any", "dyn"],
    ["a default types an open optional", "any.nums.first().orValue(false)", "bool"],
    ["an optional spreads down a chain", "optional.of(db).port", "optional(int)"],
    ["an optional index into dyn is dyn", 'any[?"a"]', "dyn"],
    ["sorting dyn by dyn gives dyn", "any.nums.sortBy(x, x)", "dyn"],
    ["transformMap over a list is keyed by index", "zones.transformMap(i, z, on)", "map(int, bool)"],
  ])("%s", (_, source, want) => expect(typeName(compiled(source).type)).toBe(want));
});
