import { realpathSync } from "node:fs";
import { join } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import { folder } from "../offline/run";
import { LanguageClient, uriOf } from "../support/language-client";

/** Stands for the cursor in a text. */
export const CURSOR = "‸";

export const HEAD = "apiVersion: kro.fn.crossplane.io/v1alpha1\nkind: ResourceGraph\n";
export const MODULE_HEAD = "apiVersion: kro.fn.crossplane.io/v1alpha1\nkind: ResourceGraphModule\n";

export const XRD = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: { name: apps.example.org }
spec:
  group: example.org
  names: { kind: App, plural: apps }
  versions:
    - name: v1
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [region, zones]
              properties:
                region: { type: string, description: Where it runs. }
                zones: { type: array, items: { type: object, required: [name], properties: { name: { type: string } } } }
                note: { type: string }
                replicas: { type: integer }
            status:
              type: object
              properties:
                vpcId: { type: string }
`;

const crd = (group: string, kind: string) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${kind.toLowerCase()}s.${group}
spec:
  group: ${group}
  names:
    kind: ${kind}
    plural: ${kind.toLowerCase()}s
  scope: Namespaced
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          description: A made-up ${kind}.
          properties:
            spec:
              type: object
              properties:
                region: { type: string, description: "The region, as in <area>-*." }
                tier: { type: string, enum: [basic, premium, "on"] }
                public: { type: boolean }
                count: { type: integer }
                parent: { type: string }
            status:
              type: object
              properties:
                id: { type: string, description: The cloud's id. }
                arn: { type: string }
`;

export const NETWORK_MODULE = `${MODULE_HEAD}inputs:
  required: [region]
  properties:
    region: { type: string, description: The network's region. }
    tier: { type: string, enum: [basic, premium], default: basic }
functions:
  - name: label
    params: [prefix, name]
    body: \${prefix}-\${name}
resources:
  - id: main
    template:
      apiVersion: net.example.org/v1
      kind: VPC
      spec:
        region: \${inputs.region}
        tier: \${inputs.tier}
outputs:
  vpcId: \${main.status.id}
`;

export const FILES = {
  "xrd.yaml": XRD,
  "crds/all.yaml": [
    crd("net.example.org", "VPC"),
    crd("net.example.org", "Subnet"),
    crd("db.example.org", "Database"),
  ].join("---\n"),
  "lib/network.yaml": NETWORK_MODULE,
};

/** A graph's start, with one node. More nodes may follow. */
export const WITH_VPC = `${HEAD}resources:
  - id: vpc
    template:
      apiVersion: net.example.org/v1
      kind: VPC
      spec:
        region: \${schema.spec.region}
`;

/** The same, with a subnet whose `spec` is still to be written, at an indentation of 8. */
export const IN_SUBNET = `${WITH_VPC}  - id: subnet
    template:
      apiVersion: net.example.org/v1
      kind: Subnet
      spec:
        `;

export const IMPORTS = "imports:\n  - name: network\n    from: lib/network.yaml\n";

export function inComposition(...graphs: string[]) {
  const step = (graph: string, at: number) =>
    `    - step: step${at}\n      functionRef: { name: fn }\n      input:\n${graph.replace(/^(?=.)/gm, "        ")}`;
  return `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: apps }
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: App }
  pipeline:
${graphs.map(step).join("")}`;
}

const documentOf = (text: string) => TextDocument.create("", "yaml", 0, text);
export const positionIn = (text: string, offset: number) => documentOf(text).positionAt(offset);
export const textIn = (text: string, range) => documentOf(text).getText(range);
export const applied = (text: string, edits) => TextDocument.applyEdits(documentOf(text), edits);

/** A server on a folder of these files. */
export async function startEditor(files: Parameters<typeof folder>[0] = FILES, { options = {}, params = {} } = {}) {
  const command = folder(files);
  const root = realpathSync(command.root);
  const client = new LanguageClient(options);
  await client.initialize(root, params);
  const uri = (name = "graph.yaml") => uriOf(join(root, name));
  return {
    client,
    command,
    root,
    uri,
    diagnose: (text: string, name?: string) => client.diagnose(uri(name), text),
    /** Types a text that has the cursor in it, and asks about that place. */
    ask(method: string, marked: string, more = {}, name?: string) {
      client.type(uri(name), marked.replace(CURSOR, ""));
      const position = positionIn(marked, marked.indexOf(CURSOR));
      return client.request(`textDocument/${method}`, { textDocument: { uri: uri(name) }, position, ...more });
    },
    /** The server answers null when it meets a fault of its own, and logs that. */
    async stop() {
      expect(await client.stop()).toBe(0);
      expect(client.heard.filter(({ method, params }) => method === "window/logMessage" && params.type === 1)).toEqual(
        [],
      );
    },
  };
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

/** One server for all the tests of a file. */
export function sharedEditor(files?: Parameters<typeof folder>[0]) {
  const editor = {} as Editor;
  beforeAll(async () => void Object.assign(editor, await startEditor(files)));
  afterAll(() => editor.stop());
  return editor;
}
