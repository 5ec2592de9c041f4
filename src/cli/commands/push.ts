import { InputError } from "../../basics";
import { pushModule } from "../../modules";
import { checkDocuments, foundInstead, graphsAt, isModule, MODULE_KIND, readSchemaDocuments } from "../../offline";
import type { SchemaFlags } from "../flags/offline";
import { stdinFor } from "../inputs";
import type { Io } from "../io";
import { usingModules } from "../modules";
import { reportFindings } from "../reconciling";
import { counted, say } from "../terminal";
import { UsageError } from "../usage-error";

export async function push(path: string, address: string, flags: SchemaFlags, io: Io): Promise<number> {
  if (!address.startsWith("oci://")) throw new UsageError("push takes a module, and then oci://REGISTRY/NAME:TAG.");
  const stdin = await stdinFor([path], flags, io);
  const schemaDocuments = (flags.requiredSchemas ?? []).flatMap((path) => readSchemaDocuments(path, stdin));
  return usingModules(io, async (modules) => {
    const linker = modules.afresh("keep");
    const { name, objects } = await graphsAt(path, linker, { stdin });
    const [written, second] = objects.filter(isModule);
    if (!written) throw new InputError(name, `It holds no ${MODULE_KIND}${foundInstead(objects)}.`);
    if (second) throw second.error("This is a second module, and only one can be pushed.");
    const module = await linker.link(written);
    const options = { schemaDocuments, limits: flags.server.limits, linker };
    const { findings, unreadable } = await checkDocuments([module], options);
    if (unreadable[0]) throw unreadable[0];
    reportFindings(findings, io);
    const errors = findings.filter(({ severity }) => severity === "error").length;
    if (errors > 0) {
      say(io, "error", `Nothing was pushed, because the module has ${counted(errors, "error")}.`);
      return 1;
    }
    io.stdout.write(`${await pushModule(module.value, address, io.env)}\n`);
    return 0;
  });
}
