// The steps of a test with items.
import type { Json, JsonObject } from "../../json";
import { kindFactsOf } from "../../judge";
import { chooseSchemas } from "../../schema";
import { yamlText } from "../../yaml";
import { isModule } from "../files/composition";
import { asObject, type Located } from "../files/documents";
import { asKustomizeReads, itemsOf, readItems } from "../files/kustomize";
import { pulledSchemas } from "../files/pulled";
import { judgeItems } from "../judging/items";
import { failureAt, pathBeside } from "./expectations";
import { contentsOf, labelOf, type SharedInputs, type StepRunner, type TestRun } from "./step-runner";
import type { Test } from "./test-schema";

/** Runs the graph as a KRM function, as kustomize and kpt would. */
export async function krmStepRunner(
  test: Located<Json>,
  { composition, xrd, schemaDocuments }: SharedInputs,
  run: TestRun,
): Promise<StepRunner> {
  const given = [...schemaDocuments, ...(xrd?.objects ?? []).map(({ value }) => value)];
  const pulled = pulledSchemas(composition.document.source);
  const { document, steps } = composition;
  // A module is always read as Kubernetes reads it.
  const { value: graph } =
    (isModule(document) && steps[0]?.input) || (await run.linker.link(asKustomizeReads(document)));
  const itemsAt = (entry: Located<Json>): readonly Located[] =>
    typeof entry.value === "string" ? readItems(pathBeside(entry, entry.value)) : contentsOf(entry).objects;
  const config = (test.value as Test).functionConfig ? itemsAt(test.at("functionConfig"))[0]?.value : undefined;
  const isItem = ({ kind }: JsonObject): boolean => kind !== "ResourceGraph";
  let items = test
    .at("items")
    .items()
    .flatMap(itemsAt)
    .map(({ value }) => value)
    .filter(isItem);
  return (step) => {
    const content = config ? { functionConfig: config, items: [graph, ...items] } : { functionConfig: graph, items };
    const list = yamlText({ apiVersion: "config.kubernetes.io/v1", kind: "ResourceList", ...content });
    const { output, report, failed } = run.transform(list, given, pulled);
    if (failed) {
      const cause = failureAt(step, "function-failed", report.replace(/^error: /, "").trim());
      return { kind: "fatal", message: report, causes: [cause] };
    }
    const before = items;
    items = itemsOf({ name: "<output>", text: output })
      .map((item) => asObject(item).value)
      .filter(isItem);
    return {
      kind: "output",
      variables: { resources: Object.fromEntries(items.map((item) => [labelOf(item), item])) },
      documents: items,
      readSnapshot: itemsOf,
      findings: judgeItems(
        before,
        items,
        kindFactsOf(chooseSchemas({ xrKind: undefined, found: [...pulled, ...before], given })),
        step.span(),
      ),
    };
  };
}
