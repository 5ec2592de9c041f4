import { SCHEMAS, WIDGET } from "../support/graphs";
import { each, fatal, scene, table } from "./table";

const object = (properties) => ({ type: "object", properties });
const date = { type: "string", format: "date" };
const dateTime = { type: "string", format: "date-time" };

const DAY = "2030-01-31";
const NOON = "2030-01-31T12:00:00Z";
const MIDNIGHT = "2030-01-31T00:00:00Z";
const THE_DAY = "${schema.spec.day}";

const DATES = object({
  day: date,
  when: dateTime,
  days: { type: "array", items: date },
  byName: { type: "object", additionalProperties: date },
  rows: { type: "array", items: object({ name: { type: "string" }, since: date }) },
});
const LICENCE = { apiVersion: "test.dev/v1", kind: "Licence" };
const GIVEN = {
  spec: { day: DAY, when: NOON, rows: [{ name: "a", since: NOON }] },
  schemas: {
    "test.dev/v1/Licence": object({ spec: DATES }),
    "test.dev/v1/XApp": object({ ...SCHEMAS["test.dev/v1/XApp"].properties, status: DATES }),
  },
};

const VALUES: [rule: string, written: object, want: object][] = [
  ["a date stays a date", { day: THE_DAY }, { day: DAY }],
  ["a date in a date-time is midnight", { when: THE_DAY }, { when: MIDNIGHT }],
  ["a timestamp gives its day in UTC", { day: '${timestamp("2030-01-30T23:00:00-05:00")}' }, { day: DAY }],
  ["the first day of all is a date, not null", { day: '${timestamp("0001-01-01T00:00:00Z")}' }, { day: "0001-01-01" }],
  ["an optional", { day: "${schema.spec.?day}" }, { day: DAY }],
  ["a written list", { days: [THE_DAY] }, { days: [DAY] }],
  ["a computed list", { days: "${[schema.spec.day, schema.spec.when]}" }, { days: [DAY, DAY] }],
  ["a computed map", { byName: '${{"a": schema.spec.day}}' }, { byName: { a: DAY } }],
  ["a computed key", { "${'d' + 'ay'}": THE_DAY }, { day: DAY }],
  ["objects copied whole", { rows: "${dyn(schema.spec.rows)}" }, { rows: [{ name: "a", since: DAY }] }],
  [
    "a time that was read as text",
    { day: `\${dyn("${NOON}")}`, when: `\${dyn("${DAY}")}` },
    { day: DAY, when: MIDNIGHT },
  ],
  [
    "text that fits keeps its spelling",
    { when: '${dyn("2030-01-31T12:00:00.5+01:00")}' },
    { when: "2030-01-31T12:00:00.5+01:00" },
  ],
  ["text that is no time is left alone", { day: '${dyn("soon")}' }, { day: "soon" }],
  ["a literal is left alone", { day: NOON, when: THE_DAY }, { day: NOON, when: MIDNIGHT }],
];

table(
  "times in a template",
  VALUES.map(([rule, spec, want]) => [
    rule,
    scene([{ id: "a", template: { ...LICENCE, spec } }], {}, GIVEN),
    { resources: { a: { ...LICENCE, spec: want } } },
  ]),
);

table(
  "times in the XR's status",
  VALUES.map(([rule, status, want]) => [rule, scene([], { status }, GIVEN), { status: want }]),
);

table(
  "times in a patch's body",
  VALUES.map(([rule, spec, want]) => [
    rule,
    scene([{ id: "a", template: LICENCE }], { patches: [{ body: { spec } }] }, GIVEN),
    { resources: { a: { ...LICENCE, spec: want } } },
  ]),
);

const LEASE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };
const EVENT = { apiVersion: "events.k8s.io/v1", kind: "Event" };
const PRECISE = '${timestamp("2030-01-31T13:00:00.123456789+01:00")}';

table("times", [
  [
    "a patch's path leads to its field's format",
    scene(
      [{ id: "a", template: { ...LICENCE, spec: { rows: [{ name: "a" }] } } }],
      { patches: [{ set: [{ path: "spec.rows.[name=a].since", value: THE_DAY }] }] },
      GIVEN,
    ),
    { resources: { a: { ...LICENCE, spec: { rows: [{ name: "a", since: DAY }] } } } },
  ],
  [
    "one patch writes each target by its own schema",
    scene([{ id: "a", template: LICENCE }, { id: "b" }], { patches: [{ body: { spec: { days: [THE_DAY] } } }] }, GIVEN),
    { resources: { a: { ...LICENCE, spec: { days: [DAY] } }, b: { spec: { days: [MIDNIGHT] } } } },
  ],
  [
    "an earlier step's resource is patched by the schema of a node of its kind",
    scene(
      [{ id: "a" }],
      { patches: [{ body: { spec: { day: THE_DAY } } }] },
      { ...GIVEN, desired: { resources: { e: { resource: WIDGET } } } },
    ),
    { resources: { a: { spec: { day: DAY } }, e: { spec: { day: DAY } } } },
  ],
  [
    "an iterator's time is respelled only where it would be refused",
    scene(
      [
        each("a", "schema.spec.rows", {
          metadata: { name: "${n.name}" },
          spec: { day: "${n.since}", when: "${n.since}" },
        }),
      ],
      {},
      GIVEN,
    ),
    { resources: { "a-a": expect.objectContaining({ spec: { day: DAY, when: NOON } }) } },
  ],
  [
    "a field with no format takes whole seconds",
    scene([{ id: "a", spec: { any: { day: THE_DAY }, when: PRECISE } }], {}, GIVEN),
    { resources: { a: { spec: { any: { day: MIDNIGHT }, when: NOON } } } },
  ],
  [
    "a MicroTime has exactly six decimals, with no schema too",
    scene([{ id: "a", template: { ...LEASE, spec: { renewTime: PRECISE, acquireTime: THE_DAY } } }], {}, GIVEN),
    {
      resources: {
        a: { ...LEASE, spec: { renewTime: "2030-01-31T12:00:00.123456Z", acquireTime: "2030-01-31T00:00:00.000000Z" } },
      },
    },
  ],
  [
    "an Event has both kinds of time",
    scene([
      { id: "a", template: { ...EVENT, series: { lastObservedTime: PRECISE }, deprecatedLastTimestamp: PRECISE } },
    ]),
    {
      resources: {
        a: { ...EVENT, series: { lastObservedTime: "2030-01-31T12:00:00.123456Z" }, deprecatedLastTimestamp: NOON },
      },
    },
  ],
]);

const REVISION = { apiVersion: "apps/v1", kind: "ControllerRevision" };
const BARE = object({ data: { type: "object" } });
const RAW = { schemas: { "apps/v1/ControllerRevision": BARE, "test.dev/v1/Licence": BARE } };

table("a RawExtension", [
  ...[{ a: { b: 1 } }, [1], "text"].map((data): Parameters<typeof table>[1][number] => [
    `takes ${JSON.stringify(data)}`,
    scene([{ id: "a", template: { ...REVISION, data } }], {}, RAW),
    { resources: { a: { ...REVISION, data } } },
  ]),
  [
    "can be read",
    scene(
      [{ id: "a", template: REVISION }],
      { status: { b: "${a.data.b}" } },
      { ...RAW, live: { a: { ...REVISION, data: { b: 1 } } } },
    ),
    { status: { b: 1 } },
  ],
  [
    "is not what a CRD means by an object with no fields",
    scene([{ id: "a", template: { ...LICENCE, data: { a: 1 } } }], {}, RAW),
    fatal('no field "a"'),
  ],
]);
