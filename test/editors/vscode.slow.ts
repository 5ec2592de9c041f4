import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { read } from "../docs/pages";

const { CODE_SERVER } = process.env;
const EXTENSION = join(__dirname, "../../editors/vscode");
const { publisher, name, version, main } = JSON.parse(read("editors/vscode/package.json"));

if (!CODE_SERVER) {
  process.stderr.write("\nSKIPPED: installing the VS Code extension. Set CODE_SERVER to that program to run it.\n");
}

(CODE_SERVER ? test : test.skip)("code-server installs the packaged extension", () => {
  const home = mkdtempSync(join(tmpdir(), "code-server-"));
  const extensions = join(home, "extensions");
  // conda-forge's code-server runs on the `node` that PATH finds, and needs the one beside it.
  const PATH = [dirname(CODE_SERVER!), process.env.PATH].join(delimiter);
  // Without a gallery, code-server asks no marketplace about the extension.
  const env = { PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
  const codeServer = (...args: string[]) =>
    execFileSync(CODE_SERVER!, ["--extensions-dir", extensions, ...args], { env, encoding: "utf8" });
  try {
    // This needs the extension's own dependencies, which `npm run package:vscode` installs.
    execFileSync("npm", ["run", "package"], { cwd: EXTENSION, stdio: "pipe" });
    codeServer("--install-extension", join(EXTENSION, "resourcegraph.vsix"));
    expect(codeServer("--list-extensions", "--show-versions").trim()).toBe(`${publisher}.${name}@${version}`);
    expect(existsSync(join(extensions, `${publisher}.${name}-${version}`, main))).toBe(true);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
});
