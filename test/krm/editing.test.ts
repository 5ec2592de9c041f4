import { parse } from "yaml";
import { graph, listOf, PATH, run, runText } from "./lists";

const HEAD = "- kind: A\n  metadata: {name: a}\n";
const indented = (text: string) => text.replace(/^(?=.)/gm, "  ");

test.each([
  {
    rule: "a scalar keeps its quotes, its comment and its neighbours' spellings",
    from: "a: 'x'   # why\nmode: 0644\nbig: 9007199254740993\nk: 1e3\n",
    body: { a: "it's" },
    to: "a: 'it''s'   # why\nmode: 0644\nbig: 9007199254740993\nk: 1e3\n",
  },
  {
    rule: "a comment that touched the old value is set apart from the new one",
    from: "a: 'x'# of a\nb: [1]# of b\nc: |-# of c\n  x\nd: ['x'# of d\n  ]\ne: 'x'# of e\n",
    body: { a: 1, b: 2, c: 3, d: ["x", 4] },
    to: "a: 1 # of a\nb: 2 # of b\nc: 3 # of c\nd: ['x', 4 # of d\n  ]\ne: 'x'# of e\n",
  },
  {
    rule: "so is one that touched a removed entry",
    from: "l: [[1], 'x'# why\n  ]\n",
    body: { l: [2] },
    to: "l: [2 # why\n  ]\n",
  },
  {
    rule: "an equal value keeps its spelling",
    from: "a: 0644\nb: 1e3\n",
    body: { a: 420, b: 1000 },
    to: "a: 0644\nb: 1e3\n",
  },
  {
    rule: "a new key goes last",
    from: "m:\n    a: 1\n\nz: 2\n",
    body: { m: { b: [1] } },
    to: "m:\n    a: 1\n    b:\n    - 1\n\nz: 2\n",
  },
  {
    rule: "a key leaves with its comments",
    from: "# of a\na: 1 # too\n# of b\nb: 2\n",
    body: { a: null },
    to: "# of b\nb: 2\n",
  },
  { rule: "a map with no key left is {}", from: "m: # why\n  a: 1\n", body: { m: { a: null } }, to: "m: {} # why\n" },
  { rule: "an empty map grows in block style", from: "m: {}\n", body: { m: { a: 1 } }, to: "m:\n  a: 1\n" },
  {
    rule: "a flow map stays one",
    from: "m: {a: 1, b: 2}\n",
    body: { m: { a: null, c: "x,y" } },
    to: 'm: {b: 2, c: "x,y"}\n',
  },
  {
    rule: "a bare key gets a value",
    from: "m: {a, b:, c: 1}\n",
    body: { m: { a: 1, b: 2 } },
    to: "m: {a: 1, b: 2, c: 1}\n",
  },
  {
    rule: "a pair in a flow list gets braces",
    from: "l: [a: 1]\n",
    body: { l: [{ a: 1, b: 2 }] },
    to: "l: [{a: 1, b: 2}]\n",
  },
  { rule: "a tag leaves with its value", from: "a: !!str 1\n", body: { a: 2 }, to: "a: 2\n" },
  { rule: "lines become a block scalar", from: "a: x # why\n", body: { a: "1\n2\n" }, to: "a: | # why\n  1\n  2\n" },
  {
    rule: "but not above a deeper comment",
    from: "a: x\n    # why\n",
    body: { a: "1\n2" },
    to: 'a: "1\\n2"\n    # why\n',
  },
  {
    rule: "a comment stays with its element",
    from: "l:\n- name: a # of a\n- name: b # of b\n  v: 1\n",
    body: { l: [{ name: "new" }, { name: "a" }, { name: "b", v: 2 }] },
    to: "l:\n- name: new\n- name: a # of a\n- name: b # of b\n  v: 2\n",
  },
  {
    rule: "an element's first key can go",
    from: "l:\n- a: 1\n  b: 2 # why\n",
    body: { l: [{ b: 2 }] },
    to: "l:\n- b: 2 # why\n",
  },
  {
    rule: "an edit of an alias leaves the anchor alone",
    from: "a: &x {m: 0644, big: 9007199254740993}\nb: *x\nc: *x\n",
    body: { b: { k: 1 } },
    to: "a: &x {m: 0644, big: 9007199254740993}\nb:\n  m: 0644\n  big: 9007199254740993\n  k: 1\nc: *x\n",
  },
  {
    rule: "an edit of an anchor leaves its aliases' values alone",
    from: "a: &x {k: 1}\nb: *x\n",
    body: { a: { k: 2 } },
    to: "a: &x {k: 2}\nb:\n  k: 1\n",
  },
  { rule: "so it does for an alias that is a key", from: "a: &x k\n*x : 1\n", body: { a: "j" }, to: "a: j\nk : 1\n" },
  {
    rule: "a merged key is overridden",
    from: "a: &x {k: 1}\nb:\n  <<: *x\n",
    body: { b: { k: 2 } },
    to: "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
  },
  {
    rule: "to remove a merged key, the merge is written out",
    from: "a: &x {j: 1, k: 2}\nb:\n  <<: *x\n  own: 3\n",
    body: { b: { k: null } },
    to: "a: &x {j: 1, k: 2}\nb:\n  own: 3\n  j: 1\n",
  },
])("$rule", ({ from, body, to }) => {
  const config = graph({ patches: [{ body }] });
  expect(runText(listOf(HEAD + indented(from), config)).output).toBe(listOf(HEAD + indented(to), config));
});

test.each(
  "yes on y Off N null ~ 0755 1e3 1_000 2024-01-02 012345678901 089 0b11 0X1F 0B11 0O17 -0o7 1:30 .5 .inf << = +1".split(
    " ",
  ),
)("the text %s is quoted", (text) => {
  const config = JSON.stringify(graph({ patches: [{ body: { [text]: text } }] }));
  expect(runText(`${listOf(HEAD)}functionConfig: ${config}\n`).output).toContain(`\n  "${text}": "${text}"\n`);
});

test.each([
  ["0644", 420],
  ["0o17", 15],
  ["-0X1F", -31],
  ["0b11", 3],
  ["089", 89],
  ["1_000", 1000],
  ["1e3", 1000],
  ["True", true],
  ["~", null],
  ["yes", "yes"],
  ["1:30", "1:30"],
  ["2024-01-02", "2024-01-02"],
  ["!!str 1", "1"],
  ['!!int "1"', 1],
])("%s is read as %j", (written, value) => {
  const { items } = run(`${HEAD}  a: ${written}\n`, graph({ patches: [{ body: { b: ["${self.a}"] } }] }));
  expect(items[0].b).toEqual([value]);
});

test("lines that kpt starts in the first column, within quotes or brackets, are read and kept", () => {
  const item = `${HEAD}  text: 'one\n\n'\n  map: {a: [1] # why\n, b: 2 # too\n}\n`;
  const config = graph({ patches: [{ body: { map: { b: 3 }, size: "${size(self.text)}" } }] });
  expect(runText(listOf(item, config)).output).toBe(listOf(`${item.replace("2", "3")}  size: 4\n`, config));
});

test.each([
  { rule: "stay aliases while those stay", body: { k: "${size(self.pod)}" }, tail: "  pod: *a\n  all: *m\n  k: 1\n" },
  {
    rule: "leave the tools' out when they are edited",
    body: { pod: { k: 1 } },
    tail: "  pod:\n    team: a\n    k: 1\n  all: *m\n",
  },
  {
    rule: "leave them out when the metadata changes",
    body: { metadata: { labels: { k: "v" } } },
    tail: "  pod: *a\n  all:\n    name: a\n    annotations:\n      team: a\n",
  },
  {
    rule: "leave them out when the annotations change",
    body: { metadata: { annotations: { k: "v" } } },
    tail: "  pod:\n    team: a\n  all:\n    name: a\n    annotations:\n      team: a\n",
  },
])("aliases of an item's annotations $rule", ({ body, tail }) => {
  const item = `- kind: A\n  metadata: &m\n    name: a\n    annotations: &a {team: a, ${PATH}: a.yaml}\n  pod: *a\n  all: *m\n`;
  const { output, items } = run(item, graph({ patches: [{ body }] }));
  expect(output).toContain(`${tail}functionConfig:`);
  expect(items[0].metadata.annotations[PATH]).toBe("a.yaml");
});

describe("a list as it may be saved", () => {
  const config = graph({ patches: [{ body: { text: "a\nb\n" } }] });
  const [input, output] = [listOf(HEAD, config), listOf(`${HEAD}  text: |\n    a\n    b\n`, config)];

  test.each([
    { rule: "a byte order mark is dropped", from: `\ufeff${input}`, to: output },
    { rule: "CRLF is kept", from: input.replaceAll("\n", "\r\n"), to: output.replaceAll("\n", "\r\n") },
    {
      rule: "flow style that is not JSON is kept, with its comments",
      from: `{kind: ResourceList, # why\n items: [{metadata: {name: a}}], functionConfig: ${JSON.stringify(config)}}`,
      to: expect.stringContaining('# why\n items: [{metadata: {name: a}, text: "a\\nb\\n"}]'),
    },
    { rule: "document markers are kept", from: `---\n${input}---\n`, to: `---\n${output}---\n` },
  ])("$rule", ({ from, to }) => expect(runText(from).output).toEqual(to));

  test("JSON comes back in block style, with its types and digits", () => {
    const item = '{"kind":"A","metadata":{"name":"a"},"on":"0644","big":9007199254740993,"none":[],"s":"a\\nb"}';
    const answer = runText(`{\n\t"kind":"ResourceList","items":[${item}],"functionConfig":${JSON.stringify(config)}}`);
    expect(answer.output).toContain(
      '- kind: A\n  metadata:\n    name: a\n  "on": "0644"\n  big: 9007199254740993\n  none: []\n  s: |-\n    a\n    b\n  text: |\n',
    );
  });

  test.each([
    { rule: "an anchor before the items", before: "defaults: &x {k: 1}\n", first: "" },
    { rule: "an anchor in the first item", before: "", first: "- {kind: B, spec: &x {k: 1}}\n" },
  ])("$rule reaches the last of many", ({ before, first }) => {
    const items = Array.from({ length: 100 }, (_, n) => `# ${n}\n- kind: A\n  metadata: {name: n${n}}\n  spec: *x\n`);
    const copy = graph({ patches: [{ body: { k: "${self.spec.k}" } }] });
    const edited = items.map((item) => `${item}  k: 1\n`);
    const { output } = runText(before + listOf(first + items.join(""), copy));
    expect(output).toBe(before + listOf(first + edited.join(""), copy));
    expect(parse(output, { maxAliasCount: -1 }).items.at(-1).k).toBe(1);
  });
});
