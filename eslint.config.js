const js = require("@eslint/js");
const globals = require("globals");
const ts = require("typescript-eslint");

/** What each folder of src/ may import besides itself. The core stays below every host. */
const core = ["cel", "schema", "graph", "engine"];
const MAY_IMPORT = {
  cel: [],
  schema: ["cel"],
  graph: ["cel", "schema"],
  engine: ["cel", "schema", "graph"],
  crossplane: core,
  server: ["crossplane"],
  krm: core,
  local: [...core, "crossplane"],
};
const FOLDERS = [...Object.keys(MAY_IMPORT), "cli"];
const WITHOUT_IO = [...core, "crossplane", "krm"];

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const forbidden = FOLDERS.filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
      message: `${folder}/ may import ${allowed.join(", ") || "nothing of ours"}.`,
    },
  ];
  if (WITHOUT_IO.includes(folder)) {
    patterns.push({ regex: "^(node:)?(fs|net|http|http2|tls|child_process)(/|$)", message: `${folder}/ does no I/O.` });
  }
  return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

module.exports = ts.config(
  { ignores: ["dist", "coverage", ".*"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { "no-eval": "error", "no-new-func": "error", eqeqeq: "error" },
  },
  { files: ["**/*.ts"], extends: [ts.configs.recommended] },
  { files: ["test/**"], languageOptions: { globals: globals.jest } },
  {
    files: ["src/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { fixStyle: "inline-type-imports" }],
      "no-console": "error",
    },
  },
  importRules,
);
