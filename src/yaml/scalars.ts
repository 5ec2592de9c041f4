const WORDS = new Map<string, boolean | number | null>([
  ...spellings("y Y yes Yes YES true True TRUE on On ON", true),
  ...spellings("n N no No NO false False FALSE off Off OFF", false),
  ...spellings(" ~ null Null NULL", null),
  ...spellings(".inf .Inf .INF +.inf +.Inf +.INF", Infinity),
  ...spellings("-.inf -.Inf -.INF", -Infinity),
  ...spellings(".nan .NaN .NAN", NaN),
]);

function spellings<T>(words: string, value: T): [string, T][] {
  return words.split(" ").map((word) => [word, value]);
}

/** What Kubernetes makes of a scalar with no quotes: YAML 1.1, but dates and numbers in base 60 stay text. */
export function plainValue(text: string): string | boolean | number | null {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const bare = text.replaceAll("_", "");
  const sign = bare.startsWith("-") ? -1 : 1;
  const digits = bare.replace(/^[-+]/, "");
  const prefixed = digits.replace(/^0(?=[0-7]+$)/, "0o");
  if (/^0(x[\da-f]+|o[0-7]+|b[01]+)$/i.test(prefixed)) {
    return Number(prefixed) < 2 ** 64 ? sign * Number(prefixed) + 0 : text;
  }
  const isDecimal = /^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits));
  return isDecimal ? sign * Number(digits) + 0 : text;
}
