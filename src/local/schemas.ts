import type { JsonObject } from "../cel/json";
import { schemasIn } from "../schema/documents";
import { kindKey, type Kind } from "../schema/kinds";
import { bulkDocumentsOf, unlisted } from "./documents";
import { filesAt, readSource } from "./files";
import { InputError } from "./input-error";

export type Schemas = (kind: Kind) => JsonObject | undefined;

/** Reads files or folders of OpenAPI documents, CRDs and XRDs. Throws `InputError`. */
export function loadSchemas(paths: readonly string[], stdin?: Uint8Array): Schemas {
  return schemasOf(paths.flatMap((path) => readSchemaDocuments(path, stdin)));
}

/** Other documents may lie among them, as they do in a provider's package, but there must be one. */
export function readSchemaDocuments(path: string, stdin?: Uint8Array): JsonObject[] {
  const documents = filesAt(path, "deep")
    .flatMap((file) => bulkDocumentsOf(readSource(file, stdin)))
    .flatMap(unlisted)
    .flatMap((document) => (document.isObject() && schemasIn(document.value) ? [document.value] : []));
  if (documents.length === 0) throw new InputError(path, "It holds no OpenAPI v3 document, CRD or XRD.");
  return documents;
}

/** Of two documents that describe one kind, the later counts. */
export function schemasOf(documents: readonly JsonObject[]): Schemas {
  const described = new Map(
    documents.flatMap((document) => schemasIn(document) ?? []).map((entry) => [kindKey(entry.kind), entry]),
  );
  const built = new Map<string, JsonObject | undefined>();
  return (kind) => {
    const key = kindKey(kind);
    if (!built.has(key)) built.set(key, described.get(key)?.schema());
    return built.get(key);
  };
}
