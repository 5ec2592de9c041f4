import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { kindFactsOf } from "../../judge";
import { kindKey, kindOf, nameOf } from "../../kube";
import { chooseSchemas } from "../../schema";
import type { Contents } from "../files/documents";
import { pulledSchemas } from "../files/pulled";
import type { InputFiles, PipelineInputs } from "../pipeline/inputs";
import { asStored } from "../pipeline/objects";

/** All that one Operation sees. The cluster is `others`, since an Operation composes nothing. */
export interface OperationInputs extends PipelineInputs {
  /** In milliseconds since 1970. */
  readonly now: number;
}

export interface OperationFiles extends Omit<InputFiles, "xr" | "compositions"> {
  /** A file with no object stands for one that has been deleted. */
  readonly watched: Contents | undefined;
  /** Undefined is the clock's. */
  readonly now: number | undefined;
}

export function operationInputsOf(files: OperationFiles): OperationInputs {
  const { composition, context, server, functions } = files;
  const chosen = chooseSchemas({
    xrKind: undefined,
    found: pulledSchemas(composition.document.source),
    given: files.schemaDocuments,
    xrd: files.xrd?.objects.map(({ value }) => value),
  });
  const watched = files.watched && watchedIn(files.watched, files);
  const given = [...files.observed, ...files.required].map(({ value }) => value);
  return {
    composition,
    context,
    server,
    functions,
    schemas: chosen.schemaOf,
    kindFacts: kindFactsOf(chosen),
    live: new Map(),
    others: [...given, ...(watched ?? [])].map(asStored),
    watched: watched?.map(asStored),
    now: files.now ?? Date.now(),
  };
}

function watchedIn({ objects }: Contents, { composition }: OperationFiles): JsonObject[] {
  const [only, second] = objects;
  if (!only) return [];
  if (second) throw second.error("This is a second object, and an Operation is for one watched object.");
  if (!nameOf(only.value)) throw only.error("The watched object needs a metadata.name.");
  const wanted = composition.operation?.watchedKind;
  if (wanted && kindKey(wanted) !== kindKey(kindOf(only.value) ?? wanted)) {
    throw only.at("kind").error(`The WatchOperation watches ${wanted.kind} of ${wanted.apiVersion}.`);
  }
  return [only.value];
}

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Milliseconds since 1970. `place` is where the text was given. */
export function parseTime(text: string, place: string): number {
  const day = RFC_3339.exec(text)?.[1];
  const time = Date.parse(text);
  // `Date` takes February 30 for a day in March.
  if (day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day)) return time;
  throw new InputError(place, `${JSON.stringify(text)} is not a time such as 2030-01-31T12:00:00Z.`);
}
