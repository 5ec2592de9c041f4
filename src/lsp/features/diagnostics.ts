// What `check` says of a file, as the editor's diagnostics.
import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver";
import { InputError, type Source } from "../../basics";
import { HelmTemplateError, namingHelm, sentencesOf, type Finding } from "../../offline";
import { MAX_OPEN_FILE, type OpenFile } from "../project/open-file";
import type { Project } from "../project/project";
import { lineAround, offsetNamedIn, rangeIn } from "../text/places";
import { parsedOrError } from "../text/yaml-file";

const SOURCE = "resourcegraph";

/** The file holds a graph. */
export async function diagnosticsOf(file: OpenFile, project: Project): Promise<Diagnostic[]> {
  const { source } = file;
  if (file.isTooLarge) {
    const message = `The editor checks no file over ${MAX_OPEN_FILE / 1024 / 1024} MiB. Run resourcegraph check on it.`;
    return [
      {
        source: SOURCE,
        severity: DiagnosticSeverity.Information,
        range: rangeIn(source, { start: 0, end: 0 }),
        message,
      },
    ];
  }
  const { parsed } = file;
  if (parsed instanceof InputError) {
    // A Helm template is not meant to be YAML yet.
    return namingHelm(parsed, source) instanceof HelmTemplateError ? [] : [ofUnreadable(parsed, source)];
  }
  try {
    const { unreadable, findings } = await project.check(parsed);
    return [
      ...unreadable.map((error) => ofUnreadable(error, source)),
      ...findings.map((finding) => diagnosticOf(finding, source, project)),
    ];
  } catch (error) {
    // A CRD is parsed only when a graph needs it.
    if (error instanceof InputError) return [ofUnreadable(error, source)];
    throw error;
  }
}

/** The errors that a text would have if it were in the editor, as sentences. */
export async function errorsIn(source: Source, project: Project): Promise<string[]> {
  const parsed = parsedOrError(source);
  if (parsed instanceof InputError) return [parsed.reason];
  const { unreadable, findings } = await project.check(parsed);
  return [
    ...unreadable.map(({ reason }) => reason),
    ...findings.filter(({ severity }) => severity === "error").map(sentencesOf),
  ];
}

/** A finding in a module is shown at the import that leads there. */
export function diagnosticOf(finding: Finding, source: Source, project: Project): Diagnostic {
  const { code, span } = finding;
  const severity = finding.severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
  const message = sentencesOf(finding);
  const from = span.importedAt?.at(-1);
  if (!from) return { source: SOURCE, severity, code, range: rangeIn(source, span), message };
  const uri = project.uriOf(span.source);
  const range = rangeIn(span.source, span);
  return {
    source: SOURCE,
    severity,
    code,
    range: rangeIn(source, from),
    message: `In ${span.source.name.split(/[\\/]/).at(-1)}, line ${range.start.line + 1}: ${message}`,
    relatedInformation: uri === undefined ? undefined : [{ location: { uri, range }, message: finding.message }],
  };
}

/** If the place is in another file, the reason names the import that leads there. */
function ofUnreadable(error: InputError, source: Source): Diagnostic {
  const own = offsetNamedIn(error.place, source);
  const start = own ?? offsetNamedIn(error.reason, source) ?? 0;
  const range = rangeIn(source, { start, end: lineAround(source.text, start).end });
  const message = own === undefined ? error.message : error.reason;
  return { source: SOURCE, severity: DiagnosticSeverity.Error, code: "unreadable-file", range, message };
}
