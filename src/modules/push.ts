import { InputError } from "../basics";
import type { JsonObject } from "../json";
import { withoutLogin } from "./git/address";
import { SourceError } from "./source-error";
import type { Env } from "./surroundings";

/** Publishes a linked module, and gives its address with its digest. Throws `InputError`. */
export async function pushModule(module: JsonObject, address: string, env: Env): Promise<string> {
  const { Artifact } = await import("./oci");
  try {
    const artifact = new Artifact(address, { env });
    if (artifact.digest) throw new SourceError("Push to a tag. The digest follows from the module.");
    return `${artifact.tagged}@${await artifact.push(module)}`;
  } catch (error) {
    throw error instanceof SourceError ? new InputError(withoutLogin(address), error.message) : error;
  }
}
