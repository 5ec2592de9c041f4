import { stringify } from "yaml";
import { crd, documentsIn, folder, graph, list, THING } from "../offline/run";
import { configMap, definition, imported } from "./kro";

const SHOP = `# Copyright the shop's authors.
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: shop
spec:
  schema:
    apiVersion: v1alpha1
    kind: Shop
    spec:
      # What customers see.
      title: 'string | default="Corner # shop"' # Keep it short.
    status:
      # For the dashboard.
      page: \${page.metadata.name}

  # Everything that a shop needs.
  resources:
    - id: page # The front page.
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "\${schema.metadata.name}-page" }
        data:
          index.html: |
            # \${schema.spec.title}

              Welcome.

    # It follows the page.
    - id: link
      readyWhen: ['\${link.data.to != ""}']
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: link
        data:
          to: >-
            \${page.metadata.namespace + "/" +
            page.metadata.name}
`;

const XR = { apiVersion: "kro.run/v1alpha1", kind: "Shop", metadata: { name: "a", namespace: "prod" }, spec: {} };

describe("the author's text", () => {
  test("keeps its comments and layout", async () => {
    const { stdout, stderr } = await imported(SHOP);
    const block = SHOP.slice(SHOP.indexOf("  # Everything"))
      .replace("Welcome.\n", "Welcome.\n      readyWhen:\n      - ${true}\n")
      .replace(/^(?=.)/gm, "    ");
    expect(stderr).toBe("");
    expect(stdout).toMatch(/^# Copyright the shop's authors.\napiVersion/);
    expect(stdout).toMatch(/# What customers see.\n +# Keep it short.\n +title:\n/);
    expect(stdout).toContain(`${block}      status:\n        # For the dashboard.\n`);
  });

  test("gives the same output with a BOM and CRLF", async () => {
    expect((await imported(`\ufeff${SHOP.replaceAll("\n", "\r\n")}`)).stdout).toBe((await imported(SHOP)).stdout);
  });

  test("gives the same objects as JSON, or in a List", async () => {
    const value = documentsIn(SHOP).at(-1);
    const wanted = documentsIn((await imported(SHOP)).stdout);
    expect(documentsIn((await imported(value)).stdout)).toEqual(wanted);
    expect(documentsIn((await imported(list(value))).stdout)).toEqual(wanted);
  });

  test("is written anew, with a warning, if it has an alias of an anchor elsewhere", async () => {
    const { graph, codes } = await imported(
      SHOP.replace("name: shop", "name: &name shop").replace("name: link", "name: *name"),
    );
    expect([graph.resources[1].template.metadata, codes]).toEqual([{ name: "shop" }, ["lost-comments"]]);
  });

  test("keeps a comment that touches a quote", async () => {
    const { stdout } = await imported(SHOP.replace("name: link", "name: 'link'# Short."));
    expect(stdout).toContain("name: 'link'# Short.\n");
  });

  test("is written anew if only Kubernetes can read it", async () => {
    const { graph } = await imported(SHOP.replace(/( +)name: link/, "$1<<: { name: a }\n$1<<: { name: b }"));
    expect(graph.resources[1].template.metadata).toEqual({ name: "b" });
  });

  test("keeps the file's other documents", async () => {
    const other = "# Who may shop.\napiVersion: v1\nkind: ServiceAccount\nmetadata: { name: till }\n";
    expect((await imported(`${SHOP}---\n${other}`)).stdout).toBe(`${(await imported(SHOP)).stdout}---\n${other}`);
  });
});

test("the output passes check, and settles as the instance did", async () => {
  const command = folder({ "out.yaml": (await imported(SHOP)).stdout, "xr.json": XR });
  expect(await command("check @out.yaml --strict")).toMatchObject({ code: 0, stdout: "" });
  const [xr, ...composed] = documentsIn((await command("render @xr.json @out.yaml --simulate")).stdout);
  expect(xr.status.conditions).toContainEqual(expect.objectContaining({ type: "Ready", status: "True" }));
  expect(xr.status.page).toBe("a-page");
  expect(composed.map(({ kind, data }) => data ?? kind)).toEqual(
    expect.arrayContaining([{ "index.html": "# Corner # shop\n\n  Welcome.\n" }, { to: "prod/a-page" }, "Usage"]),
  );
});

test("--tests pins what an instance composes", async () => {
  const command = folder({ "d.yaml": SHOP, "xr.json": XR });
  expect((await command("import @d.yaml --output @out.yaml --tests @xr.json")).code).toBe(0);
  expect(await command("test @.")).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed") });
});

test("deletion is ordered only if one resource reads another", async () => {
  expect((await imported(definition({}, [configMap("a"), configMap("b")]))).graph.options).toBeUndefined();
});

const NAMESPACE = { id: "home", template: { apiVersion: "v1", kind: "Namespace", metadata: { name: "home" } } };
const thing = { id: "thing", template: { ...THING, metadata: { name: "thing" } } };
const ref = (id: string, metadata: object) => ({ id, externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata } });
const CLUSTER_THING = { "crd.json": { ...crd({}), spec: { ...crd({}).spec, scope: "Cluster" } } };

describe("scope", () => {
  test.each([
    ["no namespace", [configMap("a")], 0],
    ["the instance's namespace", [configMap("a", { namespace: "${ schema.metadata.namespace }" })], 0],
    ["that of a resource at home", [configMap("a"), configMap("b", { namespace: "${a.metadata.namespace}" })], 0],
    [
      "a read from another namespace",
      [ref("a", { name: "a", namespace: "x" }), configMap("b", {}, { a: "${a.data.a}" })],
      0,
    ],
    ["a fixed namespace", [configMap("a", { namespace: "x" })], 1],
    ["a computed namespace", [configMap("a", { namespace: "${schema.metadata.namespace}-x" })], 1],
    [
      "that of a ref elsewhere",
      [ref("a", { name: "a", namespace: "x" }), configMap("b", { namespace: "${a.metadata.namespace}" })],
      1,
    ],
    ["a cluster-scoped kind", [NAMESPACE], 1],
    ["a kind that its CRD makes cluster scoped", [thing], 1],
  ])(
    "with %s, a namespaced definition is printed, and its exit code says whether it can run",
    async (_, resources, code) => {
      const result = await imported(definition({}, resources), "--required-schemas @crd.json", CLUSTER_THING);
      expect(result).toMatchObject({
        code,
        codes: code ? ["wrong-scope"] : [],
        xrd: { spec: { scope: "Namespaced" } },
      });
    },
  );

  test("--scope Cluster gives the instance's namespace a field", async () => {
    const data = {
      plain: "schema.metadata.namespace is ${schema.metadata.namespace}, ${'schema.metadata.namespace'}",
      optional: '${schema.metadata.?namespace.orValue("") + a.metadata.namespace + string(size(all))}',
    };
    const resources = [
      NAMESPACE,
      thing,
      ref("a", { name: "a" }),
      ref("all", { selector: {} }),
      configMap("b", {}, data),
    ];
    const flags = "--scope Cluster --required-schemas @crd.json";
    const { code, codes, stdout, spec, graph } = await imported(definition({}, resources), flags, CLUSTER_THING);
    const objects = graph.resources.map((node) => node.template ?? node.externalRef);
    const field = "${schema.spec.namespace}";
    expect([code, codes, spec.required]).toEqual([0, ["scope-changed", "scope-changed"], ["namespace"]]);
    expect(stdout).toMatch(/^# .*wait a minute before you apply the XRD/m);
    expect(stdout).toContain("# Create each instance anew, with its metadata.namespace as spec.namespace.");
    expect(objects.map(({ metadata }) => metadata.namespace)).toEqual([undefined, undefined, field, undefined, field]);
    expect(objects[4].data).toEqual({
      plain: "schema.metadata.namespace is ${schema.spec.namespace}, ${'schema.metadata.namespace'}",
      optional: '${schema.spec.?namespace.orValue("") + a.metadata.namespace + string(size(all))}',
    });
    expect(await folder({ "out.yaml": stdout })("check @out.yaml --strict")).toMatchObject({ code: 0, stdout: "" });
  });

  test("that field is not one of the author's, and is added only if it is needed", async () => {
    const elsewhere = configMap("a", { namespace: "${schema.spec.namespace}" });
    const fieldsWith = async (...resources: object[]) => {
      const { spec } = await imported(definition({ spec: { namespace: "string" } }, resources), "--scope Cluster");
      return Object.keys(spec.properties);
    };
    expect(await fieldsWith(elsewhere)).toEqual(["namespace"]);
    expect(await fieldsWith(elsewhere, configMap("b"))).toEqual(["instanceNamespace", "namespace"]);
  });

  test("a kind of unknown scope draws a warning, which fails --strict", async () => {
    const result = await imported(definition({}, [thing]), "--scope Cluster --strict");
    expect(result).toMatchObject({ code: 1, codes: ["scope-changed", "scope-changed", "unknown-scope"] });
  });

  test("a definition knows the scope of another in its file", async () => {
    const inner = definition({ kind: "Till", scope: "Cluster" });
    const outer = definition({}, [
      { id: "till", template: { apiVersion: "kro.run/v1alpha1", kind: "Till", spec: {} } },
    ]);
    expect((await imported(list(outer, inner))).codes).toEqual(["wrong-scope"]);
  });
});

const condition = (status: string) => `\${runtime.newCondition({type: "Open", status: ${status}})}`;
const owner = { apiVersion: "v1", kind: "Pod", name: "p", uid: "1", controller: true };

test.each([
  ["spec.crossplane", definition({ spec: { crossplane: "string" } }), "reserved-field"],
  [
    "copied conditions",
    definition({ status: { conditions: "${thing.status.conditions}" } }, [thing]),
    "reserved-field",
  ],
  ["a type in the status", definition({ status: { ready: "boolean" } }), "fixed-status"],
  [
    "a read of kro's own condition",
    definition({ status: { conditions: [condition('runtime.condition(schema, "GraphResolved").status')] } }),
    "kro-only",
  ],
  ["another controller", definition({}, [configMap("a", { ownerReferences: [owner] })]), "second-controller"],
  ["an expression in a key", definition({}, [configMap("a", {}, { "${schema.kind}": "a" })]), "computed-key"],
  ["an unknown key", definition({ shortName: ["sh"] }), "unknown-key"],
  ["a group in the version", definition({ apiVersion: "example.org/v1" }), "wrong-shape"],
])("%s is an error, and nothing is printed", async (_, file, code) => {
  expect(await imported(file)).toMatchObject({ code: 1, stdout: "", codes: [code] });
});

test.each([
  [
    "a read of the whole spec",
    definition({}, [configMap("a", {}, { a: "${json.marshal(schema.spec)}" })]),
    "whole-spec",
  ],
  ["a label of kro's", definition({}, [configMap("a", {}, { a: "kro.run/instance-id=1" })]), "kro-only"],
  ["a state of the author's", definition({ status: { state: "${schema.metadata.name}" } }), "own-state"],
  ["a ref that no template reads", definition({}, [ref("a", { name: "a" })]), "unawaited-ref"],
])("%s is a warning", async (_, file, code) => {
  expect(await imported(file)).toMatchObject({ code: 0, codes: [code], graph: { kind: "ResourceGraph" } });
});

test("conditions stay conditions, and the XRD leaves them to Crossplane", async () => {
  const { graph, status } = await imported(definition({ status: { conditions: [condition('"True"')] } }));
  expect([graph.status.conditions, Object.keys(status.properties)]).toEqual([[condition('"True"')], ["state"]]);
});

test("a Ready condition of the author's is refused, with what to do", async () => {
  const own = "conditions:\n        - >-\n          ${runtime.newCondition({type: 'Ready', status: 'True'})}";
  const { code, stderr } = await imported(SHOP.replace("page: ${page.metadata.name}", own));
  expect([code, stderr]).toEqual([1, expect.stringContaining("Move its test to a template's readyWhen")]);
});

test("a mistake in an expression is shown in the definition", async () => {
  const { stderr } = await imported(SHOP.replace("${page.metadata.name}", "${pgae.metadata.name}"));
  expect(stderr).toMatch(/^d.yaml:16:15: error: .*Did you mean "page"/);
});

test.each([
  "check @d.yaml",
  "check @.",
  "render @xr.json @d.yaml",
  "plan @xr.json @d.yaml",
  "graph @d.yaml",
  "bundle @d.yaml",
])("%s points to import", async (line) => {
  const { stdout, stderr } = await folder({ "d.yaml": SHOP, "xr.json": XR })(line);
  expect(stdout + stderr).toMatch(/d.yaml:4:7: .*"resourcegraph import"/);
});

test("check passes over a definition that lies beside a graph", async () => {
  expect(await folder({ "d.yaml": SHOP, "g.json": graph([]) })("check @.")).toMatchObject({ code: 0, stdout: "" });
});

test("of two entries with one key the later counts, as with kubectl", async () => {
  const text = stringify(definition({}, [configMap("a", {}, { first: "1", second: "2" })]));
  const { code, codes, graph } = await imported(text.replace("second:", "first:"));
  expect([code, codes, graph.resources[0].template.data]).toEqual([0, ["no-effect"], { first: "2" }]);
});
