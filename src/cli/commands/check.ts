import { positionOf } from "../../basics";
import { checkPaths, findingText, importsOf, printable, readSchemaDocuments, type Checked } from "../../offline";
import type { SchemaFlags } from "../flags/offline";
import { stdinFor } from "../inputs";
import type { Io } from "../io";
import { usingModules } from "../modules";
import { counted, paintFor, say } from "../terminal";

interface Flags extends SchemaFlags {
  readonly format: "text" | "json" | "github";
  readonly strict?: boolean;
}

interface Row {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly hint?: string;
  /** For a place in a module's file, the imports that led there. */
  readonly importedAt?: readonly string[];
}

export async function check(paths: string[], flags: Flags, io: Io): Promise<number> {
  const stdin = await stdinFor(paths, flags, io);
  const schemaPaths = [...(flags.requiredSchemas ?? []), ...(flags.xrd === undefined ? [] : [flags.xrd])];
  const schemaDocuments = schemaPaths.flatMap((path) => readSchemaDocuments(path, stdin));
  const { limits } = flags.server;
  const checked = await usingModules(io, (linker) => checkPaths(paths, { stdin, limits, schemaDocuments, linker }));
  const { untyped, graphs, modules, testFiles } = checked;
  const rows = rowsOf(checked);
  if (flags.format === "json") io.stdout.write(`${JSON.stringify(rows, null, 2)}\n`);
  else if (flags.format === "github") io.stdout.write(rows.map(annotation).join(""));
  else writeText(checked, io);
  const errors = rows.filter(({ severity }) => severity === "error").length;
  if (graphs + modules + testFiles + errors === 0) {
    say(io, "error", `There is no ResourceGraph in ${paths.join(", ")}.`);
    return 1;
  }
  if (untyped.length > 0) {
    say(io, "note", `With no schema, the fields of ${untyped.join(", ")} are not checked. See --required-schemas.`);
  }
  const found =
    rows.length === 0 ? "no mistakes" : `${counted(errors, "error")}, ${counted(rows.length - errors, "warning")}`;
  if (graphs + modules + testFiles > 0) io.stderr.write(`Checked ${countsIn(checked)}: ${found}.\n`);
  return (flags.strict ? rows.length : errors) > 0 ? 1 : 0;
}

function countsIn({ graphs, modules, testFiles }: Checked): string {
  return new Intl.ListFormat("en-GB").format([
    ...(graphs > 0 || modules === 0 ? [counted(graphs, "graph")] : []),
    ...(modules > 0 ? [counted(modules, "module")] : []),
    ...(testFiles > 0 ? [counted(testFiles, "test file")] : []),
  ]);
}

function writeText({ unreadable, findings }: Checked, io: Io): void {
  const paint = paintFor(io.stdout, io.env);
  for (const { place, reason } of unreadable) {
    io.stdout.write(`${paint("bold", `${printable(place)}:`)} ${paint("red", "error:")} ${printable(reason)}\n`);
  }
  for (const finding of findings) io.stdout.write(findingText(finding, paint));
}

function rowsOf({ unreadable, findings }: Checked): Row[] {
  return [
    ...unreadable.map(({ place, reason }): Row => {
      const [, file = place, line, column] = /^(.*):(\d+):(\d+)$/s.exec(place) ?? [];
      const position = line === undefined ? {} : { line: Number(line), column: Number(column) };
      return { file, ...position, severity: "error", code: "unreadable-file", message: reason };
    }),
    ...findings.map(({ span, severity, code, message, hint }): Row => {
      const { source, start, end } = span;
      const { line: endLine, column: endColumn } = positionOf(source, end);
      const place = { file: source.name, ...positionOf(source, start), endLine, endColumn };
      return { ...place, severity, code, message, hint, importedAt: span.importedAt && importsOf(span) };
    }),
  ];
}

/** A row as a GitHub workflow command. GitHub takes columns only within one line, and its end column is inclusive. */
function annotation(row: Row): string {
  const { file, line, column, endLine, endColumn, severity, code, message, hint, importedAt } = row;
  const columns =
    endLine === undefined || endLine === line
      ? { col: column, endColumn: endColumn && Math.max(column ?? 1, endColumn - 1) }
      : {};
  const properties = Object.entries({ file, line, endLine, ...columns, title: code }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  const text = [message, hint, importedAt && `Imported at ${importedAt.join(", from ")}.`].filter(Boolean).join(" ");
  return `::${severity} ${properties.join(",")}::${text.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}
