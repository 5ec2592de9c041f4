import { orderNodes, scan } from "#graph";
import { parseFieldPath } from "#kube";

describe("the scanner", () => {
  // An expression is written here as a list of its source and its offset.
  test.each([
    ["plain text is one piece", "a $b $(c) {d}", ["a $b $(c) {d}"]],
    ["empty text has none", "", []],
    ["text surrounds an expression", "a${b}c", ["a", ["b", 3], "c"]],
    [
      "expressions may touch",
      "${a}${b}",
      [
        ["a", 2],
        ["b", 6],
      ],
    ],
    ["braces nest", "${{1: {}}}}", [["{1: {}}", 2], "}"]],
    ["a brace in double quotes is text", '${"}"}', [['"}"', 2]]],
    ["a brace in single quotes is text", "${'{'}", [["'{'", 2]]],
    ["a backslash escapes a quote", '${"\\"}"}', [['"\\"}"', 2]]],
    ["a backslash escapes nothing in a raw string", "${r'\\'}", [["r'\\'", 2]]],
    ["triple quotes may hold a quote", "${'''a'}'''}", [["'''a'}'''", 2]]],
    ["an opener in quotes is text", '${"${A}"}', [['"${A}"', 2]]],
    ["an apostrophe in a comment opens nothing", "${1 // it's\n}'", [["1 // it's\n", 2], "'"]],
    ["a stray apostrophe is left to the parser", "${it's}", [["it's", 2]]],
    ["nothing escapes an opener", "$${a}\\${b}", ["$", ["a", 3], "\\", ["b", 8]]],
    ["an opener that is never closed is text", "${a} ${b", [["a", 2], " ${b"]],
  ])("%s", (_, text, want) => {
    const pieces = want.map((piece) => (typeof piece === "string" ? piece : { source: piece[0], start: piece[1] }));
    expect(scan(text)).toStrictEqual({ kind: "scanned", pieces });
  });

  test.each([
    ["an expression inside another", "${f(${x})}", 4],
    ["an expression after an unclosed one", "${a ${b}", 4],
  ])("refuses %s", (_, text, at) => {
    expect(scan(text)).toMatchObject({ kind: "refused", at });
  });
});

describe("order", () => {
  test.each([
    ["a dependency comes first", [[1], []], { order: [1, 0] }],
    ["ties keep the written order", [[], [], []], { order: [0, 1, 2] }],
    ["a shared dependency comes once", [[1, 2], [3], [3], []], { order: [3, 1, 2, 0] }],
    ["a node may not need itself", [[0]], { cycles: [[0, 0]] }],
    ["a cycle leaves out what only leads to it", [[1], [2], [1]], { cycles: [[1, 2, 1]] }],
    [
      "separate cycles are all found",
      [[1], [0], [3], [2]],
      {
        cycles: [
          [0, 1, 0],
          [2, 3, 2],
        ],
      },
    ],
    ["cycles through one node are told once", [[1, 2], [0], [0]], { cycles: [[0, 1, 0]] }],
  ])("%s", (_, needs, want) => {
    expect(orderNodes(needs)).toStrictEqual({ kind: "order" in want ? "ordered" : "cycles", ...want });
  });
});

describe("field paths", () => {
  const key = (name) => ({ kind: "key", key: name });
  const index = { kind: "index", index: 2 };
  test.each([
    ["a.b", [key("a"), key("b")]],
    [".a", [key("a")]],
    ["a.2", [key("a"), index]],
    ["a[2].b", [key("a"), index, key("b")]],
    ["a.*", [key("a"), { kind: "every" }]],
    ["a.[x.io/y]", [key("a"), key("x.io/y")]],
    ["x\\.io", [key("x.io")]],
    ["a.[k=v.1=2]", [key("a"), { kind: "match", key: "k", value: "v.1=2" }]],
    ["a[=v]", [key("a"), { kind: "match", key: "", value: "v" }]],
  ])("%s is read", (text, want) => {
    expect(parseFieldPath(text)).toStrictEqual(want);
  });

  test.each(["", ".", "a.", "a..b", "a[", "a[]", "a]", "a[0]b", "a\\"])("%j is refused", (text) => {
    expect(parseFieldPath(text)).toBeUndefined();
  });
});
