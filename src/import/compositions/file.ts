// Finds the Compositions of a file and their XRDs, and gives the file with each of them converted.
import { InputError, spliced, type Source } from "../../basics";
import { listAt, objectAt, textAt, type Json, type JsonObject } from "../../json";
import { kindKey, kindOf } from "../../kube";
import { documentsOf, isNativeComposition, Located, objectsAmong, patchStepsOf, pulledSchemas } from "../../offline";
import { chooseSchemas, isXrd, kindsDefinedBy, scopeOfXrd } from "../../schema";
import { readDocuments } from "../../yaml";
import type { Imported } from "../imported";
import { isYaml, withoutRepeatedKeys } from "../repeated-keys";
import { editsOf, type Importing } from "./composition";
import { Findings } from "./findings";
import { shapeOfXr } from "./graph/reads";
import { splicesFor, styleOf } from "./text/edit";
import { commentsOf, Layout } from "./text/layout";

export interface CompositionOptions {
  /** The documents of `--xrd`. */
  readonly xrds: readonly JsonObject[];
  /** The documents of `--required-schemas`. */
  readonly schemaDocuments: readonly JsonObject[];
}

export function importCompositions(given: Source, options: CompositionOptions): Imported {
  const { source, notes } = withoutRepeatedKeys(given);
  const { text, findings } = withAliasesKept(source, options);
  return { text, findings: [...notes, ...findings] };
}

function withAliasesKept(source: Source, options: CompositionOptions): Imported {
  const imported = converted(source, options, false);
  if (imported.text === undefined || isYaml(imported.text)) return imported;
  // What stays has an alias of something that is gone. Written anew, it has the value itself.
  return converted(source, options, true);
}

function converted(source: Source, options: CompositionOptions, whole: boolean): Imported {
  const objects = objectsAmong(documentsOf(source));
  const comments = commentsOf(source.text);
  const findings = new Findings();
  const splices = readDocuments(source).flatMap((root) => {
    const document = new Located(root.value, source, () => root);
    const layout = new Layout(source.text, root, comments);
    const compositions = objectsAmong([document]).filter(isImportable);
    const edits = compositions.flatMap((each) => editsOf(each, { ...xrOf(each, objects, options), layout, findings }));
    const [first] = compositions;
    if (!first) return [];
    const list = first.at("spec", isNativeComposition(first) ? "resources" : "pipeline");
    return splicesFor(document, edits, styleOf(first, list, layout), whole);
  });
  if (splices.length === 0) {
    throw new InputError(
      source.name,
      "It holds no Composition with mode: Resources or a patch-and-transform step, and no definition for kro.",
    );
  }
  return {
    text: findings.hasErrors ? undefined : spliced(source.text, splices).replace(/(?<!\n)$/, "\n"),
    findings: findings.all,
  };
}

const isImportable = (document: Located): boolean => isNativeComposition(document) || patchStepsOf(document).length > 0;

function xrOf(
  composition: Located,
  beside: readonly Located[],
  options: CompositionOptions,
): Pick<Importing, "schemas" | "xr" | "isLegacyXr"> {
  const reference = composition.at("spec", "compositeTypeRef");
  const xrKind = kindOf(reference.value);
  if (!xrKind) throw reference.error("A Composition needs a compositeTypeRef with an apiVersion and a kind.");
  const found = [...pulledSchemas(composition.source), ...beside.map(({ value }) => value)];
  const schemas = chooseSchemas({ xrKind, found, given: options.schemaDocuments, xrd: options.xrds });
  const xrd = schemas.documents
    .filter(isXrd)
    .findLast((each) => kindsDefinedBy(each).map(kindKey).includes(kindKey(xrKind)));
  const schema = schemas.schemaOf(xrKind);
  if (!xrd || !schema) {
    const cure = options.xrds.length > 0 ? "--xrd does not define it" : "Give it with --xrd";
    throw reference.error(
      `The import needs the XRD of ${xrKind.kind} (${xrKind.apiVersion}), to know which fields are always set. ${cure}.`,
    );
  }
  const isUsed = (version: Json): boolean => xrKind.apiVersion.endsWith(`/${textAt(version, "name")}`);
  const written = objectAt(listAt(xrd, "spec", "versions").find(isUsed), "schema", "openAPIV3Schema");
  return { schemas, xr: shapeOfXr(xrd, written, schema), isLegacyXr: scopeOfXrd(xrd) === "LegacyCluster" };
}
