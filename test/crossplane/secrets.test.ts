import type { Handler } from "#crossplane";
import { replica, runStep, viewOf } from "../support/pipeline";
import type { Message } from "../support/wire";
import { graph, liveWidget, schemas, widget, WIDGET, xr } from "./fixtures";

const PASSWORD = "hunter2hunter2";
const ENCODED = Buffer.from(PASSWORD).toString("base64");
const SECRET = { apiVersion: "v1", kind: "Secret" };
const metadata = { name: "login", namespace: "team", labels: { use: "login" } };
const secret = { ...SECRET, metadata, data: { password: ENCODED } };

const HOLDERS = [
  { id: "db", template: widget() },
  { id: "own", template: { ...SECRET, metadata, data: { password: ENCODED } } },
  { id: "login", externalRef: { ...SECRET, metadata: { name: "login", namespace: "team" } } },
  { id: "logins", externalRef: { ...SECRET, metadata: { selector: { matchLabels: metadata.labels } } } },
  { id: "copied", def: { copy: "${string(login.data.password)}", nested: { again: "${copied.copy}" } } },
  { id: "copies", forEach: [{ copy: "${[copied.copy]}" }], def: { text: "${copy}" } },
];
const FUNCTIONS = [
  { name: "same", params: ["text"], body: "${text}" },
  { name: "parse", params: ["text"], body: "${int(text)}" },
  { name: "lookUp", params: ["text"], body: "${{'a': 1}[text]}" },
];

/** Expressions whose value is the password. */
const SOURCES = {
  "a Secret ref": "string(login.data.password)",
  "a list of Secrets": "logins.map(s, string(s.data.password))[0]",
  "a composed Secret": "string(own.data.password)",
  "connection details": "runtime.connectionDetails(db).password",
  "runtime.optional": "string(runtime.optional(own).value().data.password)",
  "runtime.observed": "string(runtime.observed.resources.own.data.password)",
  "runtime.desired": "string(runtime.desired.resources.theirs.stringData.password)",
  "a def of a def": "copied.nested.again",
  "a whole def": "[copied][0].copy",
  "a def with forEach": "copies[0].text",
  "a function": "same(copied.copy)",
};

const node = (rest: Message) => ({ resources: [{ id: "out", template: widget(), ...rest }] });
const valued = (expression: string) => node({ template: widget({ value: `\${${expression}}` }) });
const each = (source: string, rest: Message) => node({ forEach: [{ it: `\${[${source}, ${source}]}` }], ...rest });
const ref = (metadata: Message) => ({
  resources: [{ id: "found", externalRef: { ...WIDGET, metadata } }, ...valued("found.spec").resources],
});
const rule = (rest: Message) => ({ validations: [{ severity: "Warning", expression: "${false}", ...rest }] });
const newCondition = (fields: string) => ({ status: { conditions: [`\${runtime.newCondition({${fields}})}`] } });
const failingPatch = { patches: [{ target: { ids: ["out"] }, body: { spec: { a: "${1 / 0}" } } }] };

/** Graphs that have something to say about a value, each with a part of what they say. */
const SINKS: Record<string, [said: string, (source: string) => Message]> = {
  "a failed conversion": ["evaluation-failed", (s) => valued(`int(${s})`)],
  "a bad timestamp": ["evaluation-failed", (s) => valued(`timestamp(${s})`)],
  "a bad duration": ["evaluation-failed", (s) => valued(`duration(${s})`)],
  "a bad pattern": ["evaluation-failed", (s) => valued(`"a".matches("(" + ${s})`)],
  "bad JSON": ["evaluation-failed", (s) => valued(`json.unmarshal(${s})`)],
  "a bad address": ["evaluation-failed", (s) => valued(`string(ip(${s}))`)],
  "a bad quantity": ["evaluation-failed", (s) => valued(`quantity(${s}).isInteger()`)],
  "a bad format": ["evaluation-failed", (s) => valued(`("%d" + ${s}).format([${s}])`)],
  "a missing map key": ["waits for", (s) => valued(`{"a": 1}[${s}]`)],
  "a missing key of the XR": ["waits for", (s) => valued(`schema.metadata.labels[${s}]`)],
  "an error in a function": ["evaluation-failed", (s) => valued(`parse(${s})`)],
  "a missing key in a function": ["waits for", (s) => valued(`lookUp(${s})`)],
  "an error under a computed key": [
    "evaluation-failed",
    (s) => node({ template: widget({ [`\${${s}}`]: "${1 / 0}" }) }),
  ],
  "two computed keys that clash": ["out", (s) => node({ template: widget({ [`\${${s}}`]: 1, [`\${${s} + ""}`]: 2 }) })],
  includeWhen: ["evaluation-failed", (s) => node({ includeWhen: [`\${int(${s}) > 0}`] })],
  "an iterator": [
    "evaluation-failed",
    (s) => node({ forEach: [{ it: `\${[${s}]}` }], template: widget({ a: "${int(it)}" }, { name: "${it}" }) }),
  ],
  "items of one name": ["***", (s) => each(s, { template: widget({}, { name: "${it}" }) })],
  "items of one key": ["***", (s) => each(s, { key: "${it}" })],
  "nodes of one key": [
    "***",
    (s) => ({ resources: ["a", "b"].map((id) => ({ id, key: `\${${s}}`, template: widget() })) }),
  ],
  "a patch that fails on a secret key": ["***", (s) => ({ ...node({ key: `\${${s}}` }), ...failingPatch })],
  "a ref's name": ["***", (s) => ref({ name: `\${${s}}` })],
  "a ref's namespace": ["***", (s) => ref({ name: "a", namespace: `\${${s}}` })],
  "a selector's operator": [
    "found",
    (s) => ref({ selector: { matchExpressions: [{ key: "a", operator: `\${${s}}` }] } }),
  ],
  "a rule's message": ["is ***", (s) => rule({ message: `it is \${${s}}` })],
  "self in a rule's message": [
    "is ***",
    (s) => ({ ...valued(s), ...rule({ target: { ids: ["out"] }, message: "it is ${self.spec.value}" }) }),
  ],
  "self after a patch": [
    "is ***",
    (s) => ({
      ...node({}),
      patches: [{ target: { ids: ["out"] }, set: [{ path: "spec.value", value: `\${${s}}` }] }],
      ...rule({ target: { ids: ["out"] }, message: "it is ${self.spec.value}" }),
    }),
  ],
  "a condition's message": ["***", (s) => newCondition(`type: "Seen", status: "True", message: ${s}`)],
  "a condition's reason": ["***", (s) => newCondition(`type: "Seen", status: "True", reason: ${s}`)],
  "a condition's type": ["", (s) => newCondition(`type: ${s}, status: "True"`)],
  "a condition's status": ["status", (s) => newCondition(`type: "Seen", status: ${s}`)],
  "a status field": ["evaluation-failed", (s) => ({ status: { a: `\${int(${s})}` } })],
  "a context key": ["evaluation-failed", (s) => ({ context: { a: `\${int(${s})}` } })],
  "a connection detail": ["evaluation-failed", (s) => ({ connectionDetails: { a: `\${string(int(${s}))}` } })],
};

/** All that the XR's events and conditions, and the log, would show. */
function saidBy({ resources = [], ...rest }: Message, observed: Message = {}) {
  const summaries: unknown[] = [];
  const listening: Handler = (request, service) => {
    const answer = replica()(request, service);
    summaries.push(answer.summary);
    return answer;
  };
  const step = {
    input: graph([...HOLDERS, ...resources], { functions: FUNCTIONS, ...rest }),
    xr: { ...xr(), metadata: { name: "app", labels: { a: "b" } } },
    schemas: schemas(),
    cluster: [secret],
    observed: { db: liveWidget({}), own: secret, ...observed },
    connectionDetails: { db: { password: PASSWORD } },
    desired: { resources: { theirs: { resource: { ...SECRET, stringData: { password: PASSWORD } } } } },
  };
  const { response, responses } = runStep(step, () => listening);
  const said = JSON.stringify([summaries, responses.map(({ results, conditions }) => [results, conditions])]);
  return { said, view: viewOf(response) };
}

const QUOTED = new RegExp(`${PASSWORD.slice(0, 7)}|${ENCODED.slice(0, 8)}`);

test.each(Object.entries(SOURCES))("%s gives the password", (_, source) => {
  expect(saidBy(valued(source)).view.resources.out.spec.value).toMatch(QUOTED);
});

test.each(Object.entries(SINKS))("%s quotes no secret, whatever it was read through", (_, [expected, build]) => {
  for (const source of Object.values(SOURCES)) {
    const { said } = saidBy(build(source));
    expect(said).toContain(expected);
    expect(said).not.toMatch(QUOTED);
  }
});

test.each([
  {
    rule: "a Secret as self",
    input: rule({ target: { kind: "Secret" }, message: "it is ${json.marshal(self)}" }),
    want: "it is ***",
  },
  {
    rule: "each in a patch on a Secret",
    input: { patches: [{ target: { kind: "Secret" }, set: [{ path: "data.password", value: "${int(each)}" }] }] },
    want: "evaluation-failed",
  },
  {
    rule: "data that is not base64",
    input: valued("string(own.data.password)"),
    observed: { own: { ...secret, data: { password: `${PASSWORD}!` } } },
    want: "evaluation-failed",
  },
  {
    rule: "a patch that waits on the Usage of a resource with a secret key",
    input: {
      ...node({ key: "${copied.copy}", dependsOn: ["db"] }),
      options: { orderedDeletion: true },
      patches: [{ target: { kind: "Usage" }, body: { spec: { reason: "${context.absent}" } } }],
    },
    observed: { [PASSWORD]: liveWidget({}) },
    want: "***",
  },
  {
    rule: "a Fatal rule's message",
    input: rule({ severity: "Fatal", message: "it is ${copied.copy}" }),
    want: "it is ***",
  },
])("$rule quotes no secret", ({ input, observed, want }) => {
  const { said } = saidBy(input, observed);
  expect(said).toContain(want);
  expect(said).not.toMatch(QUOTED);
});

test("a part of a message that reads no secret is shown", () => {
  expect(saidBy(rule({ message: "${schema.metadata.name} has ${copied.copy}" })).said).toContain("app has ***");
});
