import fc from "fast-check";
import { parse } from "yaml";
import { readTree } from "#yaml";
import { graph, listOf, run, runText } from "./lists";
import { changed, dice, randomItems } from "./random-yaml";

const SETTINGS = { seed: 10, numRuns: Number(process.env.PROPERTY_RUNS ?? 300), endOnFailure: true };

const WITHOUT_EFFECT = [
  graph(),
  graph({ patches: [{ target: { kind: "Other" }, body: { spec: null } }] }),
  graph({ patches: [{ set: [{ path: "spec.*", value: "${each}" }] }] }),
  graph({ patches: [{ body: { added: 1 } }, { body: { added: null } }] }),
  graph({ validations: [{ target: {}, expression: "${has(self.spec)}", message: "no spec" }] }),
];

const saved = (text: string, crlf: boolean) => (crlf ? text.replaceAll("\n", "\r\n") : text);

test("a graph with no effect returns any ResourceList byte for byte", () => {
  const property = fc.property(dice, fc.constantFrom(...WITHOUT_EFFECT), fc.boolean(), (roll, config, crlf) => {
    const input = saved(listOf(randomItems(roll), config), crlf);
    expect(runText(input)).toEqual({ output: input, report: "", failed: false });
  });
  fc.assert(property, SETTINGS);
});

test("an edit gives the wanted value, reaches no other item, and is not made twice", () => {
  const itemsIn = (text: string) => (readTree(text).root.value as { items: { spec: unknown }[] }).items;
  const property = fc.property(dice, fc.boolean(), (roll, crlf) => {
    const written = randomItems(roll);
    const items = itemsIn(listOf(written));
    const index = roll(items.length);
    const spec = changed(roll, items[index].spec) ?? 0;
    const patch = { target: { metadata: { name: `n${index}` } }, set: [{ path: "spec", value: spec }] };
    const input = saved(listOf(written, graph({ patches: [patch] })), crlf);
    const { output, report } = runText(input);
    expect(report).toBe("");
    expect(itemsIn(output)).toEqual(items.with(index, { ...items[index], spec }));
    expect(runText(output).output).toBe(output);
    expect(output).not.toMatch(crlf ? /[^\r]\n/ : /\r/);
  });
  fc.assert(property, SETTINGS);
});

test("any text that is written reads back as that text in YAML 1.1 and 1.2, as a key and as a value", () => {
  const unit = fc.constantFrom(..."0179_.:-+eExXoObB ynNT~#,[{'\"\\|<=?\n\t\r\u0085\u2028\u007f\ufeffé", "on", "null");
  const property = fc.property(fc.array(fc.string({ unit, maxLength: 5 }), { size: "medium" }), (texts) => {
    const spec = Object.fromEntries(texts.map((text) => [text, text]));
    const items = "- kind: A\n  metadata: {name: block}\n- {kind: A, metadata: {name: flow}}\n";
    const patches = JSON.stringify(graph({ patches: [{ set: [{ path: "spec", value: spec }] }] }));
    const { output } = runText(`${listOf(items)}functionConfig: ${patches}\n`);
    const written = output.slice(0, output.indexOf("functionConfig: {"));
    for (const version of ["1.1", "1.2"] as const) {
      expect(parse(written, { version }).items.map((item) => item.spec)).toEqual([spec, spec]);
    }
  });
  fc.assert(property, { ...SETTINGS, numRuns: SETTINGS.numRuns / 3 });
});

test("the budget grows with the list", () => {
  const items = Array.from({ length: 3000 }, (_, index) => `- {kind: A, metadata: {name: n${index}}}\n`).join("");
  const dear = "${lists.range(1500).map(n, n * 2).size()}";
  const { report, items: patched } = run(items, graph({ patches: [{ body: { size: dear } }] }));
  expect(report).toBe("");
  expect(patched.at(-1).size).toBe(1500);
});
