import { folder, graph, object, thing, xrd } from "./run";

const text = { type: "string" };
const SPEC = object(
  {
    must: text,
    "must-too": text,
    may: text,
    params: object({ owner: text, region: text, "cost-centre": text }, { required: ["region"] }),
    extra: object({ owner: text }),
    zones: { type: "array", items: object({ name: text, cidr: text }, { required: ["name"] }) },
  },
  { required: ["must", "must-too", "params", "zones"] },
);

const functions = [
  { name: "ownerOf", params: ["p"], body: "${p.owner}" },
  { name: "ownerOr", params: ["p", "other"], body: "${has(p.owner) ? ownerOf(p) : other}" },
  { name: "ownerIf", params: ["p", "on"], body: "${on ? p.owner : ''}" },
  { name: "portsOf", params: ["p"], body: "${has(p.ports) ? p.ports : [p.port]}" },
  { name: "certOf", params: ["p"], body: "${p.tls ? p.cert : ''}" },
  { name: "isOwned", params: ["p"], body: "${has(p.owner)}" },
  { name: "boxed", params: ["p"], body: { inside: ["${p}"] } },
  { name: "toJson", params: ["p"], body: "${json.marshal(p)}" },
];

interface Case {
  /** The fields of the def `d`. */
  def?: object;
  /** More keys of the node that has the expression. */
  node?: object;
  validations?: object[];
}

/** The field that each finding names, or else its code. */
async function findings(expression: string, { def, node, ...rest }: Case) {
  const resources = [...(def ? [{ id: "d", def }] : []), thing("a", { v: `\${${expression}}` }, node)];
  const command = folder({ "g.json": graph(resources, { functions, ...rest }), "xrd.json": xrd(SPEC) });
  const all = JSON.parse((await command("check @ --format json")).stdout);
  expect(JSON.stringify(all)).not.toContain("places");
  return all.map(({ code, message }) => [code, ...(/schema\.spec\.(\S+)/.exec(message)?.slice(1) ?? [])].join(" "));
}

const P = "schema.spec.params";
const ALIAS = { p: `\${${P}}` };
const when = (condition: string) => ({ includeWhen: [`\${${condition}}`] });
const over = (list: string) => ({ forEach: [{ z: `\${${list}}` }], key: "${z.name}" });

test.each<[string, string, Case, string]>([
  ["cel.bind", `cel.bind(p, ${P}, p.owner)`, {}, "params.owner"],
  ["a def", "d.p.owner", { def: ALIAS }, "params.owner"],
  ["a chain of defs", "d.m.q.owner", { def: { ...ALIAS, m: { q: "${d.p}" } } }, "params.owner"],
  ["a whole def", "d['p'].owner", { def: ALIAS }, "params.owner"],
  ["a function", `ownerOf(${P})`, {}, "params.owner"],
  ["a function's result", `boxed(${P}).inside[0].owner`, {}, "params.owner"],
  ["all of them", "cel.bind(p, d.p, ownerOf(p))", { def: ALIAS }, "params.owner"],
  ["an iterator", "z.cidr", { node: over("schema.spec.zones") }, "zones[].cidr"],
  ["a default", "d.e.owner", { def: { e: "${dyn(schema.spec.?extra).orValue({})}" } }, "extra.owner"],
  ["a merge with other keys", `{'a': ''}.merge(dyn(${P})).merge({'b': ''}).owner`, {}, "params.owner"],
  ["a merge in a def", "d.p.owner", { def: { p: `\${${P}.deepMerge({'a': 1})}` } }, "params.owner"],
  ["joined lists", "(schema.spec.zones + []).reverse().map(z, z.cidr)", {}, "zones[].cidr"],
  ["reduce", "schema.spec.zones.reduce(all, z, '', all + z.cidr)", {}, "zones[].cidr"],
  ["a flag that is on", `ownerIf(${P}, true)`, {}, "params.owner"],
  ["an escaped name", "d.p.cost__dash__centre", { def: ALIAS }, "params.cost__dash__centre"],
  ["a def, which alone is blamed for its own read", "d.e.?owner", { def: { e: "${schema.spec.extra}" } }, "extra"],
  ["a def that includeWhen waits for", "1", { def: { m: "${schema.spec.may}" }, node: when("d.m != ''") }, "may"],
  ["a test of the field below it", "has(schema.spec.extra.owner)", {}, "extra"],
  [
    "a guard in a def on another field",
    `${P}.owner`,
    { def: { on: "${has(schema.spec.may)}" }, node: when("d.on") },
    "params.owner",
  ],
])("optional-field sees through %s", async (_, expression, rest, field) => {
  expect(await findings(expression, rest)).toEqual([`optional-field ${field}`]);
});

const OWNED = { owned: `\${has(${P}.owner)}` };

test.each<[string, string, Case]>([
  ["a required field", "d.p.region", { def: ALIAS }],
  ["a key that a round of reduce may add", "schema.spec.zones.reduce(m, z, {}, m.merge({z.name: 1})).a", {}],
  ["an optional that yaml.marshal leaves out", "yaml.marshal({'a': schema.spec.?may})", {}],
  [".? on an alias", "d.p.?owner.orValue('')", { def: ALIAS }],
  ["has() on an alias", `has(d.p.owner) ? ${P}.owner : ''`, { def: ALIAS }],
  ["an optional in a def", "d.e.owner.orValue('')", { def: { e: "${schema.spec.?extra}" } }],
  ["a guard in the function", `ownerOr(${P}, '')`, {}],
  ["a guard around the call", `isOwned(${P}) ? ownerOf(${P}) : ''`, {}],
  ["a guard that is a def", `d.owned ? ${P}.owner : ''`, { def: OWNED }],
  ["includeWhen through a def", `${P}.owner`, { def: OWNED, node: when("d.owned") }],
  ["includeWhen through two", `${P}.owner`, { def: { ...OWNED, on: "${d.owned && true}" }, node: when("d.on") }],
  ["includeWhen through a function", `${P}.owner`, { node: when(`isOwned(${P})`) }],
  ["includeWhen through cel.bind", `${P}.owner`, { node: when(`cel.bind(p, ${P}, has(p.owner))`) }],
  ["includeWhen that reads an alias", `${P}.owner`, { def: ALIAS, node: when("d.p.owner != ''") }],
  ["a filter in forEach", "z.cidr", { node: over("schema.spec.zones.filter(x, has(x.cidr))") }],
  ["a rule through a def", `${P}.owner`, { def: OWNED, validations: [{ expression: "${d.owned}", message: "No." }] }],
  ["defaults that are merged in", `{'owner': ''}.merge(dyn(${P})).owner`, {}],
  ["a value that is merged over it", `${P}.deepMerge({'owner': ''}).owner`, {}],
  ["defaults from a def", `d.m.deepMerge(${P}).owner`, { def: { m: { owner: "" } } }],
  ["a merge that hides it", `{'p': dyn(${P})}.merge({'p': dyn({'owner': ''})}).p.owner`, {}],
  ["a flag that is off", `ownerIf(${P}, false)`, {}],
  ["a bound name that hides a def", "cel.bind(d, {'p': {'owner': 1}}, d.p.owner) + size(d.p.region)", { def: ALIAS }],
])("optional-field respects %s", async (_, expression, rest) => {
  expect(await findings(expression, rest)).toEqual([]);
});

test.each([
  [
    "another field of the same item",
    [{ id: "d", forEach: [{ z: "${schema.spec.zones}" }], def: { on: "${has(z.cidr)}", v: "${d.on ? z.cidr : ''}" } }],
    "d",
  ],
  ["the includeWhen of a def that a patch reads", [{ id: "d", def: ALIAS, ...when(`has(${P}.owner)`) }], "d.p.owner"],
])("optional-field respects %s", async (_, resources, read) => {
  const input = graph(resources, { patches: [{ body: { spec: { v: `\${${read}}` } } }] });
  expect(await folder({ "g.json": input, "xrd.json": xrd(SPEC) })("check @ --strict")).toMatchObject({ code: 0 });
});

test.each<[string, object, string[]]>([
  ["portsOf", { port: 80 }, []],
  ["certOf", { tls: false }, []],
  ["certOf", { tls: true, certs: "a" }, ["failing-call"]],
])("%s may be given the written map %j", async (name, m, want) => {
  expect(await findings(`${name}(d.m)`, { def: { m } })).toEqual(want);
});

test.each([
  ["p['regoin']", ["failing-call"]],
  ["has(p.regoin) ? p.region : ''", ["failing-call"]],
  ["p['region'] + p[?'cost-centre'].orValue('') + p[?'network'].orValue('')", []],
])("a misspelt field is sought in the body %s", async (body, want) => {
  const input = graph([thing("a", { v: `\${f(${P})}` })], {
    functions: [{ name: "f", params: ["p"], body: `\${${body}}` }],
  });
  const { stdout } = await folder({ "g.json": input, "xrd.json": xrd(SPEC) })("check @ --format json");
  expect(JSON.parse(stdout).map(({ code }) => code)).toEqual(want);
});

const MAY = "schema.spec.?may";

test.each<[string, Case, string[]]>([
  [`json.marshal({'a': ${MAY}, 'b': 1})`, {}, ["marshalled-optional may"]],
  [`json.marshal([{'a': [${MAY}]}])`, {}, ["marshalled-optional may"]],
  ["json.marshal(schema.spec.zones.map(z, {'a': z.?cidr}))", {}, ["marshalled-optional zones[].cidr"]],
  [
    "json.marshal(d.policy)",
    { def: { policy: { rules: [{ a: `\${${MAY}}` }, { a: 1 }] } } },
    ["marshalled-optional may"],
  ],
  [`json.marshal(boxed(${MAY}))`, {}, ["marshalled-optional may"]],
  [`toJson({'a': ${MAY}})`, {}, ["marshalled-optional may"]],
  [`json.marshal({'a': ${MAY}}.merge({'b': optional.of('')}))`, {}, ["marshalled-optional may"]],
  ["json.marshal({'a': schema.spec.zones[?3]})", {}, ["marshalled-optional zones[]"]],
  [`has(schema.spec.may) ? toJson({'a': ${MAY}}) : ''`, {}, []],
  [`json.marshal({'a': ${MAY}})`, { def: { on: "${has(schema.spec.may)}" }, node: when("d.on") }, []],
  ["json.marshal(schema.spec.zones.filter(z, has(z.cidr)).map(z, {'a': z.?cidr}))", {}, []],
  ["json.marshal({'a': optional.ofNonZeroValue(schema.spec.must)})", {}, ["marshalled-optional"]],
  ["json.marshal({'a': schema.spec.?must__dash__too})", {}, []],
  [`json.marshal({?'a': ${MAY}, 'b': [?${MAY}]})`, {}, []],
  [`json.marshal({'a': ${MAY}.orValue(omit())})`, {}, []],
  [`json.marshal({'a': ${MAY}.or(schema.spec.?must), 'b': optional.of(1)})`, {}, []],
  [`json.marshal([${MAY}].filter(o, o.hasValue()))`, {}, []],
  ["json.marshal(d.m.b)", { def: { m: { a: `\${${MAY}}`, b: [1] } } }, []],
])("an optional in %s", async (expression, rest, want) => {
  expect(await findings(expression, rest)).toEqual(want);
});
