// Keeps the examples true where there is neither kustomize nor kpt.
import { join } from "node:path";
import { parse, parseAllDocuments } from "yaml";
import { listOf, run, runText } from "./lists";
import { EXAMPLES, filesIn, read, renderedFiles, ROOT } from "./packages";

const documentsIn = (text: string) => text.split(/^---\n/m);
const asItem = (document: string) => `- ${document.replace(/\n(?=.)/g, "\n  ")}`;
const itemsOf = (files: Record<string, string>) => Object.values(files).flatMap(documentsIn).map(asItem);
const byName = (a, b) => `${a.kind} ${a.metadata.name}`.localeCompare(`${b.kind} ${b.metadata.name}`);

describe.each(EXAMPLES)("%s", (example) => {
  const files = filesIn(join(ROOT, example, "package"));

  test("gives the text of rendered/, and then changes nothing", () => {
    const config = parse(files[parse(files.Kptfile).pipeline.mutators[0].configPath]);
    const { output, report } = runText(listOf(itemsOf(files).join(""), config));
    const items = /^items:\n(.*)^functionConfig:/ms.exec(output)![1].split(/^(?=- )/m);
    expect(report).toBe("");
    expect(items.sort()).toEqual(itemsOf(renderedFiles(example)).sort());
    expect(runText(output).output).toBe(output);
  });

  test("gives the objects of built.yaml", () => {
    const { resources = [], transformers, generators } = parse(files["kustomization.yaml"]);
    const config = parse(files[(transformers ?? generators)[0]]);
    const given = generators ?? resources;
    const { output } = runText(listOf(given.flatMap((name) => documentsIn(files[name]).map(asItem)).join(""), config));
    const objects = parse(output, { version: "1.1" }).items.filter(
      ({ metadata }) => !metadata.annotations?.["config.kubernetes.io/local-config"],
    );
    const built = parseAllDocuments(read(example, "built.yaml")).map((document) => document.toJS());
    expect(objects.sort(byName)).toEqual(built.sort(byName));
  });
});

test("render-xnetwork has the graph of the Composition", () => {
  const composition = parse(read("../xnetwork/composition.yaml"));
  expect(parse(read("render-xnetwork/package/graph.yaml"))).toEqual(composition.spec.pipeline[0].input);
});

test("the manual's first graph does what the manual says", () => {
  const blocks = [...read("../../docs/krm.md").matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => parse(text));
  const files = filesIn(join(ROOT, "propagate-a-value/package"));
  const { items } = run(itemsOf({ a: files["rolebinding.yaml"], b: files["context.yaml"] }).join(""), blocks[0]);
  expect(items[0].subjects[1].name).toBe("project-namespace-app-admin@domain");
});
