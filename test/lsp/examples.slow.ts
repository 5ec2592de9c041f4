// Works on copies of the examples, as a user would.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ROOT } from "../examples/folders";
import { applied, positionIn, startEditor, type Editor } from "./editor";

const FILES = readdirSync(ROOT, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".yaml"))
  .map((name) => [name, readFileSync(join(ROOT, name), "utf8")])
  .filter(([, text]) => /kind: ResourceGraph/.test(text));

const CUTS = Number(process.env.EDITOR_CUTS ?? 12);

let editor: Editor;
beforeAll(async () => {
  editor = await startEditor({});
  cpSync(ROOT, editor.root, { recursive: true });
  await editor.client.notify("workspace/didChangeWatchedFiles", { changes: [] });
});
afterAll(() => editor.stop());

/** The ways in which a text is broken at two offsets. The cursor is at the first. */
const BREAKS = [
  (text: string, at: number) => text.slice(0, at),
  (text: string, at: number) => text.slice(0, at) + text.slice(at).replace(/.*/, ""),
  (text: string, at: number, other: number) => text.slice(0, at) + text.slice(other),
  (text: string, at: number, other: number) =>
    text.slice(0, at) + ["${", '"', "😀", "\t", ": ", "*a", "[", "\r", "\ud83d"][other % 9] + text.slice(at),
];

test.each(FILES)("no request fails wherever %s is cut", async (name, whole) => {
  const offset = fc.noBias(fc.nat(whole.length));
  const cuts = fc.sample(fc.tuple(offset, offset), { seed: whole.length, numRuns: CUTS });
  const textDocument = { uri: editor.uri(name) };
  for (const [turn, [at, other]] of cuts.entries()) {
    const text = BREAKS[turn % BREAKS.length](whole, at, other);
    const position = positionIn(text, at);
    editor.client.type(textDocument.uri, text);
    const range = { start: positionIn(text, 0), end: positionIn(text, text.length) };
    const params = {
      textDocument,
      position,
      range,
      newName: "other",
      context: { includeDeclaration: true, diagnostics: [] },
    };
    for (const method of ["completion", "hover", "definition", "references", "documentSymbol", "codeAction"]) {
      await editor.client.request(`textDocument/${method}`, params);
    }
    const REFUSED = -32803;
    await editor.client.request("textDocument/rename", params).catch(({ code }) => expect(code).toBe(REFUSED));
    if (/kind: ResourceGraph$/m.test(text)) await editor.diagnose(text, name);
  }
  await editor.client.close(textDocument.uri);
  expect(editor.client.heard.filter(({ params }) => params.type === 1)).toEqual([]);
});

test.each(FILES)("each name in a path of %s has a hover that covers just that name", async (name, text) => {
  const textDocument = { uri: editor.uri(name) };
  editor.client.type(textDocument.uri, text);
  const withoutComments = text.replace(/#.*/g, (comment) => " ".repeat(comment.length));
  for (const path of withoutComments.matchAll(/(?<=\$\{)[a-z][\w.?]*(?=[ (}])/gi)) {
    for (const word of path[0].matchAll(/\w+/g)) {
      const offset = path.index + word.index;
      const [start, end] = [offset, offset + word[0].length].map((at) => positionIn(text, at));
      const hover = await editor.client.request("textDocument/hover", { textDocument, position: start });
      expect([path[0], hover?.range]).toEqual([path[0], { start, end }]);
    }
  }
  await editor.client.close(textDocument.uri);
});

test("the examples' tests still pass, snapshots included, when every id has been renamed", async () => {
  const oldIds = new Set<string>();
  for (const [name, whole] of FILES.filter(([, text]) => !text.includes("kind: ResourceGraphTest"))) {
    let text = whole;
    expect(await editor.diagnose(text, name)).toEqual([]);
    for (const [, id] of whole.matchAll(/- id: (\w+)$/gm)) {
      const marked = text.replace(new RegExp(`- id: (?=${id}$)`, "m"), "$&‸");
      const { changes } = await editor.ask("rename", marked, { newName: `${id}Renamed` }, name);
      text = applied(text, changes[editor.uri(name)]);
      oldIds.add(id);
    }
    await editor.client.close(editor.uri(name));
    writeFileSync(join(editor.root, name), text);
  }
  expect(oldIds.size).toBeGreaterThan(20);
  // Only `waiting` shows ids, and not keys.
  const withNewIds = (line: string) =>
    line.replace(/"(\w+)"(?! in resources)/g, (quoted, id) => (oldIds.has(id) ? `"${id}Renamed"` : quoted));
  for (const [name, text] of FILES.filter(([, text]) => text.includes("kind: ResourceGraphTest"))) {
    writeFileSync(join(editor.root, name), text.replace(/.*\bwaiting\b.*/g, withNewIds));
  }
  const { stdout, code } = await editor.command("test @");
  expect(code === 0 ? "" : stdout).toBe("");
});
