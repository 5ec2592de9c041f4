// Finds the mistakes in the graphs of one Composition, Operation or module.
import { groupBy } from "../basics";
import { compileInput, lint, mayWait, pathText, pathToFile, type Limits } from "../graph";
import { kindFactsOf } from "../judge";
import { isBuiltInGroup } from "../kube";
import type { ChosenSchemas } from "../schema";
import { isModule, type Composition, type PipelineStep } from "./files/composition";
import { isForKrm, runsOverFiles } from "./files/nearby-schemas";
import type { PlannedStep } from "./judging/targets";
import { judgeWritten } from "./judging/written";
import { missingLastStep, otherStepAfter } from "./last-step";
import { compileModuleAlone } from "./module-alone";
import { findingOf, inWrittenOrder, mistakeKey, placeKey, type Finding } from "./report/findings";
import { mistakesInUnusedModules } from "./unused-modules";

/** `module` is the path of the import that the finding is in, if any. */
type FindingInGraph = Finding & { readonly module?: string };

/** `composition` is linked. The custom kinds that have no schema are added to `untyped`. */
export function checkComposition(
  composition: Composition,
  schemas: ChosenSchemas,
  limits: Limits,
  untyped: Set<string>,
): Finding[] {
  const { document, operation } = composition;
  const isKrm = isForKrm(document);
  const isOverFiles = runsOverFiles(document);
  const kind = schemas.composite;
  const schema = kind && schemas.schemaOf(kind);
  const composite = schema && { kind, schema };
  const setting = { ...schemas, isOperation: operation !== undefined };
  const planned: PlannedStep[] = [];
  const findings = composition.steps.flatMap((step, position): FindingInGraph[] => {
    const { input } = step;
    const compiled = (isModule(document) ? compileModuleAlone : compileInput)(input.value, setting, limits);
    if (compiled.kind === "invalid") return compiled.diagnostics.map((diagnostic) => findingOf(input, diagnostic));
    for (const { apiVersion, kind } of compiled.plan.untyped) {
      if (!isKrm && !isBuiltInGroup(apiVersion)) untyped.add(kind);
    }
    planned.push({ step, plan: compiled.plan });
    const stepRole = position === 0 ? "first-step" : "later-step";
    const graphRole = isOverFiles ? "krm-function" : stepRole;
    const role = isModule(document) ? "module" : graphRole;
    const warnings = lint(compiled.plan, input.value, { composite, role }).map((warning): FindingInGraph => ({
      ...findingOf(input, warning, "warning"),
      module: pathText(pathToFile(warning.place.path)),
    }));
    return [...warnings, ...mistakesInUnusedModules(input, limits)];
  });
  // A step that does not compile may hold the patch that puts another's resource right.
  if (planned.length === composition.steps.length) {
    const kindFacts = kindFactsOf(schemas);
    const xr = kind && !isOverFiles && !operation ? kindFacts(kind) : undefined;
    const isFollowedByOthers = (step: PipelineStep): boolean =>
      isOverFiles || otherStepAfter(composition, step) !== undefined;
    // The warning `undeclared-status` has named most of the fields that the XRD's status lacks.
    const named = new Set(findings.filter(({ code }) => code === "undeclared-status").map(({ span }) => span.start));
    const isNew = ({ code, span }: Finding): boolean => code !== "undeclared-field" || !named.has(span.start);
    findings.push(
      ...judgeWritten(planned, { kindFacts, xr, watched: operation?.watchedKind, isFollowedByOthers }).filter(isNew),
    );
  }
  const unrestored = composition.compositeKind ? missingLastStep(composition) : [];
  if (unrestored.length > 0 && planned.some(({ plan }) => mayWait(plan, schema))) findings.push(...unrestored);
  return distinct(inWrittenOrder(findings));
}

/**
 * Reports each mistake once. One under an anchor is found again for each alias, and one in a module for each use.
 * An optional field is warned of at each place that reads it, though one change to the XRD fixes them all.
 */
function distinct(findings: readonly FindingInGraph[]): Finding[] {
  const groups = groupBy(findings, (finding) =>
    finding.code === "optional-field" ? `${finding.module} ${finding.message}` : mistakeKey(finding),
  );
  return [...groups.values()].map((group) => {
    const first = group[0] as Finding;
    const places = new Set(group.map(({ span }) => placeKey(span))).size;
    return places === 1 ? first : { ...first, hint: `${first.hint} It is read like this in ${places} places.` };
  });
}
