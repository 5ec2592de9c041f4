// Bundles the extension into one file, and puts the licences of all that it holds beside it.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "rolldown";

const { output } = await build({
  input: "src/extension.ts",
  platform: "node",
  external: ["vscode"],
  // The Node of the oldest VS Code that package.json allows.
  transform: { target: "node20" },
  output: { dir: "dist", cleanDir: true, format: "cjs", minify: true },
});

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const folders = new Set(output[0].moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));

function licenceIn(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${basename(folder)}\n\n${readFileSync(join(folder, file), "utf8")}`;
}

writeFileSync("dist/third-party-licenses.txt", [...folders].sort().map(licenceIn).join("\n\n"));
copyFileSync("../../LICENSE", "LICENSE");
