import type { Compilation } from "../compilation";
import { excerpt, type Place } from "../diagnostic";

const RESERVED_BY_KRO =
  "apiVersion context dependency dependencies each externalRef externalReference externalRefs externalReferences " +
  "graph instance item items kind kro metadata namespace object resource resourcegraphdefinition " +
  "resourceGraphDefinition resources root runtime schema self serviceAccountName spec status this variables vars version";
const RESERVED_BY_CEL =
  "true false null in as break const continue else for function if import let loop package namespace return var void while";

const NAME = /^[a-z][a-zA-Z0-9]*$/;
const NOT_A_NAME = new Set(RESERVED_BY_CEL.split(" "));
const NOT_AN_ID = new Set([...RESERVED_BY_KRO.split(" "), ...NOT_A_NAME]);

/** For ids and iterators. A hyphen would read as a subtraction, and could clash with the key of a collection's item. */
export function checkId(compilation: Compilation, name: string, place: Place): void {
  check(compilation, name, place, NOT_AN_ID);
}

/** For functions and their parameters, which never meet the graph's own names. */
export function checkName(compilation: Compilation, name: string, place: Place): void {
  check(compilation, name, place, NOT_A_NAME);
}

/** For the keys of a map whose fields are known by name when compiling. `subject` is what the message calls one. */
export function checkNotComputed(
  compilation: Compilation,
  name: string,
  place: Place,
  subject: string,
  hint?: string,
): void {
  if (!name.includes("${")) return;
  const message = `${subject} cannot be computed.`;
  compilation.report({ code: "invalid-name", place: { ...place, inKey: true }, message, hint });
}

export function reportDuplicate(compilation: Compilation, name: string, place: Place, other: string): void {
  compilation.report({ code: "duplicate-name", place, message: `"${excerpt(name)}" is already the name of ${other}.` });
}

function check(compilation: Compilation, name: string, place: Place, reserved: ReadonlySet<string>): void {
  if (reserved.has(name)) {
    compilation.report({
      code: "invalid-name",
      place,
      message: `"${name}" is reserved.`,
      hint: "Choose another name.",
    });
  } else if (!NAME.test(name)) {
    const message = `"${excerpt(name)}" is not a valid name.`;
    const camel = name
      .replace(/[-_. ](.)/g, (_, first: string) => first.toUpperCase())
      .replace(/^./, (first) => first.toLowerCase());
    const hint = `Use lower camel case, such as ${NAME.test(camel) && !reserved.has(camel) ? excerpt(camel) : "appConfig"}.`;
    compilation.report({ code: "invalid-name", place, message, hint });
  }
}
