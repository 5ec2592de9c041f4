// Answers the editor's requests about a file.
import {
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type Connection,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import { InputError, isOverflow } from "../basics";
import { BudgetExceeded } from "../cel";
import { completionsAt } from "./features/completion";
import { definitionOf, hoverOf, referencesOf } from "./features/navigation";
import { outlineOf } from "./features/outline";
import { quickFixes } from "./features/quick-fixes";
import { prepareRename, rename } from "./features/rename";
import { Refusal } from "./features/rename-checks";
import { mentionAt, type Mention } from "./names/mentions";
import type { OpenFile } from "./project/open-file";
import type { Project } from "./project/project";
import { offsetAt, rangeIn, textEdit } from "./text/places";

export const CAPABILITIES: ServerCapabilities = {
  completionProvider: { triggerCharacters: [".", "?", "{", "/"] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentSymbolProvider: { label: "resourcegraph" },
  codeActionProvider: { codeActionKinds: ["quickfix"] },
  renameProvider: { prepareProvider: true },
};

export function answerRequests(
  connection: Connection,
  project: () => Project,
  onFault: (error: unknown) => void,
): void {
  /** The answer is null for a file that is not ours. Only a refusal reaches the user as an error. */
  const about =
    <Params extends { textDocument: TextDocumentIdentifier }, Answer>(
      answer: (file: OpenFile, params: Params) => Promise<Answer | undefined>,
    ) =>
    async (params: Params): Promise<Answer | ResponseError | null> => {
      const file = project().openFile(params.textDocument.uri);
      try {
        return (file?.holdsGraph && !file.isTooLarge ? await answer(file, params) : undefined) ?? null;
      } catch (error) {
        if (error instanceof Refusal) return new ResponseError(LSPErrorCodes.RequestFailed, error.message);
        // The diagnostics tell of a schema that cannot be read, and of a graph that is too large.
        if (!(error instanceof InputError || error instanceof BudgetExceeded || isOverflow(error))) onFault(error);
        return null;
      }
    };

  const aboutName = <Params extends TextDocumentPositionParams, Answer>(
    answer: (mention: Mention, params: Params) => Answer | Promise<Answer>,
  ): ((params: Params) => Promise<Answer | ResponseError | null>) =>
    about(async ({ readable, source }, params: Params) => {
      const mention = readable && (await mentionAt(readable, offsetAt(source, params.position), project()));
      return mention && answer(mention, params);
    });

  connection.onHover(aboutName(hoverOf));
  connection.onDefinition(aboutName((mention) => definitionOf(mention, project())));
  connection.onReferences(
    aboutName((mention, { context }) => referencesOf(mention, context.includeDeclaration, project())),
  );
  connection.onDocumentSymbol(about(async ({ readable }) => readable && outlineOf(readable)));
  connection.onCompletion(
    about(({ source }, { position }) => completionsAt(source, offsetAt(source, position), project())),
  );
  connection.onCodeAction(
    about((file, { range }) => {
      const offsets = { start: offsetAt(file.source, range.start), end: offsetAt(file.source, range.end) };
      return quickFixes(file, offsets, project());
    }),
  );
  connection.onPrepareRename(
    about(async (file, { position }) => {
      const renaming = await prepareRename(file, offsetAt(file.source, position), project());
      return (
        renaming && { range: rangeIn(file.source, renaming.mention.span), placeholder: renaming.mention.meaning.name }
      );
    }),
  );
  connection.onRenameRequest(
    about(async (file, { position, newName }) => {
      const { uri, source, lineBreak } = file;
      const renaming = await prepareRename(file, offsetAt(source, position), project());
      if (!renaming) return undefined;
      const { edits, warning } = await rename(renaming, newName, project());
      if (warning) {
        void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message: warning });
      }
      const inFile = edits.map((edit) => textEdit(source, { ...edit, text: edit.text.replaceAll("\n", lineBreak) }));
      return { changes: { [uri]: inFile } };
    }),
  );
}
