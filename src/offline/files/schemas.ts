import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { schemasIn } from "../../schema";
import { bulkDocumentsOf, unwrapLists } from "./documents";
import { filesAt, readSource } from "./files";

/**
 * Reads a file or a folder of OpenAPI documents, CRDs and XRDs. Other documents may lie among them, as they do in a
 * provider's package, but there must be at least one. Throws `InputError`.
 */
export function readSchemaDocuments(path: string, stdin?: Uint8Array): JsonObject[] {
  const documents = filesAt(path, "deep")
    .flatMap((file) => bulkDocumentsOf(readSource(file, stdin)))
    .flatMap(unwrapLists)
    .flatMap((document) => (document.isObject() && schemasIn(document.value) ? [document.value] : []));
  if (documents.length === 0) throw new InputError(path, "It holds no OpenAPI v3 document, CRD or XRD.");
  return documents;
}
