// Decides when each open file is checked, and sends what was found.
import type { Connection } from "vscode-languageserver";
import { diagnosticsOf } from "./features/diagnostics";
import type { Project } from "./project/project";

/** A keystroke often comes with a request for completion, and the user waits for that one. */
const DELAY_MS = 15;

export class Diagnosing {
  /** The URIs to check. The file that was edited last comes first. */
  private waiting: string[] = [];
  /** The files that the editor has been sent diagnostics for. All others are not ours, and get not even an empty list. */
  private readonly published = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly project: () => Project,
    private readonly onFault: (error: unknown) => void,
  ) {}

  checkSoon(uris: readonly string[]): void {
    this.waiting = [...new Set([...uris, ...this.waiting])];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.checkNext(), DELAY_MS);
  }

  /** One file at a time, so that requests are answered in between. */
  private async checkNext(): Promise<void> {
    const uri = this.waiting.shift();
    if (uri === undefined) return;
    this.checkSoon([]);
    await this.check(uri).catch(this.onFault);
  }

  private async check(uri: string): Promise<void> {
    const file = this.project().openFile(uri);
    if (!file?.holdsGraph) {
      if (this.published.delete(uri)) await this.connection.sendDiagnostics({ uri, diagnostics: [] });
      return;
    }
    const diagnostics = await diagnosticsOf(file, this.project());
    this.published.add(uri);
    await this.connection.sendDiagnostics({ uri, version: file.version, diagnostics });
  }
}
