import { Command } from "commander";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addServeFlags, serveFlagValues, serveOptions } from "#cli";
import { launch } from "./launch";

const POD = { TLS_SERVER_CERTS_DIR: "/tls/server" };
const MIB = 1024 * 1024;

function optionsOf(line: string, env: Record<string, string> = {}) {
  const command = addServeFlags(new Command()).parse(line.split(" ").filter(Boolean), { from: "user" });
  return serveOptions(serveFlagValues(command, { ...POD, ...env }));
}

test("a pod needs no flags", () => {
  expect(optionsOf("")).toEqual({
    debug: false,
    security: { certsDirectory: "/tls/server" },
    address: { port: 9443, ipv6Only: false },
    metricsAddress: { port: 8080, ipv6Only: false },
    schemaTtlMs: 300_000,
    inCluster: true,
    maxConnectionAgeMs: 120_000,
    maxRequestBytes: 32 * MIB,
    limits: { collectionSize: 1000, collectionDimensions: 10 },
  });
});

test.each([
  {
    rule: "--insecure turns the plan cache and reconnecting off",
    line: "--insecure",
    want: { security: "insecure", schemaTtlMs: 0, maxConnectionAgeMs: 0 },
  },
  { rule: "a duration has Go's form", line: "--insecure --schema-ttl 1h2m0.5s", want: { schemaTtlMs: 3_720_500 } },
  { rule: "ms is not minutes", line: "--schema-ttl=250ms", want: { schemaTtlMs: 250 } },
  {
    rule: "a switch takes a value, as in Go",
    line: "--debug=true --insecure=false",
    want: { debug: true, security: {} },
  },
  { rule: "an IPv6 host is bracketed", line: "--address [::1]:1", want: { address: { host: "::1", port: 1 } } },
  { rule: "tcp4 means IPv4 alone", line: "--network tcp4", want: { address: { host: "0.0.0.0", port: 9443 } } },
  { rule: "an empty metrics address is none", line: "--metrics-address=", want: { metricsAddress: undefined } },
  { rule: "so is an empty variable", env: { RESOURCEGRAPH_METRICS_ADDRESS: "" }, want: { metricsAddress: undefined } },
  { rule: "any other empty variable is unset", env: { RESOURCEGRAPH_SCHEMA_TTL: "" }, want: { schemaTtlMs: 300_000 } },
  { rule: "a variable sets a flag", env: { RESOURCEGRAPH_INSECURE: "true" }, want: { security: "insecure" } },
  {
    rule: "a variable that says false keeps TLS",
    env: { RESOURCEGRAPH_INSECURE: "false" },
    want: { security: { certsDirectory: "/tls/server" } },
  },
  {
    rule: "a flag beats its variable",
    line: "--schema-ttl 0",
    env: { RESOURCEGRAPH_SCHEMA_TTL: "1m" },
    want: { schemaTtlMs: 0 },
  },
  {
    rule: "function-kro's flags are understood",
    line: "-d --max-recv-message-size=4 --feature-gates=CELOmitFunction=true --rgd-max-collection-size=7 --rgd-max-collection-dim-size=2",
    want: { debug: true, maxRequestBytes: 4 * MIB, limits: { collectionSize: 7, collectionDimensions: 2 } },
  },
])("$rule", ({ line = "", env, want }) => {
  expect(optionsOf(line, env)).toMatchObject(want);
});

test.each([
  { argv: ["--debug"], says: "The server needs certificates" },
  { argv: ["--insecure", "--schema-ttl", "5"], says: "--schema-ttl must be a duration such as 90s, 5m or 1h30m" },
  { argv: ["--insecure", "--schema-ttl=-5m"], says: "--schema-ttl must be a duration" },
  { argv: ["--insecure", "--max-connection-age", "600h"], says: "at most 500h" },
  { argv: ["--insecure", "--address", "9443"], says: "--address must be an address such as :9443" },
  { argv: ["--insecure", "--address", "127.0.0.1:65536"], says: "--address must be" },
  { argv: ["--insecure", "--network", "udp"], says: "--network must be one of tcp, tcp4, tcp6, unix" },
  { argv: ["--insecure", "--max-recv-message-size", "4MB"], says: "a whole number from 1 to 2047" },
  {
    argv: ["--insecure"],
    env: { RESOURCEGRAPH_DEBUG: "maybe" },
    says: 'RESOURCEGRAPH_DEBUG must be true or false, not "maybe"',
  },
  { argv: ["--insecur"], says: "Did you mean --insecure?" },
  { argv: ["rendr"], says: 'There is no command "rendr"' },
])("$argv is refused", async ({ argv, env, says }) => {
  const { exitCode, printed } = launch(argv, env);
  expect(await exitCode).toBe(2);
  expect(printed).toEqual({ stdout: "", stderr: expect.stringContaining(says) });
});

test("the manual lists every flag and its variable", async () => {
  const { exitCode, printed } = launch(["--help"]);
  expect(await exitCode).toBe(0);
  const manual = readFileSync(join(__dirname, "../../docs/operating.md"), "utf8");
  const flags = addServeFlags(new Command()).options.map(({ long }) => long!);
  const variables = printed.stdout.match(/\b[A-Z]+_[A-Z_]+/g)!;
  expect(variables).toHaveLength(flags.length);
  expect([...flags, ...variables].filter((name) => !manual.includes(name))).toEqual([]);
});
