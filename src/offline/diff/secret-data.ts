// A live object may hold a secret that no expression of today's graph explains: an earlier graph or a person put it there.
// A plan is shown to others, so it also masks by value.
import { spliced, type Range } from "../../basics";
import { MIN_SECRET_LENGTH } from "../../engine";
import { MASK } from "../../graph";
import { isJsonList, isJsonObject, type Json, type JsonObject } from "../../json";
import { isSecret } from "../../kube";
import type { ReconcileInputs } from "../pipeline/inputs";
import { dataOf } from "../pipeline/objects";
import { TextSet } from "./text-set";

/** The data of all the Secrets that a command was given. Those that hold connection details are among them. */
export class SecretData {
  private readonly spellings = new TextSet();
  private readonly bareTexts = new TextSet();
  private readonly seen = new WeakSet<JsonObject>();
  private readonly short: readonly string[] = [];

  constructor(inputs?: Pick<ReconcileInputs, "others" | "live">) {
    if (inputs) this.add(inputs.others).add([...inputs.live.values()].map(({ resource }) => resource));
  }

  /** Adds the data of the Secrets among these objects. */
  add(objects: readonly JsonObject[]): this {
    for (const secret of objects.filter((object) => isSecret(object) && !this.seen.has(object))) {
      this.seen.add(secret);
      for (const data of dataOf(secret).values()) this.addData(Buffer.from(data));
    }
    return this;
  }

  addLive(live: ReconcileInputs["live"]): this {
    for (const { resource, connectionDetails } of live.values()) {
      this.add([resource]);
      for (const data of connectionDetails?.values() ?? []) this.addData(Buffer.from(data));
    }
    return this;
  }

  addTexts(texts: readonly string[]): this {
    for (const text of texts) this.addData(Buffer.from(text));
    return this;
  }

  /**
   * The same data, and also those of `texts` that are too short to be looked for everywhere. Use it only where they are
   * known to have gone.
   */
  withShort(texts: readonly string[]): SecretData {
    const short = texts
      .map((text) => text.trim())
      .filter((text) => text !== "" && text.length < MIN_SECRET_LENGTH)
      .flatMap((text) => [...escapedSpellingsOf(text), Buffer.from(text).toString("base64")]);
    return Object.assign(new SecretData(), this, { short: [...new Set([...this.short, ...short])] });
  }

  private addData(data: Buffer): void {
    for (const spelling of spellingsOf(data)) {
      this.spellings.add(spelling);
      this.bareTexts.add(bare(spelling));
    }
  }

  isIn(text: string): boolean {
    return this.spellings.rangesIn(text).length > 0 || this.bareTexts.rangesIn(bare(text)).length > 0;
  }

  /** Masks each text or number that holds a secret, and each map that has one in a key. */
  masked(value: Json): Json {
    if (isJsonList(value)) return value.map((item) => this.masked(item));
    if (!isJsonObject(value)) {
      const text = String(value);
      return this.isIn(text) || this.short.some((secret) => text.includes(secret)) ? MASK : value;
    }
    if (Object.keys(value).some((key) => this.isIn(key))) return MASK;
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, this.masked(entry)]));
  }

  /** Masks the secrets in a title or a sentence, and keeps the words around them. */
  maskedWithin(text: string): string {
    const masked = withRangesMasked(text, this.spellings.rangesIn(text));
    return this.short.reduce(withWordMasked, withRangesMasked(masked, this.reformattedIn(masked)));
  }

  /** Where a secret is that has been indented, folded or quoted. */
  private reformattedIn(text: string): Range[] {
    if (!this.isIn(text)) return [];
    // Each of these is one character of the bare text.
    const kept = [...text.matchAll(/\\u[0-9a-f]{4}|\\[nrt]|[^]/gi)].filter(([piece]) => bare(piece) !== "");
    return this.bareTexts.rangesIn(kept.map(([piece]) => bare(piece)).join("")).map(({ start, end }) => {
      const last = kept[end - 1];
      return { start: kept[start]?.index ?? 0, end: last ? last.index + last[0].length : text.length };
    });
  }
}

function withRangesMasked(text: string, ranges: readonly Range[]): string {
  const masks = ranges.map((range) => ({ ...range, text: MASK }));
  return spliced(text, masks);
}

/** A short secret is masked only as a whole word, or no sentence would be left. */
function withWordMasked(text: string, word: string): string {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\p{L}\\d])${literal}(?![\\p{L}\\d])`, "gu"), MASK);
}

/** Text without what JSON or YAML adds when it holds that text: indentation, folded lines, quotes and escapes. */
function bare(text: string): string {
  return text
    .replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\\[nrt]|[\s\\'"]/g, "");
}

function spellingsOf(data: Buffer): string[] {
  // Data that came from a file often ends in a line break, which its users cut off.
  const text = data.toString().trim();
  if (text.length < MIN_SECRET_LENGTH) return [];
  return [...escapedSpellingsOf(text), ...inBase64(data), ...inBase64(Buffer.from(text))];
}

function escapedSpellingsOf(text: string): string[] {
  const inJson = JSON.stringify(text).slice(1, -1);
  // The API server and most functions are written in Go, whose JSON escapes these too.
  const inGo = inJson.replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return [text, inJson, inGo, encodeURIComponent(text.toWellFormed())];
}

const BYTES_PER_GROUP = 3;
const CHARACTERS_PER_BYTE = 4 / 3;

/**
 * Base64 spells bytes in groups of three, so data inside a longer value has three spellings. The characters at either end
 * also depend on the neighbouring bytes, and are cut off.
 */
function inBase64(data: Buffer): string[] {
  return Array.from({ length: BYTES_PER_GROUP }, (_, offset) =>
    Buffer.concat([Buffer.alloc(offset), data])
      .toString("base64")
      .slice(Math.ceil(offset * CHARACTERS_PER_BYTE), Math.floor((offset + data.length) * CHARACTERS_PER_BYTE)),
  );
}
