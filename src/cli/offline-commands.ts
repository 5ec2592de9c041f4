import { Option, type Command } from "commander";
import {
  compositionsOption,
  schemasOption,
  serverLimitsOf,
  withFunctionFlags,
  withLimitFlags,
  withReconcileFlags,
  withSchemaFlags,
} from "./flags/offline";
import { withOperationFlags } from "./flags/operation";
import type { Action, Io } from "./io";

const XR =
  "the composite resource, or a claim; its live resources may be in the same file. Or an Operation of any kind";
const COMPOSITION = "a Composition, a bare ResourceGraph, or a module's file or address";
const FUNCTIONS = "ignored, as are crossplane render's flags about running functions";

const OPERATION_COMMANDS = ["render", "plan", "eval", "graph"] as const;
const takesOperation = (name: string): name is (typeof OPERATION_COMMANDS)[number] =>
  OPERATION_COMMANDS.some((command) => command === name);

const SIMULATE = ["--simulate", "reconcile until nothing changes, with made-up status"] as const;
const STRICT = ["--strict", "fail on anything that the API server would refuse"] as const;
const format = (...choices: string[]): Option =>
  new Option("--format <format>", "how to write the result").choices(choices).default(choices[0]);

/** Declares the commands that run graphs outside Crossplane. */
export function addOfflineCommands(program: Command, io: Io, exitWith: (code: number) => void): void {
  const commands: Command[] = [];
  const declare = (name: string, about: string, example: string, load: () => Promise<Action>): Command => {
    const command = program.command(name).description(about).showHelpAfterError(`See resourcegraph ${name} --help.`);
    commands.push(command);
    return command
      .addHelpText(
        "after",
        `\nA file named - is standard input. Flags that take a <path> may be repeated.\n\nExample:\n  resourcegraph ${name} ${example}`,
      )
      .action(async () => {
        const flags = { ...command.opts(), server: serverLimitsOf(command, io.env) };
        const action = takesOperation(name)
          ? (await import("./operations/choose")).forXrOrOperation(name, await load())
          : await load();
        const { usingFunctions } = await import("./functions");
        const run = (functions: unknown): Promise<number> => action(command.args, { ...flags, functions } as never, io);
        exitWith(await usingFunctions(command.opts(), run));
      });
  };

  withReconcileFlags(
    declare(
      "render",
      "print the XR and its composed resources, as crossplane render does",
      "xr.yaml composition.yaml --xrd xrd.yaml --simulate",
      async () => (await import("./commands/render")).render,
    ),
  )
    .argument("<xr>", XR)
    .argument("[composition]", `${COMPOSITION}; only --cluster does without`)
    .argument("[functions]", FUNCTIONS)
    .option(...SIMULATE)
    .option("--strict", `${STRICT[1]}, and with --simulate on anything that still waits`)
    .addOption(compositionsOption())
    .option("-x, --include-full-xr", "print the XR's own spec and metadata too")
    .option("--include-full-operation", "print an Operation's spec too")
    .option("-r, --include-function-results", "print results as documents of kind Result")
    .option("-c, --include-context", "print the context as a document of kind Context");

  withSchemaFlags(
    declare(
      "check",
      "find the mistakes and traps in graphs",
      "apis/ --required-schemas crds/",
      async () => (await import("./commands/check")).check,
    ),
  )
    .argument(
      "<paths...>",
      "files, folders or modules' addresses; the XRDs, CRDs and OpenAPI documents among them give the types",
    )
    .addOption(format("text", "json", "github"))
    .option("--strict", "exit with 1 on a warning too");

  withReconcileFlags(
    declare(
      "plan",
      "show what the next reconcile would create, change, hold and delete",
      "xr.yaml composition.yaml --observed-resources live.yaml --fail-on-delete",
      async () => (await import("./commands/plan")).plan,
    ),
  )
    .usage("[options] <xrs...> <composition>\n       resourcegraph plan [options] <files...> --cluster [KIND/NAME...]")
    .argument(
      "<files...>",
      `files of XRs or claims, such as a dump of kubectl get; then ${COMPOSITION}. Or an Operation`,
    )
    .option("--no-dry-run", "with --cluster, compare without the API server, which needs no right to patch")
    .option("--against <old>", "start from what this Composition, or this saved output of render, leaves")
    .addOption(compositionsOption())
    .addOption(format("text", "markdown", "json"))
    .option(...STRICT)
    .option("--fail-on-delete", "exit with 1 if anything would be deleted, or is not judged")
    .option("--fail-on-hold", "exit with 1 if anything would be held")
    .option("--fail-on-change", "exit with 1 if any resource or XR would change, or is not judged")
    .option("--allow-unjudged", "let a resource that a skipped step may compose fail no gate");

  withFunctionFlags(
    declare(
      "test",
      "run the files of kind ResourceGraphTest",
      "apis/ --junit report.xml",
      async () => (await import("./commands/test")).test,
    ),
  )
    .argument("[paths...]", "files or folders; the current folder by default")
    .addOption(schemasOption())
    .addOption(compositionsOption())
    .option(...STRICT)
    .option("-u, --update", "write the snapshots")
    .option("--junit <file>", "also write a JUnit report");

  withReconcileFlags(
    declare(
      "eval",
      "print the value and the type of one expression in a graph's scope",
      "'vpc.status.atProvider.id' xr.yaml composition.yaml -o observed.yaml",
      async () => (await import("./commands/eval")).evaluate,
    ),
  )
    .argument("<expression>", "CEL, with or without ${}")
    .argument("[xr]", XR)
    .argument("[composition]", COMPOSITION)
    .argument("[functions]", FUNCTIONS)
    .option(...SIMULATE)
    .option("--step <name>", "the pipeline step whose scope it is; the last by default");

  withReconcileFlags(
    declare(
      "graph",
      "draw the dependencies, coloured by state when there is an XR",
      "composition.yaml --format dot | dot -Tsvg > graph.svg",
      async () => (await import("./commands/graph")).graph,
    ),
  )
    .usage("[options] [xr] <composition>")
    .argument("<files...>", `${COMPOSITION}, after the XR if there is one. Or an Operation`)
    .addOption(format("mermaid", "dot"));

  // These come last, so that each command's help starts with its own flags.
  commands.filter((command) => takesOperation(command.name())).forEach(withOperationFlags);
  commands.forEach(withLimitFlags);
}
