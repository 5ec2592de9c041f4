import { InputError } from "../../basics";
import type { Limits } from "../../graph";
import type { JsonObject } from "../../json";
import { linkAndRunKrm, MAX_INPUT_SIZE, refuseKrm, type Answer, type Link } from "../../krm";
import type { Modules } from "../../modules";
import { importsOf, placeOf, pulledSchemas, readSchemaDocuments, withoutText } from "../../offline";
import { readStdin, type Io } from "../io";
import { usingModules } from "../modules";
import { UsageError } from "../usage-error";

const HOW_TO_PIPE = "pipe a ResourceList to standard input, as in: kpt fn source DIR | resourcegraph fn";

/** Reads a ResourceList from standard input, and writes one to standard output. */
export async function fn(schemaPaths: readonly string[], limits: Limits, io: Io): Promise<number> {
  if (io.stdin.isTTY) throw new UsageError(`To run as a KRM function, ${HOW_TO_PIPE}`);
  return print(await answerTo(await readStdin(io, MAX_INPUT_SIZE), schemaPaths, limits, io), io);
}

/** With no command and no input, the caller more likely meant to start the server. */
export async function fnByDefault(limits: Limits, io: Io): Promise<number> {
  const input = io.stdin.isTTY ? undefined : await readStdin(io, MAX_INPUT_SIZE);
  if (input?.length) return print(await answerTo(input, [], limits, io), io);
  throw new UsageError(
    "The server needs certificates. Name their directory with --tls-certs-dir or TLS_SERVER_CERTS_DIR, " +
      `or pass --insecure to serve without TLS.\nTo run as a KRM function instead, ${HOW_TO_PIPE}`,
  );
}

async function answerTo(input: Uint8Array, schemaPaths: readonly string[], limits: Limits, io: Io): Promise<Answer> {
  try {
    const options = { schemaDocuments: requiredSchemas(schemaPaths), pulledSchemas: pulledSchemas(), limits };
    return await usingModules(io, (modules) => linkAndRunKrm(input, options, linkWith(modules)));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refuseKrm(input, error.message);
  }
}

/** The flag is written in a Kptfile or an annotation, out of the reader's sight, so an error names it. */
function requiredSchemas(paths: readonly string[]): JsonObject[] {
  try {
    return paths.flatMap((path) => readSchemaDocuments(path));
  } catch (error) {
    throw error instanceof InputError ? new InputError("--required-schemas", error.message) : error;
  }
}

/** A module among the items counts for more than its file, which a function in a container cannot see. */
function linkWith(modules: Modules): Link {
  return async (graph, items) => {
    modules.give(items.flatMap(({ object, path }) => (path ? withoutText(object, path) : [])));
    const linked = await modules.link(withoutText(graph.object, graph.path ?? "<graph>"));
    return {
      graph: linked.value,
      placeInModule: ({ place, range }) => {
        const span = linked.span({ ...place, range });
        return span.importedAt && `${placeOf(span)} (imported at ${importsOf(span).join(", from ")})`;
      },
    };
  };
}

function print({ output, report, failed }: Answer, io: Io): number {
  io.stdout.write(output);
  io.stderr.write(report);
  return failed ? 1 : 0;
}
