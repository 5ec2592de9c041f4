// The language server's connection: what it learns at the start, and how it hears of changes.
import { resolve } from "node:path";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type InitializeParams,
} from "vscode-languageserver/node";
import { listAt, type Json } from "../json";
import { Diagnosing } from "./diagnosing";
import { OpenFile } from "./project/open-file";
import { fileNameOf } from "./project/paths";
import { Project, type Settings } from "./project/project";
import { answerRequests, CAPABILITIES } from "./requests";

/** Serves one editor. The library ends the process when the editor says so, closes the input or dies. */
export function serveEditor(input: NodeJS.ReadableStream, output: NodeJS.WritableStream, settings: Settings): void {
  const connection = createConnection(input, output);
  const onFault = (error: unknown): void => connection.console.error((error as Error).stack ?? String(error));
  const diagnosing = new Diagnosing(connection, () => project, onFault);
  // A file that cannot be read is met at each search of its folder.
  const warned = new Set<string>();
  const listener = {
    onChange: (): void => diagnosing.noteChange(),
    warn(message: string): void {
      if (!warned.has(message)) connection.console.warn(message);
      warned.add(message);
    },
  };
  let project = new Project([], settings, listener);
  let client: ClientCapabilities = {};

  connection.onInitialize((params) => {
    client = params.capabilities;
    const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    project = new Project(folders, { ...settings, schemaPaths: schemaPathsOf(params, folders, settings) }, listener);
    const workspace = { workspaceFolders: { supported: true, changeNotifications: true } };
    return {
      capabilities: { ...CAPABILITIES, textDocumentSync: TextDocumentSyncKind.Incremental, workspace },
      serverInfo: { name: "resourcegraph" },
    };
  });

  connection.onInitialized(() => {
    const urisOf = (folders: readonly { uri: string }[]): string[] => folders.map(({ uri }) => uri);
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) =>
        project.changeFolders(urisOf(added), urisOf(removed)),
      );
    }
    // The editor may see changes that this process does not, as across the wall of a container.
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = [{ globPattern: "**/*.{yaml,yml,json,lock}" }];
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(onFault);
    }
  });
  connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(({ uri }) => project.noteChange(uri)));

  const documents = new TextDocuments(TextDocument);
  const update = (uri: string, file: OpenFile | undefined): void => {
    project.update(uri, file);
    diagnosing.noteEdit(uri);
  };
  documents.onDidChangeContent(({ document }) =>
    update(document.uri, new OpenFile(document.uri, document.version, document.getText())),
  );
  documents.onDidClose(({ document }) => update(document.uri, undefined));
  documents.listen(connection);

  answerRequests(connection, () => project, onFault);
  connection.listen();
}

/** Those of the editor's settings start at its first folder, and those of the flags at the current one. */
function schemaPathsOf(params: InitializeParams, folders: readonly string[], { schemaPaths }: Settings): string[] {
  const base = folders[0] === undefined ? "." : fileNameOf(folders[0]);
  const fromEditor = listAt(params.initializationOptions as Json, "schemas").map((path) => resolve(base, String(path)));
  return [...schemaPaths.map((path) => resolve(path)), ...fromEditor];
}
