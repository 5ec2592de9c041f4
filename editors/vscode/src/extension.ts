import { resolve } from "node:path";
import { commands, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { LanguageClient, type Executable } from "vscode-languageclient/node";
import which from "which";

const SECTION = "resourcegraph";

let client: LanguageClient | undefined;
/** Restarts take turns, so that quick changes of the settings leave one server. */
let lastRestart: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("ResourceGraph", { log: true });
  const restart = (): Promise<void> => {
    lastRestart = lastRestart
      .then(stop)
      .then(() => start(log))
      .catch((error: Error) => log.error(error));
    return lastRestart;
  };
  context.subscriptions.push(
    log,
    commands.registerCommand("resourcegraph.restart", restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SECTION)) void restart();
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return lastRestart.then(stop);
}

async function start(log: LogOutputChannel): Promise<void> {
  const settings = workspace.getConfiguration(SECTION);
  const name = settings.get<string>("path") || "resourcegraph";
  const command = await which(/[\\/]/.test(name) ? inWorkspace(name) : name, { nothrow: true });
  if (command === null) {
    void reportMissing(name);
    return;
  }
  client = new LanguageClient(SECTION, "ResourceGraph", serverAt(command), {
    documentSelector: [
      { language: "yaml", scheme: "file" },
      { language: "yaml", scheme: "untitled" },
    ],
    initializationOptions: { schemas: settings.get<string[]>("schemas", []).map(inWorkspace) },
    outputChannel: log,
  });
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has crashed, or does not answer, must not keep the next one from starting.
  await stopping?.dispose().catch(() => undefined);
}

function inWorkspace(path: string): string {
  return resolve(workspace.workspaceFolders?.[0]?.uri.fsPath ?? "", path);
}

function serverAt(command: string): Executable {
  const args = ["lsp", "--stdio"];
  // On Windows npm installs a command as a .cmd file, which only a shell can run.
  if (process.platform === "win32") return { command: `"${command}"`, args, options: { shell: true } };
  return { command, args };
}

async function reportMissing(name: string): Promise<void> {
  const choice = await window.showErrorMessage(
    `The command "${name}" was not found, so ResourceGraphs are not checked. ` +
      "Install function-resourcegraph and try again, or set resourcegraph.path to where the command is.",
    "Try Again",
    "Open Settings",
  );
  if (choice === "Try Again") await commands.executeCommand("resourcegraph.restart");
  if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "resourcegraph.path");
}
