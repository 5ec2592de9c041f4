import { loadSync, type MessageTypeDefinition } from "@grpc/proto-loader";
import { ReflectionService } from "@grpc/reflection";
import { join } from "node:path";
import { FileDescriptorProto, type IDescriptorProto, type IFileDescriptorProto } from "protobufjs/ext/descriptor";

/**
 * Serves reflection for the services in these files, whose paths are relative to proto/.
 *
 * The descriptors that proto-loader makes list no imports and give map entries the wrong names. Clients written in Go,
 * such as grpcurl, could then list the services but not call them, so the descriptors are corrected first.
 */
export function createReflection(protos: string[]): ReflectionService {
  const definitions = loadSync(protos, { includeDirs: [join(__dirname, "../../proto")], keepCase: true });
  // Every message carries the descriptors of all files, one for each package.
  const carrier = definitions["google.protobuf.Struct"] as MessageTypeDefinition<object, object>;
  const files = carrier.fileDescriptorProtos.map((bytes) => FileDescriptorProto.decode(bytes) as IFileDescriptorProto);
  for (const file of files) {
    file.messageType?.forEach(fixNames);
    const used = typeNamesIn(file);
    const isUsed = (other: IFileDescriptorProto): boolean => used.some((name) => name.startsWith(`${other.package}.`));
    file.dependency = files.filter((other) => other !== file && isUsed(other)).map(({ name }) => name!);
  }
  const fileDescriptorProtos = files.map((file) => Buffer.from(FileDescriptorProto.encode(file).finish()));
  return new ReflectionService({ files: { ...carrier, fileDescriptorProtos } });
}

function fixNames({ field: fields = [], nestedType = [] }: IDescriptorProto): void {
  for (const field of fields) {
    // protobufjs's own copy of Struct spells its fields in camel case.
    field.name = field.name!.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    const entry = nestedType.find(({ name, options }) => name === field.typeName && options?.mapEntry);
    if (!entry) continue;
    const words = field.name.split("_").map((word) => word.charAt(0).toUpperCase() + word.slice(1));
    entry.name = `${words.join("")}Entry`;
    field.typeName = entry.name;
  }
}

function typeNamesIn({ messageType = [], service = [] }: IFileDescriptorProto): string[] {
  const fields = messageType.flatMap(({ field = [] }) => field);
  const methods = service.flatMap(({ method = [] }) => method);
  const names = [...fields.map((field) => field.typeName), ...methods.flatMap((m) => [m.inputType, m.outputType])];
  return names.map((name = "") => name.replace(/^\./, ""));
}
