// A library that a process loads and does not use costs it start-up time and memory, in every pod and on every run.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const ROOT = join(__dirname, "../..");

const FOR_THE_SERVER = [
  "dist/chunks/server.js",
  "node_modules/@grpc/",
  "node_modules/grpc-health-check/",
  "node_modules/pino/",
  "node_modules/prom-client/",
  "node_modules/protobufjs/",
];
const FOR_THE_COMMANDS = [
  "dist/chunks/krm.js",
  "dist/chunks/offline.js",
  "dist/chunks/yaml.js",
  "node_modules/@exodus/bytes/",
  "node_modules/diff/",
  "node_modules/yaml/",
];
const FOR_PULLING = [
  "dist/chunks/cluster.js",
  "dist/chunks/pull.js",
  "dist/chunks/registry.js",
  "node_modules/semver/",
  "node_modules/tar-stream/",
];

const FOR_IMPORTING = "dist/chunks/import";
const FOR_EDITORS = ["dist/chunks/lsp", "dist/chunks/reference", "node_modules/vscode-"];

/** Runs the built command in a process of its own, and gives those of the paths above that it loaded. */
async function loadedBy(args: string[], stopAfter?: string) {
  const node = ["--require", join(__dirname, "report-modules.js"), "dist/cli/main.js"];
  const child = spawn(process.execPath, [...node, ...args], {
    cwd: ROOT,
    env: {},
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  child.stderr.on("data", (chunk) => {
    if (stopAfter && String(chunk).includes(stopAfter)) child.kill();
  });
  const [modules] = await Promise.all([text(child.stdio[3]), once(child, "exit")]);
  return [...FOR_THE_SERVER, ...FOR_THE_COMMANDS, ...FOR_PULLING, FOR_IMPORTING, ...FOR_EDITORS].filter((path) =>
    modules.includes(path),
  );
}

test("the server loads nothing that only the commands need", async () => {
  const args = ["--insecure", "--address", "127.0.0.1:0", "--metrics-address", "127.0.0.1:0"];
  expect(await loadedBy(args, "Serving")).toEqual(FOR_THE_SERVER);
});

test.each([
  ["json.marshal(1)", false],
  ["yaml.marshal(1)", true],
])("running %s loads the YAML library: %s", (source, loads) => {
  const script = `
    require("#server");
    const { Budget, compileExpression } = require("#cel");
    compileExpression("${source}", { variable() {}, names: () => [] }).run(undefined, new Budget(1000));`;
  const args = ["--require", join(__dirname, "report-modules.js"), "--eval", script];
  const { output } = spawnSync(process.execPath, args, { cwd: ROOT, stdio: ["ignore", "ignore", "inherit", "pipe"] });
  expect(String(output[3])).toContain("dist/chunks/server.js");
  expect(String(output[3]).includes("node_modules/yaml/")).toBe(loads);
});

test("the commands load nothing that only the server needs", async () => {
  // A command's module is loaded before its files are read, so these need not exist.
  const commandLines = [
    [],
    ["fn"],
    ["render", "missing.yaml", "missing.yaml"],
    ["plan", "missing.yaml", "missing.yaml"],
    ["check", "missing.yaml"],
    ["test", "missing.yaml"],
    ["graph", "missing.yaml"],
    ["eval", "1"],
  ];
  const loaded = await Promise.all(commandLines.map((args) => loadedBy(args)));
  expect(new Set(loaded.flat())).toEqual(new Set(FOR_THE_COMMANDS));
});

test("only schemas pull loads the clients for registries and clusters", async () => {
  // It refuses this flag without --cluster, before it reads anything.
  expect(await loadedBy(["schemas", "pull", "--context", "any"])).toEqual(expect.arrayContaining(FOR_PULLING));
});

test("only import loads the converters", async () => {
  expect(await loadedBy(["import", "missing.yaml"])).toContain(FOR_IMPORTING);
});

test("only lsp loads the language server", async () => {
  expect(await loadedBy(["lsp"])).toEqual(expect.arrayContaining(FOR_EDITORS));
});

test("--help loads neither", async () => {
  expect(await loadedBy(["--help"])).toEqual([]);
});
