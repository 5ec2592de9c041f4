import { play } from "../support/graphs";
import { saying, scene, table } from "./table";

const has = (id: string) => `runtime.optional(${id}).hasValue()`;
const when = (id: string, condition: string) => saying(id, "new", { includeWhen: [`\${${condition}}`] });
const old = { spec: { text: "old" } };

function permutations<T>(items: T[]): T[][] {
  if (items.length <= 1) return [items];
  return items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
}

const rivals = [when("blue", `!${has("green")}`), when("green", `!${has("blue")}`)];
const bySwitch = [
  when("blue", `!${has("green")} && schema.spec.flag`),
  when("green", `!${has("blue")} && !schema.spec.flag`),
];
const throughDef = [
  { id: "seen", def: { blue: `\${${has("blue")}}`, green: `\${${has("green")}}` } },
  { ...when("blue", "!seen.green"), spec: { text: "new${seen.blue ? '' : ''}" } },
  when("green", "!seen.blue"),
];

test.each<[rule: string, nodes: object[], live: string[], want: Record<string, string>]>([
  ["two live nodes that exclude each other are held", rivals, ["blue", "green"], { blue: "old", green: "old" }],
  ["so they are through a def", throughDef, ["blue", "green"], { blue: "old", green: "old" }],
  ["the one that is live stays", rivals, ["green"], { green: "new" }],
  ["with neither live, both are included", rivals, [], { blue: "new", green: "new" }],
  ["another condition breaks the circle", bySwitch, ["blue", "green"], { blue: "new" }],
  [
    "nodes that keep each other go on being updated",
    [when("a", has("b")), when("b", has("a"))],
    ["a", "b"],
    { a: "new", b: "new" },
  ],
  [
    "a circle of three is held",
    [when("a", `!${has("b")}`), when("b", `!${has("c")}`), when("c", `!${has("a")}`)],
    ["a", "b", "c"],
    { a: "old", b: "old", c: "old" },
  ],
  [
    "a node that reads a held circle waits with it",
    [...rivals, when("spare", has("blue"))],
    ["blue", "green", "spare"],
    { blue: "old", green: "old", spare: "old" },
  ],
  [
    "a node may stay for as long as those that depend on it are live",
    [
      when("net", `${has("db")} || ${has("cache")}`),
      saying("db", "${net.spec.text}", { includeWhen: ["${false}"] }),
      saying("cache", "${net.spec.text}", { includeWhen: ["${false}"] }),
    ],
    ["net", "db", "cache"],
    { net: "new" },
  ],
])("in any written order, %s", (_, nodes, liveKeys, want) => {
  const live = Object.fromEntries(liveKeys.map((key) => [key, old]));
  for (const order of permutations(nodes)) {
    const { resources } = play(scene(order, {}, { live, spec: { flag: true } }));
    expect(
      Object.fromEntries(Object.entries<typeof old>(resources).map(([key, { spec }]) => [key, spec.text])),
    ).toEqual(want);
  }
});

table(
  "the message",
  permutations(rivals).map((order) => [
    `spells out the circle, with ${order[0].id} written first`,
    scene(order, {}, { live: { blue: old, green: old } }),
    { says: 'the circle "blue" -> "green" -> "blue"', xrReady: false },
  ]),
);

test("settling many circles does not work out what they share again for each", () => {
  const costly = { id: "big", def: { n: "${size(lists.range(300).map(a, lists.range(300).map(b, a + b)))}" } };
  const pairs = Array.from({ length: 20 }, (_, at) => [
    when(`a${at}`, `big.n > 0 && !${has(`b${at}`)}`),
    when(`b${at}`, `big.n > 0 && !${has(`a${at}`)}`),
  ]);
  expect(play(scene([costly, ...pairs.flat()], {}, { live: { a0: old } })).fatal).toBe(false);
});
