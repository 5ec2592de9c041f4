// The meanings of the built-in functions, macros and members of `runtime`.
import { isUnknown, type Type } from "../../cel";
import { DESCRIBED, type Described } from "../../reference";
import { codeBlock, paragraphs } from "./markdown";
import type { Meaning } from "./meaning";

function meaningOf({ name, style, usage, signatures, summary, example }: Described): Meaning {
  const docs = paragraphs(
    summary,
    signatures.length > 0 && codeBlock(signatures.join("\n")),
    example && codeBlock(`${example.expression} // ${example.result}`),
  );
  return { kind: style, name: name.slice(name.indexOf(".") + 1), detail: usage, docs };
}

/** What stands before the dot, or "". */
const libraryOf = ({ name }: Described): string => name.slice(0, Math.max(0, name.indexOf(".")));

/** The members of a library such as `lists`. Those of "" are the functions that are called by their name alone. */
export function membersOfLibrary(library: string): Meaning[] {
  return DESCRIBED.filter((entry) => entry.style !== "method" && libraryOf(entry) === library).map(meaningOf);
}

export const LIBRARIES: readonly Meaning[] = [...new Set(DESCRIBED.map(libraryOf))].filter(Boolean).map((name) => ({
  kind: "library",
  name,
  detail: "library",
  docs: `It has ${[...new Set(membersOfLibrary(name).map((member) => `\`${member.name}\``))].join(", ")}.`,
}));

export function methodsOf(type: Type): Meaning[] {
  return DESCRIBED.filter(({ receivers }) => receivers.some((receiver) => fits(type, receiver))).map(meaningOf);
}

function fits(type: Type, receiver: Type): boolean {
  if (isUnknown(type) || isUnknown(receiver)) return true;
  if (type.kind === "list" && receiver.kind === "list") return fits(type.element, receiver.element);
  return type.kind === "opaque" && receiver.kind === "opaque"
    ? type.name === receiver.name
    : type.kind === receiver.kind;
}
