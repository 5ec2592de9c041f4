// A Helm template is not YAML until Helm has rendered it. These are asked only about a file that failed to parse.
import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { InputError, type Source } from "../../basics";
import { doubleBracesIn } from "../../yaml";

/** Helm's own words. Other text in double braces is more likely a slip for `${...}`. */
const HELM_ACTIONS = [
  /^\{\{[^\n{}]*\.(Values|Release|Chart|Capabilities|Files|Template)\b/,
  /^\{\{-? *((if|range|with|define|template|include|tpl|toYaml) |\/\*)/,
];
const MAX_ACTION_LENGTH = 200;

/** A mere mention, as in a comment or an RBAC rule, is no graph. */
const GRAPH_HEAD =
  /^[^#\n]*\b(apiVersion["']?: *["']?kro\.fn\.crossplane\.io\/|kind["']?: *["']?ResourceGraph(Test|Module)?\b)/m;

/** Goes by the text alone, so it can be asked of a file that does not parse. */
export const mayHoldGraph = (text: string): boolean => GRAPH_HEAD.test(text);

export class HelmTemplateError extends InputError {
  readonly holdsGraph: boolean;

  constructor(place: string, { text }: Source, chart = "CHART") {
    const argument = /^[\w./-]+$/.test(chart) ? chart : JSON.stringify(chart);
    const pipe = `helm template ${argument} | resourcegraph check -`;
    super(place, `This is a Helm template, not yet YAML. Render it, and give - in place of the file: ${pipe}`);
    this.holdsGraph = mayHoldGraph(text);
  }
}

/** The error to report for a file that failed to parse. */
export function namingHelm(error: InputError, source: Source): InputError {
  // `${{` opens an expression that is a map.
  const chart = /(?<!\$)\{\{/.test(source.text) ? chartOf(source.name) : undefined;
  const isTemplate = chart !== undefined || hasHelmAction(source);
  return isTemplate ? new HelmTemplateError(error.place, source, chart) : error;
}

function hasHelmAction({ text }: Source): boolean {
  return doubleBracesIn(text).some((start) =>
    HELM_ACTIONS.some((action) => action.test(text.slice(start, start + MAX_ACTION_LENGTH))),
  );
}

/** The folder of the chart among whose templates a file is. */
function chartOf(file: string): string | undefined {
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    const chart = dirname(folder);
    if (basename(folder) === "templates" && existsSync(join(chart, "Chart.yaml"))) return relative(".", chart) || ".";
  }
  return undefined;
}

/** What `read` gives, or nothing if its file is a Helm template that holds no graph. */
export function skippingHelm<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof HelmTemplateError && !error.holdsGraph) return [];
    throw error;
  }
}
