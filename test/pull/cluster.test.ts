// A script stands in for kubectl here. test/e2e/pull.e2e.ts has the real one, and a real API server.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { graph, object } from "../offline/run";
import { BUCKET, cloud, crdOf, project } from "./project";

const MARK = "x-kubernetes-group-version-kind";
const BUCKET_KIND = { group: "cloud.example.org", version: "v1", kind: "Bucket" };
const core = (kind: string) => ({ [MARK]: [{ group: "", version: "v1", kind }] });
const SPEC = object({ region: { type: "string" } });

const ANSWERS = {
  "answers/openapi/v3.json": { paths: { "api/v1": {}, "apis/cloud.example.org/v1": {}, "apis/apps/v1": {} } },
  "answers/openapi/v3/api/v1.json": {
    components: {
      schemas: {
        Service: object({ spec: { allOf: [{ $ref: "#/components/schemas/ServiceSpec" }] } }, core("Service")),
        ServiceSpec: object({ type: { type: "string" } }),
        Pod: object({}, core("Pod")),
      },
    },
  },
  "answers/openapi/v3/apis/cloud.example.org/v1.json": {
    paths: { "/apis/cloud.example.org/v1/namespaces/{namespace}/buckets/{name}": { get: { [MARK]: BUCKET_KIND } } },
    components: { schemas: { Bucket: object({ spec: SPEC }, { [MARK]: [BUCKET_KIND] }) } },
  },
};
const SERVICE = { id: "service", template: { apiVersion: "v1", kind: "Service", spec: { tpye: "NodePort" } } };

function withKubectl(resources: object[], script = 'echo "$*" >>asked; /bin/cat "answers$3.json"') {
  const run = project({ ...ANSWERS, "graph.json": graph(resources), "bin/kubectl": `#!/bin/sh\n${script}` });
  chmodSync(join(run.root, "bin/kubectl"), 0o755);
  const pull = (flags = "") => run(`schemas pull --cluster ${flags}`.trim(), { env: { PATH: join(run.root, "bin") } });
  return { run, pull };
}

test("a custom kind becomes a CRD, and a built-in one keeps only the schemas that it uses", async () => {
  const { run, pull } = withKubectl([cloud("Bucket"), SERVICE]);
  expect(await pull("--context staging")).toMatchObject({ code: 0 });
  expect(readFileSync(join(run.root, "asked"), "utf8").trim().split("\n")).toEqual(
    ["", "/apis/cloud.example.org/v1", "/api/v1"].map((path) => `get --raw /openapi/v3${path} --context=staging`),
  );
  expect(JSON.parse(run.read(BUCKET))).toMatchObject(crdOf("Bucket"));
  expect(Object.keys(JSON.parse(run.read("core_v1_Service.json")).components.schemas)).toEqual([
    "Service",
    "ServiceSpec",
  ]);
  expect(run.record().files[BUCKET].source).toBe("cluster");
  expect((await run("check graph.json")).stdout).toMatch(/tpye.*unknown-field/);
});

test.each([
  { says: "No source has Job (batch/v1).", script: undefined },
  {
    says: "kubectl: error: You must be logged in",
    script: "echo log >&2; echo error: You must be logged in >&2; exit 1",
  },
  { says: "kubectl: The answer for /openapi/v3 is not JSON.", script: "echo '<html>'" },
])("it fails with: $says", async ({ says, script }) => {
  const { run, pull } = withKubectl([SERVICE, { template: { apiVersion: "batch/v1", kind: "Job" } }], script);
  expect(await pull()).toMatchObject({ code: 1, stderr: expect.stringContaining(says) });
  expect(run.names()).toEqual([]);
});

test("with no kubectl it says so", async () => {
  const run = project({ "graph.json": graph([SERVICE]) });
  expect(await run("schemas pull --cluster", { env: { PATH: run.root } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("kubectl: It is not on PATH"),
  });
});

test.each(["context", "kubeconfig"])("an empty --%s does not lead to the current cluster", async (flag) => {
  const { pull } = withKubectl([SERVICE]);
  expect(await pull(`--${flag}=`)).toMatchObject({ code: 2, stderr: `error: --${flag} is empty.\n` });
});
