import { InputError, type Source } from "../../basics";
import { MAY_HOLD_SCHEMA, mayHoldGraph, MODULE_KIND, sourceOf } from "../../offline";
import { mended } from "../text/mend";
import { parsedOrError, type YamlFile } from "../text/yaml-file";
import { fileNameOf } from "./paths";

/** The whole file is read again after each edit. A graph has at most half as much. */
export const MAX_OPEN_FILE = 4 * 1024 * 1024;

/** One version of a text in the editor. */
export class OpenFile {
  readonly source: Source;
  readonly lineBreak: string;
  /** If it does not, the server says nothing about it. */
  readonly holdsGraph: boolean;
  readonly holdsModule: boolean;
  readonly holdsSchema: boolean;
  readonly isTooLarge: boolean;
  private whole: YamlFile | InputError | undefined;
  private partial: { readonly file: YamlFile | undefined } | undefined;

  constructor(
    readonly uri: string,
    readonly version: number,
    text: string,
  ) {
    this.source = sourceOf(fileNameOf(uri), text);
    this.lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.isTooLarge = text.length > MAX_OPEN_FILE;
    this.holdsGraph = mayHoldGraph(text);
    this.holdsModule = !this.isTooLarge && text.includes(MODULE_KIND);
    this.holdsSchema = !this.isTooLarge && MAY_HOLD_SCHEMA.test(text);
  }

  get parsed(): YamlFile | InputError {
    return (this.whole ??= parsedOrError(this.source));
  }

  /** As much of it as can be read. */
  get readable(): YamlFile | undefined {
    if (!(this.parsed instanceof InputError)) return this.parsed;
    return (this.partial ??= { file: mended(this.source) }).file;
  }
}
