import { Command, CommanderError } from "commander";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../basics";
import { schemasOption } from "./flags/offline";
import { addServeFlags, serveFlagValues } from "./flags/serve";
import { asksToServe, limitsOf } from "./flags/serve-options";
import { addImportCommand } from "./import-command";
import type { Io } from "./io";
import { addLspCommand } from "./lsp-command";
import { addModuleCommands } from "./module-commands";
import { addOfflineCommands } from "./offline-commands";
import { addSchemasCommand } from "./schemas-command";
import { UsageError } from "./usage-error";

const USAGE_EXIT_CODE = 2;

/** Runs the command line, given without the program's own name, and gives the exit code. */
export async function run(argv: readonly string[], io: Io): Promise<number> {
  let exitCode = 0;
  try {
    await createProgram(io, (code) => (exitCode = code)).parseAsync(argv, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_EXIT_CODE;
    if (!(error instanceof UsageError || error instanceof InputError)) throw error;
    const { say } = await import("./terminal");
    say(io, "error", error.message);
    return error instanceof UsageError ? USAGE_EXIT_CODE : 1;
  }
}

/** Declares the commands. Each action imports its implementation, so that no command pays for loading another. */
function createProgram(io: Io, exitWith: (code: number) => void): Command {
  const { version } = JSON.parse(readFileSync(join(__dirname, "../../package.json"), "utf8")) as { version: string };
  const program = new Command("resourcegraph")
    .description(
      "Runs kro-style ResourceGraphs. With no command, it serves them to Crossplane over gRPC if it has " +
        "certificates or --insecure, and otherwise acts as fn does.",
    )
    .version(version)
    .helpCommand(true)
    .exitOverride()
    .configureOutput({ writeOut: (text) => io.stdout.write(text), writeErr: (text) => io.stderr.write(text) })
    // A flag after a command's name belongs to that command, even if the server has a flag of the same name.
    .enablePositionalOptions();

  addServeFlags(program)
    .usage("[options] [command]")
    .argument("[words...]")
    .action(async ([word]: string[]) => {
      if (word !== undefined) throw new UsageError(`There is no command "${word}". See resourcegraph --help.`);
      const flags = serveFlagValues(program, io.env);
      if (asksToServe(flags)) {
        const { serve } = await import("./commands/serve");
        exitWith(await serve(flags, io));
      } else {
        const { fnByDefault } = await import("./commands/fn");
        exitWith(await fnByDefault(limitsOf(flags), io));
      }
    });

  addOfflineCommands(program, io, exitWith);
  addModuleCommands(program, io, exitWith);
  addSchemasCommand(program, io, exitWith);
  addImportCommand(program, io, exitWith);
  addLspCommand(program, io);

  addServeFlags(program.command("fn"), ["rgdMaxCollectionSize", "rgdMaxCollectionDimSize"])
    .description("run as a KRM function for kustomize and kpt: a ResourceList in, a ResourceList out")
    .addOption(schemasOption())
    .addHelpText("after", "\nExample:\n  resourcegraph fn --required-schemas crds/ < resource-list.yaml")
    .action(async ({ requiredSchemas = [] }: { requiredSchemas?: string[] }, command: Command) => {
      const { fn } = await import("./commands/fn");
      exitWith(await fn(requiredSchemas, limitsOf(serveFlagValues(command, io.env)), io));
    });

  return program;
}
