// Writes YAML in the ways that people do, and changes values at random.
import fc from "fast-check";

/** Picks a whole number below its argument. */
export type Dice = (sides: number) => number;

export const dice = fc.gen().map<Dice>((gen) => (sides) => gen(() => fc.noBias(fc.nat(sides - 1))));

const pick = <T>(roll: Dice, options: readonly T[]) => options[roll(options.length)];

const WORDS = ["a", "two words", "yes", "0644", "1e3", "0x1F", "9007199254740993", "~", "true", "2024-01-02", "é😀"];
const QUOTED = ["'it''s'", '"a\\tb # c"', "''", "!!str 12", `"${"long ".repeat(30)}"`];
const COMMENTS = ["", "", "", " # note", "   # a: 'b"];

class Author {
  private readonly anchors = new Map<string, "map" | "other">();
  private count = 0;

  constructor(private readonly roll: Dice) {}

  /** What follows a key's colon or a dash in block style, to the end of its last line. */
  block(pad: string, depth: number, afterDash = false): string {
    const { roll } = this;
    const comment = pick(roll, COMMENTS);
    const inner = pad + pick(roll, ["  ", "  ", "    "]);
    const form = roll(depth > 0 ? 10 : 5);
    if (form === 0) return `${comment}\n`;
    if (form < 4) return ` ${this.flow(form === 1 ? depth : 0, inner)}${comment}\n`;
    const header = pick(roll, ["|", "|-", "|+", ">"]);
    if (form === 4) return ` ${header}${comment}\n${inner}one\n\n${inner}# two\n${pick(roll, ["", "\n"])}`;
    const isMap = form < 8;
    const body = (at: string) => (isMap ? this.map(at, depth - 1) : this.list(at, depth - 1));
    if (afterDash && roll(3) > 0) return ` ${body(`${pad}  `).trimStart()}`;
    const at = !isMap && !afterDash && roll(2) ? pad : inner;
    return this.anchored(isMap, (anchor) => `${anchor && ` ${anchor}`}${comment}\n${body(at)}`);
  }

  map(pad: string, depth: number) {
    const mergeAt = this.roll(4);
    return this.entries(pad, (index) => {
      const merge = index === mergeAt ? this.alias("map") : undefined;
      if (merge) return `<<: ${merge}\n`;
      const key = pick(this.roll, [`k${index}`, `k${index}`, `"k${index}"`, `? k${index}\n${pad}`]);
      return `${key}:${this.block(pad, depth)}`;
    });
  }

  private list(pad: string, depth: number) {
    return this.entries(pad, () => `-${this.block(pad, depth, true)}`);
  }

  private entries(pad: string, entry: (index: number) => string) {
    const above = () => pick(this.roll, ["", "", "", `${pad}# above\n`, "\n"]);
    return Array.from({ length: 1 + this.roll(3) }, (_, index) => above() + pad + entry(index)).join("");
  }

  private flow(depth: number, pad: string): string {
    const { roll } = this;
    const alias = roll(4) === 0 ? this.alias() : undefined;
    if (alias) return alias;
    const form = depth > 0 ? roll(3) : 2;
    return this.anchored(form === 0, (anchor) => {
      const prefix = anchor && `${anchor} `;
      if (form === 2) return prefix + pick(roll, roll(3) ? WORDS : QUOTED);
      const parts = Array.from({ length: roll(4) }, (_, i) => (form ? "" : `k${i}: `) + this.flow(depth - 1, pad));
      const body =
        parts.join(pick(roll, [", ", `, # between\n${pad}`])) + (parts.length > 0 ? pick(roll, ["", ","]) : "");
      return prefix + (form ? `[${body}]` : `{${body}}`);
    });
  }

  private anchored(isMap: boolean, write: (anchor: string) => string) {
    const name = this.roll(3) === 0 ? `a${this.count++}` : "";
    const text = write(name && `&${name}`);
    if (name) this.anchors.set(name, isMap ? "map" : "other");
    return text;
  }

  private alias(only?: "map") {
    const names = [...this.anchors].filter(([, kind]) => !only || kind === only);
    return names.length > 0 ? `*${pick(this.roll, names)[0]}` : undefined;
  }
}

/** The text of `items`, whose aliases may cross from one item to another. */
export function randomItems(roll: Dice) {
  const author = new Author(roll);
  const item = (index: number) =>
    `- ${pick(roll, ["", "# head\n  "])}apiVersion: example.org/v1\n  kind: Thing\n  metadata: {name: n${index}}\n` +
    `  spec:\n${author.map("    ", 3)}${pick(roll, ["", "", "  # foot\n", "\n"])}`;
  return Array.from({ length: 1 + roll(3) }, (_, index) => item(index)).join("");
}

const VALUES = [
  null,
  7,
  false,
  "",
  "no",
  "0755",
  "a: b",
  "x, y",
  "one\ntwo\n",
  "one\n\ntwo",
  " lead\n",
  "a\n\n",
  [],
  {},
];

function randomValue(roll: Dice) {
  const value = pick(roll, VALUES);
  return pick(roll, [value, value, [value, 1], { new: value, on: [{ deep: value }] }]);
}

/** Replaces, adds and removes values at any depth. */
export function changed(roll: Dice, value) {
  if (roll(12) === 0) return randomValue(roll);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => [
    ...(roll(10) === 0 ? [[`before${key}`, randomValue(roll)]] : []),
    ...(roll(8) === 0 ? [] : [[key, changed(roll, child)]]),
  ]);
  if (roll(6) === 0) entries.push(["last", randomValue(roll)]);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}
