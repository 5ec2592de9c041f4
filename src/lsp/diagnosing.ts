// Decides when each open file is checked, and sends what was found.
import type { Connection } from "vscode-languageserver";
import { diagnosticsOf } from "./features/diagnostics";
import type { Basis, Project } from "./project/project";

/** A keystroke often comes with a request for completion, and the user waits for that one. */
const DELAY_MS = 15;
/** The files that depend on a change wait longer. They may be many, and more changes tend to follow. */
const DEPENDENTS_DELAY_MS = 250;

export class Diagnosing {
  /** The URIs to check. The file that was edited last comes first. */
  private waiting = new Set<string>();
  /**
   * The files that the editor has been sent diagnostics for, with what those went by. All others are not ours, and get
   * not even an empty list.
   */
  private readonly published = new Map<string, Basis | undefined>();
  private timer: NodeJS.Timeout | undefined;
  private dependentsTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly project: () => Project,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** A file has been opened, edited or closed. Those that depend on it wait for a pause in the typing. */
  noteEdit(uri: string): void {
    this.waiting = new Set([uri, ...this.waiting]);
    this.checkSoon();
    this.dependentsTimer?.refresh();
  }

  /** A change on disk puts off no check, since a build may go on writing for minutes. */
  noteChange(): void {
    this.dependentsTimer ??= setTimeout(() => this.queueOutdated().catch(this.onFault), DEPENDENTS_DELAY_MS);
  }

  private async queueOutdated(): Promise<void> {
    this.dependentsTimer = undefined;
    for (const [uri, basis] of this.published) {
      if (basis && this.project().hasChanged(basis)) this.waiting.add(uri);
    }
    this.checkSoon();
  }

  private checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.checkNext().catch(this.onFault), DELAY_MS);
  }

  /** One file at a time, so that requests are answered in between. */
  private async checkNext(): Promise<void> {
    const [uri] = this.waiting;
    if (uri === undefined) return;
    this.waiting.delete(uri);
    await this.check(uri).finally(() => this.checkSoon());
  }

  private async check(uri: string): Promise<void> {
    const project = this.project();
    const file = project.openFile(uri);
    if (!file?.holdsGraph) {
      if (this.published.delete(uri)) await this.connection.sendDiagnostics({ uri, diagnostics: [] });
      return;
    }
    const diagnostics = await diagnosticsOf(file, project);
    this.published.set(uri, project.basisOf(file));
    await this.connection.sendDiagnostics({ uri, version: file.version, diagnostics });
  }
}
