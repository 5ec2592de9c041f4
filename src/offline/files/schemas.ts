import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { schemasIn, schemasOf, type SchemaLookup } from "../../schema";
import { bulkDocumentsOf, unlisted } from "./documents";
import { filesAt, readSource } from "./files";

/** Reads files or folders of OpenAPI documents, CRDs and XRDs. Throws `InputError`. */
export function loadSchemas(paths: readonly string[]): SchemaLookup {
  return schemasOf(paths.flatMap((path) => readSchemaDocuments(path)));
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
