import type { Command } from "commander";
import { serverLimitsOf, withLimitFlags, withSchemaFlags } from "./flags/offline";
import type { Io } from "./io";

export function addLspCommand(program: Command, io: Io): void {
  const command = program
    .command("lsp")
    .description("run as a language server for an editor, on standard input and output");
  withLimitFlags(withSchemaFlags(command))
    // Editors add these two. The protocol's library reads the second from the command line by itself.
    .option("--stdio", "changes nothing, since that is the only transport")
    .option("--clientProcessId <pid>", "exit when this process does")
    .addHelpText("after", "\nExample:\n  resourcegraph lsp --required-schemas crds/")
    .action(async () => {
      const { lsp } = await import("./commands/lsp");
      lsp({ ...command.opts(), server: serverLimitsOf(command, io.env) }, io);
    });
}
