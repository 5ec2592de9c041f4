import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable, Writable } from "node:stream";
import { parseAllDocuments } from "yaml";
import { run } from "#cli";

/** Runs a command line in process. */
export async function cli(args: string[], { stdin = "", env = {}, isTTY = false } = {}) {
  const written = { stdout: "", stderr: "" };
  const sink = (name: keyof typeof written) =>
    Object.assign(new Writable({ write: (chunk, _, done) => ((written[name] += chunk), done()) }), { isTTY });
  const io = { stdin: Readable.from([Buffer.from(stdin)]), stdout: sink("stdout"), stderr: sink("stderr"), env };
  return { code: await run(args, io), ...written };
}

const scratch = mkdtempSync(join(tmpdir(), "local-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A folder with these files; an object is written as JSON. In its commands, `@name` is a path in the folder. */
export function folder(files: Record<string, string | Buffer | object>) {
  const root = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  const command = async (line: string | string[], options = {}) => {
    const args = (Array.isArray(line) ? line : line.split(" ")).map((word) => word.replace("@", `${root}/`));
    const { code, stdout, stderr } = await cli(args, options);
    return { code, stdout: stdout.replaceAll(`${root}/`, ""), stderr: stderr.replaceAll(`${root}/`, "") };
  };
  return Object.assign(command, { root });
}

export const documentsIn = (text: string) => parseAllDocuments(text).map((document) => document.toJS());

export const KEY = "crossplane.io/composition-resource-name";
export const HEAD = "apiVersion: kro.fn.crossplane.io/v1alpha1\nkind: ResourceGraph\n";
export const THING = { apiVersion: "example.org/v1", kind: "Thing" };

export const graph = (resources: object[], rest = {}) => ({
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraph",
  resources,
  ...rest,
});
export const thing = (id: string, spec: object = {}, rest = {}) => ({ id, template: { ...THING, spec }, ...rest });
export const xr = (spec: object = {}) => ({
  apiVersion: "example.org/v1",
  kind: "App",
  metadata: { name: "app" },
  spec,
});
export const list = (...items: object[]) => ({ apiVersion: "v1", kind: "List", items });

export const live = (key: string, { metadata = {}, ...rest }: Record<string, object | string> = {}) => ({
  ...THING,
  metadata: { name: `live-${key}`, annotations: { [KEY]: key }, ...(metadata as object) },
  ...rest,
});

export const pipeline = (steps: Record<string, object | undefined>) => ({
  apiVersion: "apiextensions.crossplane.io/v1",
  kind: "Composition",
  metadata: { name: "apps" },
  spec: {
    compositeTypeRef: { apiVersion: "example.org/v1", kind: "App" },
    pipeline: Object.entries(steps).map(([step, input]) => ({ step, functionRef: { name: "any" }, input })),
  },
});

export const object = (properties: object, rest = {}) => ({ type: "object", properties, ...rest });

const definition = (kind: string, properties: object) => ({
  group: "example.org",
  names: { kind },
  versions: [{ name: "v1", referenceable: true, schema: { openAPIV3Schema: object(properties) } }],
});

export const xrd = (spec: object, status: object = object({})) => ({
  apiVersion: "apiextensions.crossplane.io/v2",
  kind: "CompositeResourceDefinition",
  spec: definition("App", { spec, status }),
});

export const crd = (properties: object) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  spec: definition("Thing", properties),
});
