import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { parse } from "yaml";
import { run } from "#cli";
import { MAX_INPUT_SIZE } from "#krm";
import { configMap, graph, listOf } from "./lists";

async function command(argv: string[], input: string | Buffer | Readable, { isTTY = false, env = {} } = {}) {
  const printed = { stdout: "", stderr: "" };
  const sink = (name: keyof typeof printed) => new PassThrough().on("data", (chunk) => (printed[name] += chunk));
  const stdin = Object.assign(input instanceof Readable ? input : Readable.from([Buffer.from(input)]), { isTTY });
  const code = await run(argv, { stdin, stdout: sink("stdout"), stderr: sink("stderr"), env });
  return { code, ...printed };
}

function* endless() {
  for (;;) yield Buffer.alloc(2 ** 20);
}

const LIST = listOf([configMap("a")], graph());

test.each([
  { rule: "fn", argv: ["fn"], env: {} },
  { rule: "no command", argv: [], env: {} },
  { rule: "no command, with TLS left on", argv: ["--insecure=false"], env: { TLS_SERVER_CERTS_DIR: "" } },
  { rule: "fn, even with certificates", argv: ["fn"], env: { TLS_SERVER_CERTS_DIR: "/tls" } },
])("$rule reads a ResourceList", async ({ argv, env }) => {
  expect(await command(argv, LIST, { env })).toEqual({ code: 0, stdout: LIST, stderr: "" });
});

test.each([
  { rule: "no command and a terminal", argv: [], isTTY: true, says: /--insecure.*\| resourcegraph fn/s },
  { rule: "no command and no input", argv: [], isTTY: false, says: /--insecure.*\| resourcegraph fn/s },
  { rule: "fn and a terminal", argv: ["fn"], isTTY: true, says: /pipe a ResourceList/ },
])("$rule say what to do instead", async ({ argv, isTTY, says }) => {
  expect(await command(argv, "", { isTTY })).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(says) });
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join("");
const chain = Array.from({ length: 300 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}]\n`).join("");

test.each([
  { rule: "nothing", input: "", says: "not a ResourceList" },
  { rule: "a plain resource", input: "kind: ConfigMap\n", says: "not a ResourceList" },
  {
    rule: "broken YAML",
    input: "kind: ResourceList\nitems:\n- a: |swordfish\n",
    says: "Line 3, column 7: this is not YAML",
  },
  { rule: "a list cut short", input: 'kind: ResourceList\nitems: [{a: "swordfish', says: "this is not YAML" },
  { rule: "two documents", input: `${LIST}---\n${LIST}`, says: "a second document" },
  {
    rule: "a key twice",
    input: "kind: ResourceList\nkind: ResourceList\n",
    says: "Line 2, column 1: this map already has",
  },
  { rule: "a map as a key", input: "{a: 1}: 2\n", says: "a key must be text" },
  { rule: "a merge of text", input: "<<: swordfish\n", says: "<< takes a map" },
  { rule: "an alias with no anchor", input: "a: *swordfish\n", says: "no anchor" },
  { rule: "an alias within its anchor", input: "a: &x [*x]\n", says: "no anchor" },
  { rule: "an alias bomb", input: `a0: &a0 x\n${bomb}`, says: "too much data" },
  { rule: "depth through aliases", input: `a0: &a0 x\n${chain}`, says: "too much data" },
  { rule: "depth", input: "[".repeat(100_000), says: "nests over 200 deep" },
  { rule: "items that are no list", input: "kind: ResourceList\nitems: {}\n", says: "items must be a list" },
  { rule: "an item that is no map", input: "kind: ResourceList\nitems: [{}, 1]\n", says: "items[1] must be a map" },
  {
    rule: "a config that is no map",
    input: "kind: ResourceList\nfunctionConfig: 1\n",
    says: "functionConfig must be a map",
  },
  { rule: "UTF-16", input: Buffer.from(`\ufeff${LIST}`, "utf16le"), says: "not UTF-8" },
  { rule: "too many bytes", input: Buffer.alloc(MAX_INPUT_SIZE + 1), says: "larger than 64 MiB" },
  { rule: "endless input", input: Readable.from(endless()), says: "larger than 64 MiB" },
])("$rule is refused in results and on standard error", async ({ input, says }) => {
  const { code, stdout, stderr } = await command(["fn"], input);
  const { kind, items, results } = parse(stdout);
  expect({ code, kind, items }).toEqual({ code: 1, kind: "ResourceList", items: [] });
  expect(results).toEqual([{ severity: "error", message: expect.stringContaining(says) }]);
  expect(stderr).toBe(`error: ${results[0].message}\n`);
  expect(stdout).not.toContain("swordfish");
});

describe("flags", () => {
  const vpc = {
    apiVersion: "ec2.aws.upbound.io/v1beta1",
    kind: "VPC",
    metadata: { name: "${n}" },
    spec: { forProvder: {} },
  };
  const input = listOf(
    [configMap("a")],
    graph({ resources: [{ id: "vpc", forEach: [{ n: "${['a', 'b']}" }], template: vpc }] }),
  );
  const schemas = join(__dirname, "../../examples/xnetwork/schemas");

  test("with none, a kind with no schema passes in silence", async () => {
    expect(await command(["fn"], input)).toMatchObject({ code: 0, stderr: "" });
  });

  test.each([
    { argv: ["--required-schemas", schemas], says: "forProvider" },
    { argv: ["-s", schemas], says: "forProvider" },
    { argv: ["--required-schemas", join(schemas, "absent")], says: "--required-schemas: " },
    { argv: ["--rgd-max-collection-size", "1"], says: "the limit is 1" },
  ])("$argv.0 can fail it: $says", async ({ argv, says }) => {
    const { code, stdout, stderr } = await command(["fn", ...argv], input);
    expect({ code, items: parse(stdout).items }).toEqual({ code: 1, items: [configMap("a")] });
    expect(stderr).toContain(says);
  });
});
