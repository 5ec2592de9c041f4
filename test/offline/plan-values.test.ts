import { plan } from "./plans";
import { crd, graph, live, object, thing, THING } from "./run";

const POD = { apiVersion: "v1", kind: "Pod" };
const SERVICE = { apiVersion: "v1", kind: "Service" };

test.each<[object, object, string[]]>([
  [THING, { a: 0, b: false, c: "", d: [], e: {} }, ["a: 0", "b: false", 'c: ""', "d: []", "e: {}"]],
  [POD, { priority: 0, hostUsers: false, affinity: {} }, ["affinity: {}", "hostUsers: false", "priority: 0"]],
  [POD, { nodeSelector: { role: "" }, runtimeClassName: "" }, ['nodeSelector.role: ""', 'runtimeClassName: ""']],
  [POD, { csi: { readOnly: false }, nfs: { readOnly: false } }, ["csi.readOnly: false"]],
  [POD, { hostPID: false, nodeName: "", nodeSelector: {}, volumes: [], startupProbe: { periodSeconds: 0 } }, []],
  [POD, { selector: {} }, ["selector: {}"]],
  [SERVICE, { selector: {} }, []],
])("a zero value is a change unless the server drops it: %j %j", async (kind, spec, want) => {
  const { lines } = await plan(graph([{ id: "a", template: { ...kind, spec } }]), [live("a", { ...kind, spec: {} })]);
  expect(lines("~ change a")).toEqual(want.map((line) => `+ spec.${line}`));
});

test.each([
  ["known", { default: "TCP" }],
  ["unknown", {}],
])("a port that leaves its protocol to the default, which is %s, is not taken for another", async (_, fallback) => {
  const ports = {
    type: "array",
    items: object({ name: { type: "string" }, port: { type: "integer" }, protocol: { type: "string", ...fallback } }),
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["port", "protocol"],
  };
  const udp = { name: "udp", port: 53, protocol: "UDP" };
  const tcp = { name: "tcp", port: 53 };
  const objects = [
    live("a", { spec: { ports: [udp, { ...tcp, protocol: "TCP" }] } }),
    crd({ spec: object({ ports }) }),
  ];
  const { lines } = await plan(graph([thing("a", { ports: [{ ...tcp, name: "new" }, udp] })]), objects, {
    flags: "-s @live.json",
  });
  expect(lines("~ change a")).toEqual(['~ spec.ports[0].name: "tcp" -> "new"']);
});

async function textChange(before: string | undefined, after: string, ...given: object[]) {
  const objects = [live("a", { spec: { text: before } }), ...given];
  return (await plan(graph([thing("a", { text: after })]), objects)).lines("~ change a");
}

const numbered = (count: number, word = "line") => Array.from({ length: count }, (_, n) => `${word}${n}`);
const changed = (...lines: string[]) => ["~ spec.text:", ...lines.map((line) => `    ${line}`)];

test.each<[string, string | undefined, string, string[]]>([
  ["short text stays on one line", "a\n", "b\n", ['~ spec.text: "a\\n" -> "b\\n"']],
  [
    "lines come with two of context",
    `${numbered(9).join("\n")}\n`,
    `${numbered(9).with(4, "new").join("\n")}\n`,
    changed("...", "  line2", "  line3", "- line4", "+ new", "  line5", "  line6", "..."),
  ],
  ["a last line break shows", "a: 1\nb: 2", "a: 1\nb: 2\n", changed("  a: 1", "  b: 2", "+ ")],
  ["added text is a block", undefined, "a\n\nb\n", ["+ spec.text:", "    + a", "    + ", "    + b"]],
  [
    "JSON is laid out, and keeps its digits",
    '{"id":9007199254740993,"a":["x,{"]}',
    '{"id": 9007199254740992, "a": ["x,{"]}',
    changed("  {", '-   "id": 9007199254740993,', '+   "id": 9007199254740992,', '    "a": [', '      "x,{"', "..."),
  ],
  [
    "white space in JSON is a change",
    '{"a":1}',
    '{ "a": 1 }',
    ["~ spec.text: only the white space in its JSON changes"],
  ],
  [
    "one long line is cut at its separators",
    numbered(20).join(","),
    numbered(21).join(","),
    changed("...", "  line17,", "  line18,", "- line19", "+ line19,", "+ line20"),
  ],
  ["a change of line endings shows", "a\r\nb\r\n", "a\nb\n", changed("- a\\r", "- b\\r", "+ a", "+ b")],
  ["control characters are not printed", "a\nb", "a\n\x1b[2J", changed("  a", "- b", "+ \ufffd[2J")],
])("%s", async (_, before, after, want) => expect(await textChange(before, after)).toEqual(want));

test("text that has too many changes to align is shown whole", async () => {
  expect(await textChange(numbered(1100).join("\n"), numbered(1100, "other").join("\n"))).toHaveLength(2201);
});

describe("no line of a text that holds a secret is shown", () => {
  const stringData = { key: "BEGIN\nhush-one\nhush-two\nEND\n", word: "hush<'it\" up>" };
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, stringData };

  test.each([
    ["as it is", `word: ${stringData.word}`],
    ["indented in YAML", "key: |\n  BEGIN\n  hush-one\n  hush-two\n  END"],
    ["quoted and folded in YAML", "word: 'hush<''it\"\n  up>'"],
    ["escaped as Go writes JSON", '{"word":"hush\\u003c\'it\\" up\\u003e"}'],
    ["in JSON within JSON", JSON.stringify({ inner: JSON.stringify(stringData) })],
  ])("%s", async (_, text) => {
    expect(await textChange(`${text}\na: 1\n`, `${text}\na: 2\n`, secret)).toEqual(["~ spec.text: *** -> ***"]);
    expect(await textChange(text, "a\nb", secret)).toEqual(changed("- ***", "+ a", "+ b"));
  });

  test("nor of one that reads a secret too short to look for", async () => {
    const short = { ...secret, stringData: { pin: "42" } };
    const ref = { id: "s", externalRef: { apiVersion: "v1", kind: "Secret", metadata: { name: "s" } } };
    const input = graph([ref, thing("a", { text: "a: 2\npin: ${string(s.data.pin)}" })]);
    const { lines } = await plan(input, [live("a", { spec: { text: "a: 1\npin: 41" } }), short]);
    expect(lines("~ change a")).toEqual(["~ spec.text: *** -> ***"]);
  });
});

test("the data of a Secret that another resource wraps is masked", async () => {
  const wrapping = (password: string, type: string) => ({
    manifests: [
      { apiVersion: "v1", kind: "Secret", type, stringData: { config: `user: me\npassword: ${password}\n` } },
    ],
  });
  const input = graph([thing("a", wrapping("hush-new", "b")), thing("b", wrapping("hush-new", "b"))]);
  const { lines, stdout } = await plan(input, [live("a", { spec: wrapping("hush-old", "a") })]);
  expect(lines("~ change a")).toEqual([
    "~ spec.manifests[0].stringData.config: *** -> ***",
    '~ spec.manifests[0].type: "a" -> "b"',
  ]);
  expect(lines("+ create b").join("\n")).toContain("config: ***");
  expect(stdout).not.toContain("hush");
});
