// Follows docs/tutorial.md from its own text, as far as that goes with no cluster.
import { project } from "../pull/project";
import { read } from "./pages";

const PAGE = read("docs/tutorial.md");
const blocksIn = (text: string, language: string) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(({ 1: block, index }) => ({
    block,
    index,
  }));

/** A file's name ends the sentence before its block. */
const FILES = [...PAGE.matchAll(/`(\S+)`:\n\n```yaml\n(.*?)^```/gms)].map(({ 1: name, 2: text, index }) => ({
  name,
  text,
  index,
}));

/** The lines under a command are among those that it prints. */
const COMMANDS = blocksIn(PAGE, "console").flatMap(({ block, index }) =>
  block
    .split(/^\$ /m)
    .slice(1)
    .map((entry) => entry.trimEnd().split("\n"))
    .map(([line, ...shown]) => ({ line, shown, index })),
);

const savedBefore = (place: number) =>
  Object.fromEntries(FILES.filter(({ index }) => index < place).map(({ name, text }) => [name, text]));
const linesOf = ({ stdout, stderr }) => `${stdout}${stderr}`.split("\n");

const ALL = savedBefore(PAGE.length);
const COMPOSITION = ALL["composition.yaml"];

/** Stands in for `--cluster`: what the first Composition would have left there. */
const planned = (changed: string) =>
  project({ ...ALL, "changed.yaml": changed })(
    "plan xr.yaml changed.yaml --xrd xrd.yaml --against composition.yaml --fail-on-delete",
  );

test("every YAML block is a file to save", () => {
  expect(Object.keys(ALL)).toEqual(["xrd.yaml", "xr.yaml", "composition.yaml", "tests.yaml"]);
  expect(blocksIn(PAGE, "yaml")).toHaveLength(FILES.length);
});

test.each(COMMANDS.filter(({ line }) => line.startsWith("resourcegraph ") && !line.includes("--cluster")))(
  "$line prints what the page shows",
  async ({ line, shown, index }) => {
    const outcome = await project(savedBefore(index))(line.split(" ").slice(1));
    expect([outcome.code, linesOf(outcome)]).toEqual([0, expect.arrayContaining(shown)]);
  },
);

test("check gives the right name for a misspelt field", async () => {
  const misspelt = COMPOSITION.replace("schema.spec.image", "schema.spec.imgae");
  const { code, stdout } = await project({ ...ALL, "composition.yaml": misspelt })("check .");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^composition.yaml:\d+:\d+: .*Did you mean "image"/)]);
});

test("the change has the plan that the page shows", async () => {
  const [{ block }] = blocksIn(PAGE, "diff");
  const [removed, added] = block.split("\n").map((line) => line.slice(1));
  const { shown } = COMMANDS.find(({ line }) => line.startsWith("resourcegraph plan"))!;
  const outcome = await planned(COMPOSITION.replace(removed, added));
  expect([outcome.code, linesOf(outcome)]).toEqual([0, expect.arrayContaining(shown)]);
});

test("a renamed id fails the plan", async () => {
  const { code, stdout } = await planned(COMPOSITION.replaceAll(/\bservice\b/g, "web"));
  expect([code, stdout]).toEqual([1, expect.stringContaining("DELETE service")]);
});
