import { runStep, viewOf } from "../support/pipeline";
import type { Message } from "../support/wire";
import { graph, xr } from "./fixtures";

const PASSWORD = "hunter2hunter2";
const SECRET = { apiVersion: "v1", kind: "Secret" };
const DATABASE = { apiVersion: "example.org/v1", kind: "Database" };
const LOGIN = { id: "login", externalRef: { ...SECRET, metadata: { name: "login", namespace: "team" } } };
const READ = "${string(login.data.password)}";
const secret = { ...SECRET, metadata: LOGIN.externalRef.metadata, data: { password: btoa(PASSWORD) } };

const database = (id: string, spec: Message = {}, rest = {}) => ({ id, template: { ...DATABASE, spec }, ...rest });
const live = (name: string, labels = {}) => ({
  ...DATABASE,
  metadata: { name, namespace: "team", labels },
  spec: { engine: "postgres", password: PASSWORD, users: [{ name: "root", password: PASSWORD }] },
  status: {
    phase: "Up",
    atProvider: { echo: PASSWORD },
    conditions: [{ type: "Online", status: "False", reason: "Refused", message: `${PASSWORD} is weak` }],
  },
});
const observed = {
  db: live("the-db"),
  patched: live("the-patched"),
  copy: live("the-copy"),
  plain: { ...live("the-plain"), spec: { password: "open" } },
  "dbs-one": live("one", { "kro.run/collection-index": "0" }),
};

const SPEC = { engine: "postgres", password: READ, users: [{ name: "root", password: READ }] };
const WRITERS = [
  LOGIN,
  database("copy", { password: '${runtime.optional(db).spec.password.orValue("")}' }),
  database("db", SPEC),
  database("patched"),
  database("plain", { password: "open", peer: "${db.metadata.name}", from: "${login.metadata.name}" }),
  {
    id: "dbs",
    forEach: [{ n: '${["one"]}' }],
    template: { ...DATABASE, metadata: { name: "${n}" }, spec: SPEC },
  },
  { id: "again", externalRef: { ...DATABASE, metadata: { name: "the-db", namespace: "team" } } },
  { id: "d", def: { password: "${db.spec.password}", whole: "${db}", name: "${db.metadata.name}" } },
  { id: "ds", forEach: [{ one: "${dbs}" }], def: { password: "${one.spec.password}" } },
];
const PATCH = { target: { ids: ["patched"] }, set: [{ path: "spec.password", value: READ }] };

function run(input: Message, rest = {}) {
  const { response } = runStep({ input, xr: xr(), cluster: [secret, observed.db], observed, ...rest });
  const said = JSON.stringify([response.results, response.conditions]);
  return { said, response, view: viewOf(response) };
}

const withWriters = ({ resources = [], patches = [], ...rest }: Message, step = {}) =>
  run(graph([...WRITERS, ...resources], { patches: [PATCH, ...patches], ...rest }), step);
const rule = (source: string, rest = {}) => ({
  validations: [{ severity: "Warning", expression: "${false}", message: `it is \${${source}}.`, ...rest }],
});
// The list makes conditions only if some entry calls runtime.newCondition.
const FIRST = '${runtime.newCondition({type: "First", status: "True"})}';
const conditions = (source: string) => ({ status: { conditions: [FIRST, `\${${source}}`] } });
const conditionOf = (response: Message, type: string) => response.conditions.find((found) => found.type === type);

const SOURCES = {
  "its id": "db.spec.password",
  "a list in it": "db.spec.users.map(u, u.password)[0]",
  "a computed key": 'db.spec["pass" + "word"]',
  "the whole object": "json.marshal(db)",
  "its status": "db.status.atProvider.echo",
  "its condition": 'runtime.condition(db, "Online").message',
  "runtime.optional": "runtime.optional(db).value().spec.password",
  "runtime.observed": "runtime.observed.resources.db.spec.password",
  "runtime.observed by a computed key": 'runtime.observed.resources["d" + "b"].spec.password',
  "an item in runtime.observed": 'runtime.observed.resources["dbs-one"].spec.password',
  "a def": "d.password",
  "a def of the whole object": "d.whole.spec.password",
  "a def with forEach": "ds[0].password",
  "a collection": "dbs.map(x, x.spec.password)[0]",
  "a patched node": "patched.spec.password",
  "a node that copied it": "copy.spec.password",
  "a ref to the same object": "again.spec.password",
};

describe.each(Object.entries(SOURCES))("a secret that is read back through %s", (_, source) => {
  const text = `\${${source}}`;
  test.each<[string, Message]>([
    ["a validation's message", rule(source)],
    ["a condition", conditions(`runtime.newCondition({type: "Seen", status: "True", message: "is " + ${source}})`)],
    ["a key", { resources: [database("a", {}, { key: text }), database("b", {}, { key: text })] }],
    [
      "an iterator",
      { resources: [database("a", {}, { forEach: [{ it: `\${[${source}, ${source}]}` }], key: "${it}" })] },
    ],
    [
      "a ref's name",
      {
        resources: [
          { id: "found", externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: text } } },
          database("a", { b: "${found.data.b}" }),
        ],
      },
    ],
  ])("is masked in %s", (_, input) => {
    const { said } = withWriters(input);
    expect(said).toContain("***");
    expect(said).not.toContain(PASSWORD);
  });
});

test("it is masked while its template is held", () => {
  const { said } = withWriters(rule("db.spec.password"), { cluster: [] });
  expect(said).toMatch(/held/);
  expect(said).toContain("it is ***.");
});

test("it is masked where a patch has copied it", () => {
  const patches = [{ target: { ids: ["db"] }, body: { spec: { engine: "${self.spec.password}" } } }];
  expect(withWriters({ patches, ...rule("db.spec.engine") }).said).toContain("it is ***.");
});

test("a readyWhen that reads it does not quote it", () => {
  const db = database("db", SPEC, { readyWhen: ["${int(db.spec.password) > 0}"] });
  const { said } = run(graph([LOGIN, db]));
  expect(said).toContain("ReadinessFailed");
  expect(said).not.toContain(PASSWORD);
});

test.each([
  ["db.metadata.name", "the-db"],
  ["db.spec.engine", "postgres"],
  ["db.spec.users[0].name", "root"],
  ["db.status.conditions[0].reason", "Refused"],
  ['db.status.phase == "Up" ? "up" : "down"', "up"],
  ["size(dbs)", "1"],
  ["dbs.map(x, x.metadata.name).join()", "one"],
  ["runtime.observed.resources.db.metadata.name", "the-db"],
  ["d.name", "the-db"],
  ["plain.spec.password + plain.status.phase", "openUp"],
])("%s is no secret", (source, want) => {
  expect(withWriters(rule(source)).said).toContain(`it is ${want}.`);
});

test.each([
  ["it.metadata.name", '\\"one\\"'],
  ["it.spec.password", "***"],
])("an iterator over a collection is judged by the field: %s", (source, want) => {
  const twin = (id: string) => database(id, {}, { forEach: [{ it: "${dbs}" }], key: `\${${source}}` });
  expect(withWriters({ resources: [twin("a"), twin("b")] }).said).toContain(`The key ${want} is already taken`);
});

test.each([
  [
    "runtime.newCondition",
    'runtime.newCondition({type: "Online", status: "False", reason: "Mine", message: db.status.phase})',
    "Mine",
  ],
  ["runtime.condition", 'runtime.condition(db, "Online")', "***"],
  ["dyn", 'dyn(runtime.condition(db, "Online"))', "***"],
  [
    "a computed type",
    "db.status.conditions.map(c, runtime.newCondition({type: c.type, status: c.status, reason: c.reason, message: c.message}))",
    "***",
  ],
  [
    "a status that tests a reason",
    'runtime.newCondition({type: "Online", status: runtime.condition(db, "Online").reason == "Refused" ? "False" : "True", reason: "Mine", message: db.spec.password})',
    "Mine",
  ],
])("a condition made with %s keeps its type and status", (_, source, reason) => {
  const { response } = withWriters(conditions(source));
  expect(conditionOf(response, "Online")).toMatchObject({ status: "STATUS_CONDITION_FALSE", reason, message: "***" });
});

test("a condition whose type is the secret is left out", () => {
  const { said, view } = withWriters(conditions('runtime.newCondition({type: db.spec.password, status: "True"})'));
  expect(view.fatal).toBe(false);
  expect(said).not.toContain(PASSWORD);
});

describe.each([
  ["renders", {}],
  ["is held", { cluster: [] }],
])("a later step knows of a secret in a resource that %s", (_, first) => {
  const after = ({ response }: Message, input: Message) =>
    run(graph([], input), { desired: response.desired, context: response.context });

  test.each([
    ["runtime.observed.resources.db.spec.password", "***"],
    ["runtime.observed.resources.db.status.atProvider.echo", "***"],
    ["runtime.desired.resources.db.spec.password", "***"],
    ["runtime.observed.resources.db.spec.engine", "postgres"],
  ])("%s", (source, want) => {
    const between = after(withWriters({}, first), {});
    expect(after(between, rule(source)).said).toContain(`it is ${want}.`);
  });
});

test("a later step masks it in self", () => {
  const { response } = withWriters({});
  const input = graph([], rule("self.spec.password", { target: { kind: "Database" } }));
  const { said } = run(input, { desired: response.desired, context: response.context });
  expect(said).toContain("it is ***.");
  expect(said).not.toContain(PASSWORD);
});

test.each([
  ["name", { name: READ, namespace: "team" }, "found.metadata.name", "found.spec.engine"],
  ["label", { selector: { matchLabels: { of: READ } } }, "found[0].metadata.labels.of", "found[0].spec.engine"],
])("the %s by which a ref finds an object is as secret as it was", (_, metadata, secretRead, openRead) => {
  const found = { id: "found", externalRef: { ...DATABASE, metadata } };
  const cluster = [secret, live(PASSWORD, { of: PASSWORD })];
  const saidOf = (source: string) => run(graph([LOGIN, found], rule(source)), { cluster, observed: {} }).said;
  expect(saidOf(secretRead)).toContain("it is ***.");
  expect(saidOf(openRead)).toContain("it is postgres.");
});
