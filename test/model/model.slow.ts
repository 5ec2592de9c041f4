// MODEL_HISTORIES sets how many histories are played, and MODEL_SEED the first seed. A failure names its seed.
import type { Handler } from "#crossplane";
import { RELEASES } from "../support/pipeline";
import { decodeResponse, encodeResponse, type Message } from "../support/wire";
import { FEATURES } from "./features";
import { playHistories, type Tally } from "./history";

const HISTORIES = Number(process.env.MODEL_HISTORIES ?? 300);
const FIRST_SEED = Number(process.env.MODEL_SEED ?? 0);
/** Histories of one pipeline share its undisturbed run, which is most of the cost of one. */
const PER_PIPELINE = HISTORIES > 1000 ? 10 : 2;

const EVENTS = [
  "held",
  "held by policy",
  "frozen",
  "usage",
  "fatal",
  "masked",
  "deleted: excluded",
  "deleted: item gone",
  "deleted: node gone",
  "deleted: usage",
  "deleted: terminating",
  "deletion waits",
  "1 calls",
  "3 calls",
  ...Object.keys(RELEASES).map((release) => `release ${release}`),
];

test(`the rules hold through ${HISTORIES} random histories`, () => {
  const tally: Tally = {};
  for (let seed = FIRST_SEED; (tally.histories ?? 0) < HISTORIES; seed++) playHistories(seed, PER_PIPELINE, tally);

  const isRare = (event: string) => (tally[event] ?? 0) < Math.floor(HISTORIES / 300);
  expect([...EVENTS, ...Object.keys(FEATURES)].filter(isRare)).toEqual([]);
  expect(tally.held).toBeGreaterThan(HISTORIES / 2);
  expect(tally.recovered).toBeGreaterThan(HISTORIES * 0.95);
});

/** A function that is ours but for `change`, which gets each response and the keys that it holds. */
const tampering =
  (change: (response: Message, held: string[]) => void) =>
  (handler: Handler): Handler =>
  (request, service) => {
    const { response: bytes, summary } = handler(request, service);
    const response = decodeResponse(bytes);
    change(response, response.context?.["kro.fn.crossplane.io/held"]?.held ?? []);
    return { response: encodeResponse(response), summary };
  };

test.each([
  {
    defect: "holding is switched off",
    change: ({ desired }, held) => held.forEach((key) => delete desired.resources[key]),
    want: /live \S+ was deleted/,
  },
  {
    defect: "a held object claims a provider's field",
    change: ({ desired }, held) =>
      held.forEach((key) => Object.assign(desired.resources[key].resource.spec ?? {}, { region: "late" })),
    want: /held \S+ is .*"region"/,
  },
  {
    defect: "a Usage leaves with replay on",
    change: ({ desired }) => {
      for (const [key, { resource }] of Object.entries<Message>(desired?.resources ?? {})) {
        if (resource.spec?.replayDeletion === false) delete desired.resources[key];
      }
    },
    want: /would replay onto/,
  },
  {
    defect: "a held object claims a default",
    change: ({ desired }, held) =>
      held.forEach((key) => Object.assign(desired.resources[key].resource.spec?.backup ?? {}, { mode: "default" })),
    want: /held \S+ is .*"default"/,
  },
  {
    defect: "a secret is not masked",
    change: ({ conditions = [] }) =>
      conditions.forEach((each) => (each.message &&= each.message.replace("***", "hunter2"))),
    want: /a secret is quoted/,
  },
])("the property fails when $defect", ({ change, want }) => {
  expect(() => {
    for (let seed = 0; seed < 300; seed++) playHistories(seed, 2, {}, tampering(change));
  }).toThrow(want);
});
