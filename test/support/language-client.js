// Starts `resourcegraph lsp` and talks to it over stdio, as an editor does. The tests and the benchmark share this.
const { spawn } = require("node:child_process");
const { EventEmitter, once } = require("node:events");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { createProtocolConnection, StreamMessageReader, StreamMessageWriter } = require("vscode-languageserver/node");

const MAIN = join(__dirname, "../../dist/cli/main.js");

const uriOf = (path) => pathToFileURL(path).href;

class LanguageClient {
  /** Every notification of the server, as `{ method, params }`. */
  heard = [];
  #events = new EventEmitter();
  #versions = new Map();

  constructor({ args = ["--stdio"], env = process.env, cwd } = {}) {
    this.child = spawn(process.execPath, [MAIN, "lsp", ...args], { env, cwd, stdio: ["pipe", "pipe", "inherit"] });
    this.exited = once(this.child, "exit").then(([code]) => code);
    const { stdout, stdin } = this.child;
    this.connection = createProtocolConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
    this.connection.onNotification((method, params) => {
      this.heard.push({ method, params });
      this.#events.emit("heard", { method, params });
    });
    this.connection.listen();
  }

  async initialize(root, params = {}) {
    const rootUri = root ? uriOf(root) : null;
    const answer = await this.request("initialize", { processId: process.pid, rootUri, capabilities: {}, ...params });
    await this.notify("initialized", {});
    return answer;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** Opens a file with this text, or replaces the text if it is open. Gives the new version. */
  type(uri, text) {
    const version = (this.#versions.get(uri) ?? 0) + 1;
    this.#versions.set(uri, version);
    if (version > 1)
      this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    else this.notify("textDocument/didOpen", { textDocument: { uri, version, languageId: "yaml", text } });
    return version;
  }

  close(uri) {
    this.#versions.delete(uri);
    return this.notify("textDocument/didClose", { textDocument: { uri } });
  }

  /** The next diagnostics of a file that pass a test. */
  async nextDiagnostics(uri, isWanted = () => true) {
    for (;;) {
      const { method, params } = await new Promise((resolve) => this.#events.once("heard", resolve));
      if (method === "textDocument/publishDiagnostics" && params.uri === uri && isWanted(params))
        return params.diagnostics;
    }
  }

  /** Types a text, and gives its diagnostics. */
  diagnose(uri, text) {
    const version = this.type(uri, text);
    return this.nextDiagnostics(uri, (params) => params.version === version);
  }

  /** Gives the exit code. */
  async stop() {
    await this.request("shutdown");
    await this.notify("exit");
    const code = await this.exited;
    this.connection.dispose();
    return code;
  }
}

module.exports = { LanguageClient, MAIN, uriOf };
