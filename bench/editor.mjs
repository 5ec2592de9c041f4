// Times the language server against a cold `check` of the same file, with a whole provider's CRDs at hand. The aims are
// a fifth for an edit's diagnostics, and a twentieth for a completion.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { API_VERSION, range, RESOURCE_SCHEMA } from "./provider.mjs";
import { median, require } from "./support.mjs";
import { stack, WORKLOADS } from "./workloads.mjs";

const { announceSkip, unsetAmong } = require("../test/e2e/harness/requirements");
const { LanguageClient, MAIN, uriOf } = require("../test/support/language-client");

const ROUNDS = 9;
const EDITS_PER_ROUND = 5;
/** About as many as the AWS provider has. */
const MADE_UP_CRDS = 2000;
/** The edits are made in the first expression that has this in it. */
const READ = ".status.atProvider.";

const yamlOf = (value) => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });

function definitionOf(apiVersion, kind, openAPIV3Schema) {
  const [group, name] = apiVersion.split("/");
  const names = { kind, plural: `${kind.toLowerCase()}s` };
  const spec = { group, names, scope: "Namespaced", versions: [{ name, schema: { openAPIV3Schema } }] };
  return yamlOf({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec });
}

/** Writes the workload `platform` as a project, and gives the folder of its provider's CRDs. */
function writeWorkload(folder) {
  const { input, xr, schemas } = stack(WORKLOADS.platform);
  const crds = join(folder, "../provider");
  mkdirSync(crds);
  const unused = definitionOf(API_VERSION, "Unused", RESOURCE_SCHEMA);
  for (const n of range(MADE_UP_CRDS)) writeFileSync(join(crds, `${n}.yaml`), unused.replace("Unused", `Unused${n}`));
  for (const [key, schema] of Object.entries(schemas)) {
    const [, apiVersion, kind] = /^(.*)\/(\w+)$/.exec(key);
    writeFileSync(join(crds, `${kind}.yaml`), definitionOf(apiVersion, kind, schema));
  }
  const spec = { compositeTypeRef: { apiVersion: xr.apiVersion, kind: xr.kind }, pipeline: [{ step: "graph", input }] };
  writeFileSync(
    join(folder, "composition.yaml"),
    yamlOf({ apiVersion: "apiextensions.crossplane.io/v1", kind: "Composition", spec }),
  );
  return crds;
}

function writeExample(folder) {
  for (const name of ["composition.yaml", "xrd.yaml"]) {
    copyFileSync(join(import.meta.dirname, "../examples/platform", name), join(folder, name));
  }
  return process.env.EC2_CRDS;
}

async function timed(work) {
  const began = performance.now();
  const result = await work();
  return [performance.now() - began, result];
}

async function measure(folder, crds) {
  const file = join(folder, "composition.yaml");
  const uri = uriOf(file);
  const text = readFileSync(file, "utf8");
  const left = text.slice(0, text.indexOf(READ) + READ.length);
  const right = text.slice(left.length);
  const position = { line: left.split("\n").length - 1, character: left.length - left.lastIndexOf("\n") - 1 };
  const client = new LanguageClient({ args: ["--required-schemas", crds] });
  await client.initialize(folder);
  await client.diagnose(uri, text);

  const times = { checkMs: [], diagnosticsMs: [], completionMs: [] };
  const check = () => execFileSync(process.execPath, [MAIN, "check", folder, "-s", crds], { stdio: "ignore" });
  for (const edit of range(ROUNDS * EDITS_PER_ROUND)) {
    if (edit % EDITS_PER_ROUND === 0) times.checkMs.push((await timed(check))[0]);
    // A sound graph costs more than one with an error, since only that is linted and judged.
    const [diagnosticsMs, found] = await timed(() => client.diagnose(uri, `${text}# ${edit}\n`));
    if (found.some(({ severity }) => severity === 1)) throw new Error(JSON.stringify(found));
    times.diagnosticsMs.push(diagnosticsMs);

    // The time runs from the keystroke, which leaves the expression with no end.
    const [completionMs, items] = await timed(() => {
      client.type(uri, left + right.replace(/.*/, ""));
      return client.request("textDocument/completion", { textDocument: { uri }, position });
    });
    if (!items.some(({ label }) => label === "arn"))
      throw new Error("The fields of the provider's kind were not offered.");
    times.completionMs.push(completionMs);
    await client.nextDiagnostics(uri);
  }
  await client.stop();
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export async function measureEditor() {
  const projects = { platform: writeWorkload };
  const reasonsToSkip = unsetAmong(["EC2_CRDS"]);
  if (reasonsToSkip.length > 0) announceSkip("the benchmark of the editor with AWS's CRDs", reasonsToSkip);
  else projects["examples/platform"] = writeExample;
  const rows = [];
  for (const [name, write] of Object.entries(projects)) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "bench-editor-")));
    try {
      const folder = join(scratch, "project");
      mkdirSync(folder);
      rows.push({ name, ...(await measure(folder, write(folder))) });
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
  return rows;
}
