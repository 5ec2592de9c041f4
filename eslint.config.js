const js = require("@eslint/js");
const { createNodeResolver, importX } = require("eslint-plugin-import-x");
const globals = require("globals");
const ts = require("typescript-eslint");

/** What each folder of src/ may import besides itself. The core stays below every host. */
const foundations = ["basics", "json", "kube"];
const core = [...foundations, "cel", "schema", "graph", "engine"];
const MAY_IMPORT = {
  basics: [],
  json: ["basics"],
  kube: ["basics", "json"],
  yaml: ["basics", "json"],
  cel: [...foundations, "yaml"],
  schema: [...foundations, "cel"],
  graph: [...foundations, "cel", "schema"],
  engine: [...foundations, "cel", "schema", "graph"],
  reference: ["cel", "graph"],
  judge: [...foundations, "cel", "schema"],
  crossplane: core,
  server: ["basics", "crossplane"],
  krm: [...core, "yaml"],
  offline: [...core, "yaml", "crossplane", "judge"],
  registry: ["basics", "json"],
  cluster: foundations,
  modules: [...foundations, "graph", "yaml", "offline", "registry"],
  pull: [...foundations, "schema", "graph", "offline", "registry", "cluster"],
  import: [...foundations, "cel", "schema", "judge", "graph", "yaml", "offline"],
  live: [...core, "crossplane", "offline", "cluster"],
  lsp: [...foundations, "cel", "schema", "graph", "yaml", "offline", "modules", "reference"],
  cli: [...core, "yaml", "crossplane", "server", "krm", "offline", "modules", "pull", "live", "import", "lsp"],
};
const FOLDERS = Object.keys(MAY_IMPORT);
const WITH_IO = ["server", "offline", "registry", "cluster", "modules", "pull", "lsp", "cli"];

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const zones = [
    ...allowed.map((other) => ({
      from: `src/${other}`,
      except: ["./index.ts"],
      message: `Enter ${other}/ through its index.ts.`,
    })),
    ...forbidden.map((other) => ({
      from: `src/${other}`,
      message: `${folder}/ may import ${allowed.join(", ") || "nothing of ours"}.`,
    })),
  ].map((zone) => ({ target: `src/${folder}`, ...zone }));
  const io = { regex: "^(node:)?(fs|net|http|http2|tls|child_process)(/|$)", message: `${folder}/ does no I/O.` };
  const built = { regex: "^#", message: "That name stands for the built folder, and is for tests." };
  return {
    files: [`src/${folder}/**`],
    rules: {
      "import-x/no-restricted-paths": ["error", { basePath: __dirname, zones }],
      "no-restricted-imports": ["error", { patterns: WITH_IO.includes(folder) ? [built] : [built, io] }],
    },
  };
});

module.exports = ts.config(
  { ignores: ["**/dist", "coverage", ".*"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { "no-eval": "error", "no-new-func": "error", eqeqeq: "error" },
  },
  { files: ["**/*.ts"], extends: [ts.configs.recommended] },
  {
    files: ["test/**"],
    languageOptions: { globals: globals.jest },
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "/src/", message: 'Tests run what ships: import a built folder, such as "#graph".' }] },
      ],
    },
  },
  {
    files: ["src/**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createNodeResolver({ extensions: [".ts", ".js"] })],
    },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "@typescript-eslint/no-import-type-side-effects": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { fixStyle: "inline-type-imports" }],
      "no-console": "error",
      // One thing a line.
      "no-nested-ternary": "error",
      "no-cond-assign": ["error", "always"],
      "no-multi-assign": "error",
      "no-void": ["error", { allowAsStatement: true }],
      curly: ["error", "multi-line"],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            ":matches(VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression], " +
            "AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression])",
          message: "Give each variable its own line.",
        },
        {
          selector: "CallExpression[callee.property.name=spend] Literal[value>1]",
          message: "Give this cost a name that says what it pays for.",
        },
      ],
    },
  },
  // Checking an expression checks its parts, so these files call each other.
  { files: ["src/cel/check/**"], rules: { "import-x/no-cycle": "off" } },
  {
    files: ["src/cel/**"],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "\\.\\./yaml$",
              allowTypeImports: true,
              message: "The server would load it at start-up. Use yaml() in library/yaml.ts.",
            },
          ],
        },
      ],
    },
  },
  importRules,
);
