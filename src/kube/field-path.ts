/** One step of a field path, as kustomize spells them. */
export type PathStep =
  | { readonly kind: "key"; readonly key: string }
  | { readonly kind: "index"; readonly index: number }
  | { readonly kind: "every" }
  /** `[name=app]`; with no key, as in `[=app]`, the element itself is compared. */
  | { readonly kind: "match"; readonly key: string; readonly value: string };

const MAX_STEPS = 100;

/** Undefined when the text is not a field path. */
export function parseFieldPath(text: string): PathStep[] | undefined {
  // A dot within brackets, or after a backslash, belongs to the key. The dot before a bracket may be left out.
  const segment = /\[([^\]]+)\](?:\.(?!$)|(?=\[)|$)|((?:\\.|[^.[\]\\])+)(?:\.(?!$)|(?=\[)|$)/y;
  const steps: PathStep[] = [];
  segment.lastIndex = text.startsWith(".") ? 1 : 0;
  do {
    const [matched, bracketed, bare = ""] = segment.exec(text) ?? [];
    if (matched === undefined || steps.length === MAX_STEPS) return undefined;
    steps.push(bracketed === undefined ? plainStep(bare.replace(/\\(.)/g, "$1")) : bracketedStep(bracketed));
  } while (segment.lastIndex < text.length);
  return steps;
}

function plainStep(text: string): PathStep {
  if (text === "*") return { kind: "every" };
  return /^\d+$/.test(text) ? { kind: "index", index: Number(text) } : { kind: "key", key: text };
}

function bracketedStep(text: string): PathStep {
  const equals = text.indexOf("=");
  return equals < 0 ? plainStep(text) : { kind: "match", key: text.slice(0, equals), value: text.slice(equals + 1) };
}
