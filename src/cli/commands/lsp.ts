import { serveEditor } from "../../lsp";
import type { SchemaFlags } from "../flags/offline";
import type { Io } from "../io";

export function lsp({ requiredSchemas = [], xrd, server }: SchemaFlags, { stdin, stdout, env }: Io): void {
  serveEditor(stdin, stdout, { env, limits: server.limits, schemaPaths: requiredSchemas.concat(xrd ?? []) });
}
