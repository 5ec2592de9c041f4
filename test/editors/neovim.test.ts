import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { read } from "../docs/pages";
import { FILES, IN_SUBNET } from "../lsp/editor";
import { folder } from "../offline/run";
import { MAIN } from "../support/language-client";

// Neovim itself sets NVIM in its terminal, to something else.
const { NVIM_PROGRAM } = process.env;

if (!NVIM_PROGRAM)
  process.stderr.write("\nSKIPPED: the test in Neovim. Set NVIM_PROGRAM to nvim 0.11 or later to run it.\n");

(NVIM_PROGRAM ? test : test.skip)(
  "Neovim, set up as the docs say, gets diagnostics, a fix, completions and a rename",
  () => {
    const withCrlf = (text: string) => text.replaceAll("\n", "\r\n");
    const [, setup] = /```lua\n(.*?)```/s.exec(read("docs/editors.md"))!;
    const graph = withCrlf(`${IN_SUBNET}parent: "é😀\${vcp.status.id}"\n`);
    const { root } = folder({ ...FILES, ".git/HEAD": "", "graph.yaml": graph, "home/init.lua": setup });
    mkdirSync(join(root, "bin"));
    symlinkSync(MAIN, join(root, "bin/resourcegraph"));
    const env = { HOME: join(root, "home"), PATH: [join(root, "bin"), dirname(process.execPath)].join(delimiter) };
    const args = ["--headless", "-u", "home/init.lua", "-l", join(__dirname, "neovim.lua")];

    const result = JSON.parse(execFileSync(NVIM_PROGRAM!, args, { cwd: root, env, encoding: "utf8" }));
    expect(result).toMatchObject({ underlined: "vcp", message: expect.stringContaining('Did you mean "vpc"?') });
    expect(result.completions.slice(0, 2)).toEqual(["id", "arn"]);
    expect(readFileSync(join(root, "graph.yaml"), "utf8")).toBe(
      graph.replace("vcp", "network").replace("id: vpc", withCrlf("id: network\n    key: vpc")),
    );
  },
);
