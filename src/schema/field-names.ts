/** Kubernetes' spelling, in CEL, of property names that are not identifiers: `max-size` is `max__dash__size`. */

const KEYWORDS: ReadonlySet<string> = new Set(
  "as break const continue else false for function if import in let loop namespace null package return true var void while".split(
    " ",
  ),
);
const ESCAPES = new Map([
  ["__", "__underscores__"],
  [".", "__dot__"],
  ["-", "__dash__"],
  ["/", "__slash__"],
]);
const UNESCAPES = new Map([...ESCAPES].map(([stored, escaped]) => [escaped, stored]));

/** False for a name that no escape turns into an identifier, such as `2fa` or `a b`. */
export function isSpellable(stored: string): boolean {
  return /^[A-Za-z_./-][\w./-]*$/.test(stored);
}

/** Keywords need no escape after a dot, so they are left as they are. */
export function fieldName(stored: string): string {
  return /__|[./-]/.test(stored) && isSpellable(stored)
    ? stored.replace(/__|[./-]/g, (part) => ESCAPES.get(part) ?? part)
    : stored;
}

/** The name that iterating over an object gives, where keywords are escaped too. */
export function escapedName(stored: string): string {
  return KEYWORDS.has(stored) ? `__${stored}__` : fieldName(stored);
}

export function storedName(spelled: string): string {
  if (!spelled.includes("__") || !isSpellable(spelled)) return spelled;
  const inner = spelled.slice(2, -2);
  if (KEYWORDS.has(inner) && spelled === `__${inner}__`) return inner;
  return spelled.replace(/__(?:underscores|dot|dash|slash)__/g, (part) => UNESCAPES.get(part) ?? part);
}
